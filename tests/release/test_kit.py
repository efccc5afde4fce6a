"""What a student's kit holds and needs."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

import pytest

from blackjack_helpers.errors import UserError
from blackjack_helpers.runner.origin import PACKAGES
from blackjack_tools.course import CONFIG, Course
from blackjack_tools.release.handout import Handout
from blackjack_tools.release.kit import KIT_FILES, write_kit
from tests.course import ROOT
from tests.marking.students import LESSON, Work, assignment_of

WITH_JUPYTERLAB = {"jupyter-server", "jupyterlab-server"}


def kit_of(root, pyproject=str):
    """Unpacked. `pyproject` changes the text of the course's."""
    for name in (CONFIG, *KIT_FILES):
        shutil.copy(ROOT / name, root)
    text = pyproject((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    (root / "pyproject.toml").write_text(text, encoding="utf-8")
    write_kit(Course.at(root), Handout({LESSON: assignment_of()}), root / "kit.zip")
    with zipfile.ZipFile(root / "kit.zip") as archive:
        archive.extractall(root)
    return root / "blackjack-course"


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return kit_of(tmp_path_factory.mktemp("kit"))


def libraries_of(kit):
    project = tomllib.loads((kit / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return {re.match(r"[\w-]+", requirement)[0] for requirement in project["dependencies"]}


def imports_in(kit):
    for path in kit.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield from [node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]


def test_it_holds_only_a_students_tools_and_installs_no_nbgrader(kit):
    assert {path.name for path in kit.glob("blackjack_tools/*/")} >= {"lab", "marking", "terminal", "table"}
    assert not any((kit / "blackjack_tools" / job).exists() for job in ("release", "grading", "lms", "site"))
    environment = (kit / "environment.yml").read_text(encoding="utf-8")
    assert "jupyterlab" in environment and "nbgrader" not in environment and "nbgrader" not in libraries_of(kit)


def test_whatever_it_imports_is_in_it_or_is_installed(kit):
    owners, installed = packages_distributions(), libraries_of(kit) | WITH_JUPYTERLAB
    for module in set(imports_in(kit)):
        top, path = module.partition(".")[0], kit / module.replace(".", "/")
        if top in PACKAGES:
            assert path.is_dir() or path.with_suffix(".py").is_file(), module
        elif top not in sys.stdlib_module_names:
            assert {name.lower().replace("_", "-") for name in owners[top]} & installed, module


def test_a_library_that_the_instructor_adds_is_installed_for_students(tmp_path):
    kit = kit_of(tmp_path, lambda text: text.replace('"tqdm', '"numpy>=2", "tqdm-loggable", "tqdm'))
    assert {"numpy", "tqdm-loggable"} <= libraries_of(kit) and "tqdm" not in libraries_of(kit)


@pytest.mark.parametrize(("text", "cause"), [("[project", "cannot be read"), ("", "lacks 'project'")])
def test_a_damaged_pyproject_is_refused(tmp_path, text, cause):
    with pytest.raises(UserError, match=f"pyproject.toml {cause}"):
        kit_of(tmp_path, lambda _: text)


@pytest.mark.slow
def test_its_own_code_checks_a_notebook_and_says_that_it_cannot_grade(kit):
    def blackjack(*words):
        command = [sys.executable, "-X", "utf8", "-m", "blackjack_tools", *words]
        return subprocess.run(command, cwd=kit, capture_output=True, encoding="utf-8")

    assert "5 of 5 checks pass" in blackjack("check", Work().save(kit / "mine.ipynb")).stdout
    refused = blackjack("grade", LESSON)
    assert refused.returncode == 2 and "a student's copy of the course" in refused.stderr
