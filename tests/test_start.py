"""What start.py decides, with pip and the command itself left out."""

from unittest.mock import Mock

import pytest

import start


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs start.py in an empty course folder, and returns what it asked pip for."""
    (tmp_path / ".venv").mkdir()
    (tmp_path / "tests" / "node_modules").mkdir(parents=True)
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(start, "succeeds", Mock(return_value=True))
    monkeypatch.setattr("os.execv", Mock())
    monkeypatch.setattr("signal.signal", Mock())

    def run(words):
        monkeypatch.setattr("subprocess.call", call := Mock(return_value=0))
        assert start.main(words.split()) == 0
        return [made.args[0][-1] for made in call.call_args_list if "--editable" in made.args[0]]

    return run


@pytest.mark.parametrize("option", ["--site out", "--site=out", "--s out", "--si=out", "--zip kit.zip --sit out"])
def test_a_site_needs_its_extra(run, capsys, option):
    assert run(f"release {option}") == [".[site]"]
    assert "installing JupyterLab and the course, with the tools that build the site." in capsys.readouterr().out


@pytest.mark.parametrize("words", ["", "release", "release --zip=--site", "release --zip site", "play --s 3"])
def test_nothing_else_needs_it(run, words):
    assert run(words) == ["."]


def test_only_what_is_missing_is_announced(run, capsys):
    run("release")
    capsys.readouterr()
    assert run("release --site out") == [".[site]"]
    said = capsys.readouterr().out
    assert "installing the tools that build the site." in said and "making" not in said


@pytest.mark.parametrize(
    ("first", "then", "installed"),
    [
        ("release --site out", "release --site out", []),
        ("release --site out", "", []),
        ("test", "release --site out", []),
        ("release --site out", "test", [".[test]"]),
    ],
)
def test_nothing_is_installed_twice(run, first, then, installed):
    run(first)
    assert run(then) == installed
