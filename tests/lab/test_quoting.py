"""The commands that we print, pasted into real shells. PowerShell is used where it is installed."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path, PureWindowsPath

import pytest

from blackjack_tools.lab.quoting import quoted
from blackjack_tools.marking.saved_work.command import how_to_play

NAMES = ["plain", "OneDrive - Zoë's (R&D), #1", "home$ann `n", "Ann’s $5 “best”"]
POWERSHELLS = ["pwsh", "powershell"]
PROGRAM = "print(6 * 7)"


def pasted(line, shell, cwd):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    if shell == "cmd":
        return subprocess.check_output(line, shell=True, cwd=cwd)
    (cwd / "pasted.ps1").write_text(line, encoding="utf-8-sig" if shell in POWERSHELLS else "utf-8")
    options = ["-NoProfile", "-ExecutionPolicy", "Bypass", "-File"] if shell in POWERSHELLS else []
    return subprocess.check_output([shell, *options, "pasted.ps1"], cwd=cwd)


def advice_in(folder, monkeypatch, platform=sys.platform):
    venv.create(folder, symlinks=os.name == "posix")
    python = shutil.which("python", path=sysconfig.get_path("scripts", "venv", {"base": folder}))
    (folder / "game.py").write_text(PROGRAM, encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", python)
        patch.setattr(sys, "platform", platform)
        return [line.partition("run: ")[2] for line in how_to_play(folder / "game.py", True).splitlines()]


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("shell", ["cmd"] if os.name == "nt" else ["sh", "bash"])
def test_the_command_plays_in_the_systems_shell(shell, name, tmp_path, monkeypatch):
    assert pasted(advice_in(tmp_path / name, monkeypatch)[-1], shell, tmp_path).strip() == b"42"


@pytest.mark.slow
@pytest.mark.parametrize(("platform", "name"), [*(("win32", name) for name in NAMES), (sys.platform, NAMES[1])])
@pytest.mark.parametrize("shell", POWERSHELLS if os.name == "nt" else ["pwsh"])
def test_the_command_plays_in_powershell(shell, platform, name, tmp_path, monkeypatch):
    assert pasted(advice_in(tmp_path / name, monkeypatch, platform)[0], shell, tmp_path).strip() == b"42"


def test_windows_gets_a_second_command_only_where_its_shells_disagree(monkeypatch):
    program = PureWindowsPath(r"my work\game.py")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "executable", r"C:\My Course\python.exe")
        one, two, literal = how_to_play(program, False), how_to_play(program, True), quoted(r"C:\Ann's $5")
        patch.setattr(sys, "executable", r"C:\course\python.exe")
        assert how_to_play(program, True) == r'To play it, run: C:\course\python.exe "my work\game.py"'
    assert one == r'To play it, run: python "my work\game.py"'
    first, second = two.splitlines()
    assert first == r'To play it, run: & "C:\My Course\python.exe" "my work\game.py"'
    assert second.endswith(r'Command Prompt, run: "C:\My Course\python.exe" "my work\game.py"')
    assert literal == r"'C:\Ann''s $5'"


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="A browser's IPython splits words as on Unix")
@pytest.mark.parametrize("name", ["04_terminal", "04_terminal (1)", *NAMES[1:]])
def test_a_browser_is_told_to_run_it_in_a_cell(name, tmp_path, monkeypatch):
    monkeypatch.setattr("blackjack_helpers.web_page.IN_BROWSER", True)
    (tmp_path / f"{name}.py").write_text(PROGRAM, encoding="utf-8")
    words, _, cell = how_to_play(Path(f"{name}.py"), True).partition(": ")
    assert words == "A browser has no terminal. To play it, run this in a console"
    ipython = [sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}", "--colors=nocolor", "-c", cell]
    assert subprocess.check_output(ipython, cwd=tmp_path).split()[-1].endswith(b"42")
