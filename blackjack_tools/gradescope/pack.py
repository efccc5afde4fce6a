"""Packs an autograder for Gradescope: the code that marks, and one student copy with its hidden tests."""

import io
import json
import re
import sys
import zipfile
from dataclasses import asdict
from importlib.metadata import distributions, packages_distributions
from pathlib import Path

from blackjack_helpers.ipynb import read_notebook
from blackjack_helpers.runner.origin import PACKAGES
from blackjack_helpers.runner.watchdog import MAX_CPU_SECONDS
from blackjack_helpers.storage import replace_file
from blackjack_tools.course import Course
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.calibration import limits_for_master, limits_for_students
from blackjack_tools.marking.confine.process import CAN_FORK
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.mark import mark_notebook
from blackjack_tools.marking.source import libraries_of, package_of, python_in
from blackjack_tools.packages import IN_AN_AUTOGRADER, package_files
from blackjack_tools.settings import read_settings
from blackjack_tools.text import decode

LIBRARIES = ["chardet", "ipython", "ipywidgets", "platformdirs", "psutil", "python-dateutil"]
SETUP = """#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
[ -f requirements.txt ] || cd /autograder/source
# The image's own Python is too old, and the one that apt offers is a release candidate. uv fetches a released one.
python3 -m pip --version || {{ apt-get update && apt-get install -y python3-pip; }}
python3 -m pip install --target ../uv uv
../uv/bin/uv venv --python {python} ../venv
../uv/bin/uv pip install --python ../venv --constraint constraints.txt --requirement requirements.txt
"""
RUN = """#!/usr/bin/env bash
set -euo pipefail
for root in "$PWD" "$(dirname "$0")" "$(dirname "$0")/.." /autograder; do
    [ -d "$root/submission" ] && break
done
cd "$root"
python=venv/bin/python
[ -x "$python" ] || python=python3
PYTHONPATH="$PWD/source" exec "$python" -P -m blackjack_tools.gradescope.autograder
"""


def write_autograder(course: Course, assignment: Assignment, target: Path) -> None:
    lesson, limits = assignment.name, _limits(course, assignment)
    beside = assignment.files | assignment.hidden_files
    tests = {"release": assignment.release, "hidden": assignment.hidden, "limits": asdict(limits)}
    files = {path.as_posix(): data for path, data in package_files(IN_AN_AUTOGRADER).items()}
    files[f"lessons/{lesson}.json"] = json.dumps(tests).encode("ascii")
    files |= {f"lessons/{lesson}/{name}": data for name, data in beside.items()}
    for name, lines in {"requirements.txt": _libraries(limits, beside), "constraints.txt": _pins(course)}.items():
        files[name] = "".join(f"{line}\n" for line in lines).encode("utf-8")
    setup = SETUP.format(python=f"{sys.version_info.major}.{sys.version_info.minor}")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
        for name, script in (("setup.sh", setup), ("run_autograder", RUN)):
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100755 << 16  # an executable file, made on Unix
            archive.writestr(member, script)
    replace_file(target, packed.getvalue())


def _limits(course: Course, assignment: Assignment) -> Limits:
    setting, master = read_settings(course).of(assignment.name).get("timeout"), course.master(assignment.name)
    timeout = setting.value if setting else MAX_CPU_SECONDS
    generous = limits_for_master(read_notebook(master), assignment, timeout, CAN_FORK)
    return limits_for_students(generous, mark_notebook(master.read_bytes(), assignment, generous).outcome, timeout)


def _libraries(limits: Limits, beside: dict[str, bytes]) -> list[str]:
    """What marking needs, and what the lesson and its modules import."""
    sources = python_in(beside.items())
    modules = {package_of(module) for module in (*limits.modules, *libraries_of(sources))} - {*PACKAGES}
    owners = packages_distributions()
    return sorted({*LIBRARIES, *(_plain(name) for module in modules for name in owners.get(module, []))})


def _pins(course: Course) -> list[str]:
    """The versions in the course's constraints.txt, and otherwise those with which `grade` runs here."""
    versions = {_plain(each.name): each.version.partition("+")[0] for each in distributions() if each.name}
    if (path := course.root / "constraints.txt").is_file():
        pins = re.findall(r"(?m)^\s*([\w.-]+)\s*==\s*([\w.!]+)", decode(path.read_bytes()).text)
        versions |= {_plain(name): version for name, version in pins}
    return [f"{name}=={version}" for name, version in sorted(versions.items())]


def _plain(library: str) -> str:
    return re.sub("[._]", "-", library.lower())
