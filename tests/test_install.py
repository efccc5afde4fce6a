"""The wheel, and start.py's ways of failing. CI itself starts from a fresh `python start.py test`."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from blackjack_tools.release.kit import KIT_FILES
from tests.course import LESSONS, ROOT, secrets_in
from tests.marking.students import Work

pytestmark = pytest.mark.slow


def python(*arguments, cwd, **variables):
    environment = os.environ | {"PYTHONUTF8": "1"} | variables
    return subprocess.run([sys.executable, *arguments], cwd=cwd, env=environment, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    built = python("-m", "build", "--no-isolation", "--outdir", folder, cwd=ROOT)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site-packages")
    return folder / "site-packages"


def test_the_wheel_holds_no_answer_or_hidden_case(installed):
    files = [path for path in installed.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    assert secrets_in("\n".join(path.read_text(encoding="utf-8") for path in files)) == []
    assert not any("solutions" in path.parts for path in files)


def test_the_wheel_carries_the_lessons(installed, tmp_path):
    marker = installed / "blackjack_tools" / "notebooks" / "01_lists" / "from-the-wheel.txt"
    marker.touch()
    assert python("-m", "blackjack_tools", "lab", "--no-open", cwd=tmp_path, PYTHONPATH=str(installed)).returncode == 0
    assert sorted(path.stem for path in tmp_path.glob("my-work/*/*.ipynb")) == LESSONS
    assert (tmp_path / "my-work" / "01_lists" / marker.name).exists()


def test_the_wheel_releases_and_grades_outside_the_checkout(installed, tmp_path):
    shutil.copytree(ROOT / "solutions" / "03_dealer", tmp_path / "solutions" / "03_dealer")
    for name in ("nbgrader_config.py", *KIT_FILES):
        shutil.copy(ROOT / name, tmp_path)
    Work("03_dealer").save(tmp_path / "ada.ipynb")
    for words in (["release", "--zip", "kit.zip"], ["grade", "03_dealer", "ada.ipynb"]):
        done = python("-m", "blackjack_tools", *words, cwd=tmp_path, PYTHONPATH=str(installed))
        assert done.returncode == 0, done.stderr
    assert "1 graded" in done.stdout and "FAILS" not in done.stdout
    with zipfile.ZipFile(tmp_path / "kit.zip") as kit:
        assert kit.read("blackjack-course/start.py") == (ROOT / "start.py").read_bytes()
        assert [name for name in kit.namelist() if name.endswith(".ipynb")] == [
            "blackjack-course/notebooks/03_dealer/03_dealer.ipynb"
        ]


@pytest.mark.weekly
def test_a_failed_install_says_why_and_is_tried_again(tmp_path):
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    for _ in range(2):
        failed = python("start.py", cwd=tmp_path, PIP_NO_INDEX="1", PIP_FIND_LINKS=str(tmp_path))
        assert failed.returncode == 1
        assert "Step 2 of 2" in failed.stdout and "Run the same command again" in failed.stderr
        assert "Traceback" not in failed.stderr


def test_start_by_itself_asks_for_the_rest_of_the_zip(tmp_path):
    shutil.copy(ROOT / "start.py", tmp_path)
    assert "extract all of it" in python("start.py", cwd=tmp_path).stderr
