"""The tests' version changes with whatever can change a mark, and with nothing else."""

import shutil
from copy import deepcopy
from dataclasses import replace

import pytest

from blackjack_helpers.runner.origin import PACKAGES
from blackjack_tools import packages
from blackjack_tools.grading import version
from tests.course import ROOT
from tests.marking.students import assignment_of

ASSIGNMENT = assignment_of()


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    return folder


@pytest.mark.parametrize(
    ("path", "line", "regrades"),
    [
        ("blackjack_tools/table/page/felt.css", "/* greener */", False),
        ("blackjack_helpers/pictures/felt.css", "p { color: red }", False),
        ("blackjack_helpers/table_client/client.py", "PATIENCE = 1", False),
        ("blackjack_tools/grading/pages.py", "WIDTH = 1", False),
        ("blackjack_tools/marking/saved_work/script.py", "WIDTH = 1", False),
        ("blackjack_helpers/checks/judge.py", "# a comment", False),
        ("blackjack_helpers/checks/lessons/lists.py", "CASES = []", True),
        ("blackjack_helpers/game/cards.py", "RANKS = []", True),
        ("blackjack_tools/marking/run/passes.py", "PATIENT = None", True),
    ],
)
def test_a_change_to_the_packages(source, monkeypatch, path, line, regrades):
    monkeypatch.setattr(packages, "HELPERS", source / "blackjack_helpers")
    monkeypatch.setattr(packages, "TOOLS", source / "blackjack_tools")
    before = version.tests_version(ASSIGNMENT)
    (source / path).write_bytes((source / path).read_bytes() + line.encode("utf-8"))
    assert (version.tests_version(ASSIGNMENT) != before) == regrades


@pytest.mark.parametrize(
    ("cell_id", "regrades"), [("title", False), ("setup", True), ("pop-demo", True), ("test_deal_card", True)]
)
def test_a_change_to_a_cell(cell_id, regrades):
    changed = replace(ASSIGNMENT, release=deepcopy(ASSIGNMENT.release))
    next(cell for cell in changed.release["cells"] if cell["id"] == cell_id)["source"] += "\nmore"
    assert (version.tests_version(changed) != version.tests_version(ASSIGNMENT)) == regrades


def test_a_hidden_case_points_and_a_file_beside_the_master_each_count():
    test = ASSIGNMENT.cells["test_deal_card"]
    more_points = {"nbgrader": test["metadata"]["nbgrader"] | {"points": 9}}
    variants = [
        ASSIGNMENT,
        replace(ASSIGNMENT, hidden={"test_deal_card": test | {"source": "assert False"}}),
        replace(ASSIGNMENT, hidden={"test_deal_card": test | {"metadata": more_points}}),
        replace(ASSIGNMENT, files={"cards.txt": b"A"}),
        replace(ASSIGNMENT, files={"cards.txt": b"K"}),
    ]
    assert len(set(map(version.tests_version, variants))) == len(variants)
