import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import chdir
from importlib.metadata import packages_distributions, version

import pytest

from blackjack_helpers.runner.origin import PACKAGES
from blackjack_tools.cli import main
from blackjack_tools.gradescope.autograder import results_for
from tests.grading.evening import Evening
from tests.grading.test_grade import ONLY_VISIBLE
from tests.marking.students import LESSON, ROOT, WRONG_TEN, Work

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    course = Evening(tmp_path_factory.mktemp("course"), None)
    course.edit_master(lambda cells: cells["setup"].update(source=f"import numpy\n{cells['setup']['source']}"))
    (course.root / "constraints.txt").write_text("# Spring\r\nIPython==8.99.0\r\n", encoding="utf-16")
    (course.root / "course.toml").write_text("timeout = 6", encoding="utf-8")
    with chdir(course.root):
        assert main(["release", "--gradescope", "grader.zip"]) == 0
    with zipfile.ZipFile(course.root / "grader.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall(course.root / "source")
    return course.root / "source"


@pytest.fixture
def root(source, tmp_path):
    (tmp_path / "autograder/submission").mkdir(parents=True)
    return shutil.copytree(source, tmp_path / "autograder/source").parent


def test_it_is_for_one_lesson_and_its_total_is_printed(evening):
    shutil.copytree(ROOT / "solutions/03_dealer", evening.root / "solutions/03_dealer")
    assert "Add --lesson" in evening.blackjack("release", "--gradescope", "grader.zip", status=1)
    said = evening.blackjack("release", "--gradescope", "grader.zip", "--lesson", LESSON)
    assert "Autograder Points to 13." in said and "the other 2 points" in said


@pytest.mark.skipif(sys.platform == "win32", reason="run_autograder is a bash script")
def test_it_runs_from_its_zip_and_gives_no_score_when_it_cannot_start(root, monkeypatch):
    assert b"deck.pop()\\n    hand.append(top_card)" not in (root / f"source/lessons/{LESSON}.json").read_bytes()
    subprocess.run(["bash", "-n", root / "source/setup.sh"], check=True)
    ONLY_VISIBLE.save(root / "submission/mine.ipynb")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    subprocess.run(["bash", "source/run_autograder"], cwd=root, check=True)
    tests = json.loads((root / "results/results.json").read_bytes())["tests"]
    assert [test["score"] for test in tests] == [2, 2, 2, 0, 4] and "8♥" not in tests[3]["output"]

    (root / "source/blackjack_tools/marking/confine/worker.py").write_bytes(b"import a_lost_library")
    done = subprocess.run(["bash", "source/run_autograder"], cwd=root, capture_output=True, encoding="utf-8")
    assert done.returncode and "a_lost_library" in done.stderr and not (root / "results/results.json").exists()


UPLOADS = {
    "an untouched copy": ({f"{LESSON}.ipynb": Work(solved=False), "mine.ipynb": Work()}, 13),
    "a browser's ending": ({f"{LESSON}.ipynb.json": Work()}, 13),
    "another lesson too": (
        {"a.ipynb": Work("02_dictionaries"), "b/c.ipynb": Work().write("hand_points", WRONG_TEN)},
        10,
    ),
    "another lesson": ({f"{LESSON}.ipynb": Work("02_dictionaries")}, 0),
    "no notebook": ({"work.pdf": Work()}, 0),
}


@pytest.mark.parametrize(("files", "score"), UPLOADS.values(), ids=UPLOADS)
def test_it_takes_the_file_that_grade_takes(root, evening, files, score):
    for name, work in files.items():
        work.save(root / "submission" / name)
        work.save(evening.root / "submitted/ada" / LESSON / name)
    Work().save(evening.root / "submitted/bob" / LESSON / f"{LESSON}.ipynb")
    results = results_for(root)
    evening.grade()
    assert results.get("score", sum(test["score"] for test in results.get("tests", []))) == score
    assert evening.column("total") == {"ada": str(score or ""), "bob": "13"}


def test_it_installs_what_marking_and_the_lesson_import_at_the_courses_versions(source):
    installed, pins = (
        (source / name).read_text(encoding="utf-8").split() for name in ("requirements.txt", "constraints.txt")
    )
    code = """import sys
before = set(sys.modules)
import blackjack_tools.gradescope.autograder, blackjack_tools.marking.confine.worker
print(*sys.modules.keys() - before)"""
    modules = set(subprocess.check_output([sys.executable, "-c", code], cwd=source, encoding="utf-8").split())
    owners = packages_distributions()
    needed = {name.replace("_", "-") for module in modules - {*PACKAGES} for name in owners.get(module, [])}
    assert "psutil" in needed and needed <= {
        *installed,
        "Pygments",
        "traitlets",
        "six",
    }  # The others bring these.
    assert "numpy" in installed and {"ipython==8.99.0", f"numpy=={version('numpy')}"} <= {*pins}
    assert json.loads((source / f"lessons/{LESSON}.json").read_bytes())["limits"]["work"] == 2
