"""Sets up .venv and opens the course. `test` runs the tests; other arguments go to the `blackjack` command."""

from __future__ import annotations  # An old Python must get far enough to say that it is too old.

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "constraints.txt"
OLDEST_PYTHON = (3, 11)
LONGEST_WINDOWS_FOLDER = 97  # A path holds 259 characters, and JupyterLab's deepest file adds 162 to this folder's.
TRY_AGAIN = "Nothing of yours was changed. Run the same command again to carry on."
ADDED_BY = {"test": "the tools that the tests need", "site": "the tools that build the site"}


def succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def run_step(command: list[str], cwd: Path) -> int:
    """Runs a command, and lets it tidy up after Ctrl+C. subprocess would kill it at once."""
    presses = []
    previous = signal.signal(signal.SIGINT, lambda number, _: presses.append(number))
    try:
        status = subprocess.call(command, cwd=cwd)
    finally:
        signal.signal(signal.SIGINT, previous)
    if presses:
        raise KeyboardInterrupt
    return status


def hand_over(*arguments: str) -> int:
    command = [str(PYTHON), "-m", *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the command too, and is for it to answer.
    return subprocess.call(command)


def allows_long_paths() -> bool:
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\FileSystem") as key:
                return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
        except OSError:
            return False
    return True


def refuse_a_long_folder() -> None:
    """Refuses a folder too deep for Windows, unless an install has already worked in it."""
    if len(str(ROOT)) > LONGEST_WINDOWS_FOLDER and not allows_long_paths() and not any(VENV.glob("installed-*.txt")):
        sys.exit(
            f"Windows cannot install the course in this folder, as its path is too long:\n  {ROOT}\n"
            f"That is {len(str(ROOT))} characters, and the most is {LONGEST_WINDOWS_FOLDER}. Nothing was installed.\n"
            f"Move the whole folder to a shorter path, such as {Path.home() / 'blackjack'}, and start again there.\n"
            'Or ask an administrator to turn on "Enable Win32 long paths" (LongPathsEnabled).'
        )


def create_environment() -> None:
    if succeeds(PYTHON, "-m", "pip", "--version"):
        print("Step 1 of 2: found the private Python in .venv.", flush=True)
        return
    print("Step 1 of 2: making a private Python in .venv ...", flush=True)
    if run_step([sys.executable, "-m", "venv", "--clear", str(VENV)], ROOT):
        sys.exit(f"Python could not make {VENV}. On Debian or Ubuntu, install python3-venv first.\n{TRY_AGAIN}")


def receipt(extra: str) -> Path:
    return VENV / f"installed-{extra or 'course'}.txt"


def is_installed(extra: str, wanted: str) -> bool:
    """Whether this recipe is installed. Every extra brings the course with it, and `test` brings every extra."""
    receipts = map(receipt, [extra, "test"] if extra else ["", *ADDED_BY])
    is_current = any(path.exists() and path.read_text(encoding="utf-8") == wanted for path in receipts)
    return is_current and succeeds(PYTHON, "-c", "")


def install(extra: str) -> None:
    """Installs what is missing. A receipt is written last, so an install that was cut short is done again."""
    recipe = b"".join(path.read_bytes() for path in (ROOT / "pyproject.toml", PINS) if path.exists())
    wanted = hashlib.sha256(os.fsencode(ROOT) + recipe).hexdigest()
    if is_installed(extra, wanted):
        return
    refuse_a_long_folder()
    create_environment()
    missing = [] if is_installed("", wanted) else ["JupyterLab and the course"]
    missing += [ADDED_BY[extra]] if extra else []
    print(f"Step 2 of 2: installing {', with '.join(missing)}. This takes a few minutes, once ...", flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]
    pip += ["--constraint", PINS.name] if PINS.exists() else []
    if run_step([*pip, "--editable", f".[{extra}]" if extra else "."], ROOT):
        sys.exit(
            "\nThe install failed, and the lines above say why. The usual causes are no internet connection, a full "
            f"disk, or on Windows a folder whose path is very long.\n{TRY_AGAIN} If it fails twice, delete .venv first."
        )
    receipt(extra).write_text(wanted, encoding="utf-8")


def run_tests(options: list[str]) -> int:
    if not (ROOT / "tests").is_dir():
        sys.exit("This is the student kit, which has no tests. Run `python start.py` to open the course.")
    install("test")
    npm = shutil.which("npm")
    if npm and not (ROOT / "tests" / "node_modules").exists():
        run_step([npm, "install", "--no-package-lock", "--no-audit", "--no-fund"], ROOT / "tests")
    os.chdir(ROOT)
    return hand_over("pytest", "-n", "auto", "--dist", "loadscope", *options)


def extra_for(arguments: list[str]) -> str:
    """The extra that a command needs. argparse takes any start of an option's name, with or without `=VALUE`."""
    names = {word.partition("=")[0] for word in arguments}
    return "site" if arguments[:1] == ["release"] and names & {"--s", "--si", "--sit", "--site"} else ""


def run_blackjack(arguments: list[str]) -> int:
    install(extra_for(arguments))
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        os.chdir(ROOT)  # So that my-work/ is the same folder from wherever the course is started.
        arguments = ["lab", *arguments]
    return hand_over("blackjack_tools", *arguments)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"This course needs Python 3.11 or later, and this is {sys.version.split()[0]}. See python.org.")
    if not (ROOT / "pyproject.toml").exists():
        sys.exit("start.py needs the rest of the course beside it. If you have a zip, extract all of it first.")
    try:
        return run_tests(arguments[1:]) if arguments[:1] == ["test"] else run_blackjack(arguments)
    except KeyboardInterrupt:
        sys.exit(f"\nInterrupted. {TRY_AGAIN}")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
