"""Packs an autograder for Gradescope: the code that marks, and the student copies with their hidden tests."""

import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path

from blackjack_helpers.storage import replace_file
from blackjack_tools.gradescope.autograder import FORMAT
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.packages import IN_AN_AUTOGRADER, package_files

SETUP = """#!/usr/bin/env bash
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive
# Ubuntu 22.04's own Python is 3.10, and the course needs 3.11.
python=python3
python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
apt-get update
apt-get install -y "$python" "$python-venv"
"$python" -m venv /autograder/venv
/autograder/venv/bin/python -m pip install charset-normalizer ipython ipywidgets platformdirs psutil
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


def write_autograder(assignments: Iterable[Assignment], target: Path) -> None:
    files = {path.as_posix(): data for path, data in package_files(IN_AN_AUTOGRADER).items()}
    for assignment in assignments:
        lesson = assignment.name
        tests = {"format": FORMAT, "release": assignment.release, "hidden": assignment.hidden}
        files[f"lessons/{lesson}.json"] = json.dumps(tests).encode("ascii")
        files |= {f"lessons/{lesson}/{name}": data for name, data in assignment.files.items()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
        for name, script in (("setup.sh", SETUP), ("run_autograder", RUN)):
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100755 << 16  # an executable file, made on Unix
            archive.writestr(member, script)
    replace_file(target, packed.getvalue())
