"""Each lesson on the website, from its link to the grader."""

import csv
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from blackjack_tools.marking.assignment import is_answer
from tests.browser import accessibility_faults, cards_of, screenshot
from tests.course import LESSON_OF, LESSONS, ROOT
from tests.marking.students import WRONG_TEN, Work, assignment_of
from tests.questions.asking import answer_a_quiz, practise_until_wrong


def assert_full_marks(notebook, lesson):
    nbformat.validate(saved := nbformat.read(notebook, 4))
    assert saved.metadata.kernelspec.name == "python3"
    course = notebook.parent / "course"
    shutil.copytree(ROOT / "solutions", course / "solutions")
    shutil.copy(ROOT / "nbgrader_config.py", course)
    command = [sys.executable, "-m", "blackjack_tools", "grade", lesson, notebook, "--student", "s1", "--out", "out"]
    subprocess.run(command, cwd=course, check=True)
    [row] = csv.DictReader((course / "out" / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    points = {each.name: each.points for each in assignment_of(lesson).questions if not each.is_written}
    assert points and {name: float(row[name]) for name in points} == points


def test_lesson_1_from_the_front_page_to_full_marks(site, server, tmp_path):
    with site.page.expect_request_finished(lambda request: ".wasm" in request.url):
        site.page.goto(site.url)
    site.page.get_by_role("link", name="Start the first lesson").click()
    site.wait_until_ready()
    assert len([path for status, path in server.answered if status == 200 and ".wasm" in path]) == 1
    assert not site.page.evaluate("jupyterapp.hasPlugin('@jupyterlab/apputils-extension:splash')")
    expect(site.cell("title").locator(".bj-installed")).to_be_hidden()
    expect(site.cell("running-rules").locator(".bj-website").first).to_be_visible()
    site.run_all()
    assert list(site.errors()) == [f"test_{name}" for name in LESSON_OF if LESSON_OF[name] == "01_lists"]
    expect(site.cell("progress")).to_contain_text("0 of 5 done")
    expect(site.cell("progress")).to_contain_text("Question: why does the deck change?")

    site.run("hand_points", WRONG_TEN)
    expect(site.run("test_hand_points")).to_contain_text("10")
    expect(site.cell("test_hand_points").locator(".bj-failing")).to_be_visible()
    expect(site.run("hand_points-hint", 'hint("hand_points")')).to_contain_text("Hint 1")
    for cell in filter(is_answer, Work().cells):
        if cell["cell_type"] == "code":
            site.run(cell["id"], cell["source"])
    site.solve("01_lists")
    question = site.cell("names-predict")
    question.locator("summary").first.click()
    expect(question.locator("details > div").first).to_be_visible()
    walk = site.run("deal_card-step")
    picture = walk.get_by_role("img").get_attribute("aria-label")
    for _ in range(3):
        walk.get_by_role("button", name="Next").click()
    expect(walk.get_by_role("img")).not_to_have_attribute("aria-label", picture)

    table = site.run("play")
    expect(cards_of(table, "hand")).to_have_count(2)
    table.get_by_role("button", name="Hit").click()
    expect(cards_of(table, "hand")).to_have_count(3)
    table.get_by_role("button", name="Stand").click()
    expect(table.get_by_role("status")).to_contain_text("You have")
    screenshot(site.page, "site-play")

    site.wait_until_saved()
    site.page.reload()
    site.wait_until_ready()
    expect(site.cell("play").get_by_text("To bring the buttons back").filter(visible=True)).to_have_count(1)
    site.run_all()
    assert site.errors() == {}
    report = site.cell("hand_in")
    expect(report).to_contain_text("5 of 5 checks pass")
    assert accessibility_faults(site.page, "#bj-bar, .bj-panel") == []
    screenshot(site.page, "site-hand-in")
    assert_full_marks(site.download(report.get_by_role("button", name="Download 01_lists.ipynb"), tmp_path), "01_lists")


@pytest.mark.parametrize("lesson", LESSONS[1:])
@pytest.mark.weekly
def test_right_answers_play_on_a_dark_tablet_and_get_full_marks(computer, lesson, tmp_path):
    site = computer(viewport={"width": 768, "height": 1024}, color_scheme="dark", has_touch=True)
    site.open(f"{lesson}/{lesson}.ipynb").solve(lesson)
    expect(site.page.locator("body")).to_have_attribute("data-jp-theme-name", "JupyterLab Dark")
    assert site.page.locator("#main").bounding_box()["y"] == pytest.approx(site.bar.bounding_box()["height"], abs=1)
    site.run_all()
    assert site.errors() == {}
    count = list(LESSON_OF.values()).count(lesson)
    expect(site.cell("progress")).to_contain_text(f"{count} of {count} done")
    if lesson == "03_dealer":
        site.cell("play").get_by_role("button", name="Stand").tap()
        expect(site.cell("play").get_by_role("status")).to_contain_text(re.compile("win|Push"))
    for name, cell in site.cells().items():
        if re.search(r"(?m)^(play|casino)\((?!practise)", cell["source"]) and cell["cell_type"] == "code":
            table = site.cell(name)
            table.get_by_role("button", name=re.compile("^(Deal|New hand)$")).tap()
            expect(table.get_by_role("img", name=re.compile("of (Spades|Hearts|Diamonds|Clubs)")).first).to_be_visible()
            box = ".bj-casino-box" if "casino(" in cell["source"] else ".bj-table"
            felt = table.evaluate("(cell, box) => cell.querySelector(box).getBoundingClientRect().toJSON()", box)
            assert felt["width"] > 500 and felt["x"] + felt["width"] <= 768
            screenshot(site.page, f"site-tablet-{lesson}-{name}")
        if cell["source"].count("plot_bankroll(") and cell["cell_type"] == "code":
            expect(site.cell(name).get_by_role("img", name="A plot of chips")).to_be_visible()
    report = site.cell("hand_in")
    expect(report).to_contain_text(f"{count} of {count} checks pass")
    expect(report.locator(".bj-passed")).to_have_count(1)
    assert accessibility_faults(site.page, "#bj-bar, .bj-table, .bj-download") == []
    assert_full_marks(site.download(report.get_by_role("button", name="Download"), tmp_path), lesson)


@pytest.mark.weekly
def test_lesson_4s_files_last_and_its_program_plays_in_a_console(site):
    path = "04_terminal/04_terminal.ipynb"
    site.open(path).solve("04_terminal")
    site.fill({"script-command": "!blackjack script 04_terminal.ipynb", "hand_in": ""})
    site.run_all()
    site.python("write_note('A longer note than the next'); write_note('Tea for Zoë')")
    expect(site.cell("script-play").locator(".bj-installed")).to_be_hidden()
    expect(site.cell("script-play").locator(".bj-website")).to_be_visible()
    command = re.search("%run .*", site.cell("script-command").inner_text())[0]
    assert "has no terminal" in site.python("!ls")

    console = site.type_in_console(command)
    site.answer("profile name", "Zoë")
    if "hit or stand" in console.locator(".jp-Stdin:has(input)").inner_text():
        site.answer("hit or stand", "S")
    expect(console).to_contain_text("Record of Zoë")
    site.answer("play again", "N")
    screenshot(site.page, "site-console")
    site.open(path).fill({"script-command": ""})
    site.run_all()
    assert site.errors() == {}
    assert (
        site.python("print(read_text('note.txt'), load_profiles('profiles.json')['Zoë']['games'])") == "Tea for Zoë 1\n"
    )


def test_practice_and_quiz(site):
    site.open()
    site.solve("01_lists")
    site.run_all()
    practise_until_wrong(site.cell("practice"))
    site.run("hand_points-hint", 'quiz("hand_points")')
    answer_a_quiz(site.cell("hand_points-hint"))
    for name in ("practice", "hand_points-hint"):
        screenshot(site.cell(name), f"site-{name}")
