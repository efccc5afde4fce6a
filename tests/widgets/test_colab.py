"""The Colab recipe, on the versions that Colab pins. The classic notebook stands in for Colab's own page."""

import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import cards_of, screenshot
from tests.course import ROOT, master_cells
from tests.jupyter import jupyter_server
from tests.manual import example
from tests.marking.students import WRONG_TEN, Work
from tests.table.hosting import hosted

pytestmark = pytest.mark.slow

# All are in pip-freeze.txt of github.com/googlecolab/backend-info.
COLAB_HAS = [
    "ipython==7.34.0",
    "ipywidgets==7.7.1",
    "ipykernel==6.17.1",
    "jupyter_client==7.4.9",
    "traitlets==5.7.1",
    "notebook==6.5.7",
    "nbclassic==1.3.3",
    "platformdirs",
    "psutil",
]
CLASSIC = "import sys, nbclassic.notebookapp as app; sys.argv.remove('--expose-app-in-browser'); app.main()"
VERSIONS = "import IPython, ipywidgets\nprint(IPython.__version__, ipywidgets.__version__)"


class Notebook:
    def __init__(self, page, url, folder):
        self.page, self.folder = page, folder
        empty = nbformat.v4.new_notebook(metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}})
        name = f"{len(list(folder.iterdir()))}.ipynb"
        nbformat.write(empty, folder / name)
        page.goto(f"{url}notebooks/{name}")
        page.wait_for_function("() => window.Jupyter?.notebook?.kernel?.info_reply.status && !!Jupyter.WidgetManager")

    def run(self, source):
        """Run it in a new cell, and give that cell's output."""
        cell = self.page.locator(".cell").nth(self.page.locator(".cell").count())
        self.page.evaluate(
            "code => { const it = Jupyter.notebook.insert_cell_at_bottom('code'); it.set_text(code); it.execute() }",
            source,
        )
        expect(cell.locator(".input_prompt")).to_contain_text(re.compile(r"\d"))
        return cell.locator(".output")

    def solve(self, lesson):
        self.run("\n".join(source for name, source in master_cells(lesson).items() if not name.startswith("test_")))


@pytest.fixture(scope="module")
def server(tmp_path_factory, browser):
    home = tmp_path_factory.mktemp("colab")
    venv.create(home / "python", with_pip=True)
    python = Path(sysconfig.get_path("scripts", "venv", {"base": home / "python"}), "python")
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-compile", *COLAB_HAS], check=True)
    content = home / "content"
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", content, ROOT], check=True)
    recipe = example("%pip install")
    with jupyter_server([python, "-c", CLASSIC, "--allow-root"], home, content) as url:
        with browser.new_page() as page:
            expect(Notebook(page, url, content).run(recipe)).to_contain_text("Successfully installed blackjack")
        yield url, content


@pytest.fixture(scope="module")
def colab(browser, server):
    """One notebook for all the tests. Its kernel starts after the install, so it would show an upgrade."""
    with browser.new_page(viewport={"width": 1280, "height": 1000}) as page:
        page.set_default_timeout(60_000)
        notebook = Notebook(page, *server)
        expect(notebook.run(VERSIONS)).to_have_text(re.compile(r"7\.34\.0 7\.7\.1"))
        notebook.run("from blackjack_helpers import *")
        yield notebook


def press(output, label):
    output.get_by_role("button", name=label, exact=True).click()


def test_play(colab):
    colab.solve("03_dealer")
    table = colab.run("play(play_against_dealer, deck=['K♠'] * 20 + ['4♣', '8♦', '9♠', '10♥', '5♦', '6♣'])")
    cards = cards_of(table, "player")
    expect(cards).to_have_count(2)
    press(table, "Hit")
    expect(cards).to_have_count(3)
    expect(table.get_by_text("stop working when Python restarts")).to_be_hidden()
    screenshot(table, "colab-play")


def test_step(colab):
    colab.solve("01_lists")
    walk = colab.run("step(deal_card, ['2♣', '7♥'], ['K♠'])")
    expect(walk).to_contain_text("Step 1 of")
    press(walk, "Next")
    expect(walk).to_contain_text("Step 2 of")


def test_casino(colab):
    colab.solve("05_casino")
    table = colab.run("casino(double=double_down, coach=True, shoe=['9♥', '10♣', '5♦', '7♣', '6♣'])")
    table.get_by_role("spinbutton").fill("25")
    press(table, "Deal")
    press(table, "Double")
    expect(table).to_contain_text("Double was the best move")
    expect(table).to_contain_text("1,050")
    screenshot(table, "colab-casino")


def test_join(colab, tmp_path):
    with hosted(tmp_path, "5♦ 10♣ 6♠ 7♣ 10♦") as link:
        seat = colab.run(f"join({link.url()!r}, 'Cy', strategy={{('hard', 11, 10): 'double'}}, rounds=1)")
        expect(seat).to_contain_text("played 1 of 1 rounds, and won 20 chips")
        expect(seat.frame_locator("iframe").locator(".me .name")).to_have_text("Cy")


def test_the_tools_without_buttons(colab):
    colab.solve("01_lists")
    colab.run(WRONG_TEN)
    Work().save(colab.folder / "saved.ipynb")
    for source, words in {
        "check('deal_card')": "✓ deal_card",
        "check('hand_points')": "hand_points is not right yet",
        "hint('hand_points')": "Hint 1",
        "predict('two_names')": "print",
        "progress('01_lists')": "01_lists: ",
        "hand = ['A♠']\nshow(hand)": "hand",
        "run = simulate({}, 2000, seed=1)": "2,000 rounds",
        "plot_bankroll(mine=run.bankroll())": "mine",
        "show_strategy(best_strategy())": "house edge",
        "hand_in()": "name the file",
        "hand_in('saved.ipynb')": "5 of 5 checks pass",
        "play('main')": "without brackets or quotes",
    }.items():
        output = colab.run(source)
        expect(output).to_contain_text(words)
        expect(output).not_to_contain_text("Traceback")
