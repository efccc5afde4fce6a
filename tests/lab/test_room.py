"""What JupyterLab looks like when `blackjack lab` opens it."""

import json
import sys

import pytest
from playwright.sync_api import expect

from blackjack_tools.lab.settings import settings_folder
from tests.jupyter import Lab, jupyter_server

NUMBERS = ".jp-CodeCell .cm-lineNumbers"
NEWS = "official Jupyter news"


def instructors_tools(page):
    parts = [("menuitem", "Nbgrader"), ("tab", "Create Assignment"), ("button", "Validate")]
    return [page.get_by_role(role, name=name).first for role, name in parts]


def test_a_student_gets_line_numbers_and_no_news_or_instructors_tools(lab):
    lab.open_cells("room", "print(6 * 7)")
    expect(lab.cell("0")).to_contain_text("42")
    expect(lab.page.locator(NUMBERS)).to_be_visible()
    for unwanted in [lab.page.get_by_text(NEWS), *instructors_tools(lab.page)]:
        assert unwanted.count() == 0
    home = lab.folder.parent
    assert not list(home.glob("config/**/*.json"))
    chosen = "".join(path.read_text(encoding="utf-8") for path in home.glob("settings/*/*/*"))
    assert "lineNumbers" not in chosen and "fetchNews" not in chosen


@pytest.mark.weekly
def test_the_users_own_settings_win(lab):
    lab.settings("notebook-extension/tracker", codeCellConfig={"lineNumbers": False})
    lab.settings("apputils-extension/notification", fetchNews="none")
    lab.open_cells("room", "print(6 * 7)")
    expect(lab.page.get_by_text(NEWS)).to_be_visible()
    expect(lab.page.locator(NUMBERS)).to_have_count(0)


def test_an_instructor_keeps_nbgraders_tools(page, tmp_path):
    command = [sys.executable, "-m", "blackjack_tools", "lab", "--course"]
    with jupyter_server(command, tmp_path, tmp_path) as url:
        Lab(page, url, tmp_path).open_cells("master", "pass")
        for tool in instructors_tools(page):
            expect(tool).to_be_visible()


@pytest.mark.parametrize("name", ["overrides.json", "overrides.json5", "overrides.d/site.json"])
def test_what_the_environment_has_set_is_kept_and_wins(name, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("JUPYTERLAB_DIR", str(tmp_path / "lab"))
    monkeypatch.setenv("BLACKJACK_HOME", str(tmp_path / "data"))
    theirs, tracker = tmp_path / "lab" / "settings", "@jupyterlab/notebook-extension:tracker"
    (theirs / "overrides.d").mkdir(parents=True)
    (theirs / "overrides.d" / "broken.json").write_text("{", encoding="utf-8")
    (theirs / name).write_text(json.dumps({tracker: {"codeCellConfig": {"lineNumbers": False}}}), encoding="utf-8")
    (theirs / "page_config.json").write_text('{"disabledExtensions": {"a": true}}', encoding="utf-8")
    before = {path: path.read_bytes() for path in theirs.rglob("*.json*")}

    ours = {path.stem: json.loads(path.read_bytes()) for path in settings_folder(for_instructor=False).iterdir()}
    assert ours["overrides"][tracker] == {"codeCellConfig": {"lineNumbers": False}}
    assert ours["page_config"] == {"disabledExtensions": ["a", "@jupyter/nbgrader"]}
    assert "broken.json were left out" in capsys.readouterr().out
    assert {path: path.read_bytes() for path in theirs.rglob("*.json*")} == before
