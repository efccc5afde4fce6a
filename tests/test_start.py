"""What start.py decides, with pip and the command itself left out."""

import signal
import subprocess
import sys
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


@pytest.fixture
def short_paths_only(monkeypatch):
    monkeypatch.setattr(start, "allows_long_paths", Mock(return_value=False))


def exceed_the_limit_by(characters, monkeypatch):
    monkeypatch.setattr(start, "LONGEST_WINDOWS_FOLDER", len(str(start.ROOT)) - characters)


@pytest.mark.parametrize("words", ["", "test", "release --site out"])
def test_a_folder_too_long_for_windows_is_refused_before_anything_is_run(run, short_paths_only, monkeypatch, words):
    exceed_the_limit_by(1, monkeypatch)
    with pytest.raises(SystemExit, match="(?s)too long.*Move the whole folder.*LongPathsEnabled"):
        run(words)
    subprocess.call.assert_not_called()


def test_the_longest_folder_is_installed_and_what_was_installed_is_not_refused_later(
    run, short_paths_only, monkeypatch
):
    exceed_the_limit_by(0, monkeypatch)
    assert run("") == ["."]
    exceed_the_limit_by(1, monkeypatch)
    assert run("test") == [".[test]"]


def test_long_paths_lift_the_limit(run, monkeypatch):
    monkeypatch.setattr(start, "allows_long_paths", Mock(return_value=True))
    exceed_the_limit_by(1, monkeypatch)
    assert run("") == ["."]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C would reach pytest's whole console")
def test_after_ctrl_c_a_step_may_tidy_up_and_then_the_install_stops(tmp_path):
    before = signal.getsignal(signal.SIGINT)
    step = f"import os, time; os.kill(os.getppid(), {signal.SIGINT:d}); time.sleep(1); os.mkdir('tidied')"
    with pytest.raises(KeyboardInterrupt):
        start.run_step([sys.executable, "-c", step], tmp_path)
    assert (tmp_path / "tidied").exists() and signal.getsignal(signal.SIGINT) is before
