"""The frozen files, and the commands that people run on them."""

import json
import os
import subprocess
import sys
from pathlib import Path

FROZEN = Path(__file__).parent / "frozen"
ROOT = Path(__file__).parents[2]


def python(*arguments, cwd):
    environment = os.environ | {"PYTHONUTF8": "1", "BLACKJACK_HOME": str(cwd), "JUPYTER_DATA_DIR": str(cwd / ".data")}
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def blackjack(*arguments, cwd):
    return python("-m", "blackjack_tools", *arguments, cwd=cwd)


def sources(path):
    return {cell["id"]: "".join(cell["source"]) for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]}
