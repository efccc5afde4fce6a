"""Runs a master in fresh processes, each in a copy of the lesson's folder."""

import ast
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import blackjack_helpers
from blackjack_helpers.errors import UserError
from blackjack_helpers.marking.limits import BEING_MARKED
from blackjack_helpers.storage import replace_file

HASH_SEEDS = (1, 2, 3)  # A set's order differs from one Python process to the next, and so may an answer's result.
MAX_SECONDS = 120

Files = tuple[tuple[str, bytes], ...]


def observations(lesson: str, sources: tuple[str, ...], files: Files) -> list[dict[str, Any]]:
    """What run.py saw, in each process."""
    return [ast.literal_eval(text) for text in _texts(lesson, sources, files)]


@lru_cache(maxsize=16)  # One command makes several copies of a lesson.
def _texts(lesson: str, sources: tuple[str, ...], files: Files) -> list[str]:
    with ThreadPoolExecutor() as threads:
        return list(threads.map(partial(_run, json.dumps([lesson, sources]), files), HASH_SEEDS))


def _run(request: str, files: Files, hash_seed: int) -> str:
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder, result = Path(scratch, "lesson"), Path(scratch, "observed")
        folder.mkdir()
        for name, data in files:
            replace_file(folder / name, data)
        home = str(Path(blackjack_helpers.__file__).parent.parent)
        start = f"import sys; sys.path.append({home!r}); import {__package__}.run as run; run.main()"
        settings = BEING_MARKED | {"PYTHONHASHSEED": str(hash_seed), "BLACKJACK_HOME": str(folder)}
        try:
            subprocess.run(
                [sys.executable, "-P", "-c", start, str(result)],
                input=request.encode("ascii"),
                capture_output=True,
                cwd=folder,
                env=os.environ | settings,
                timeout=MAX_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise UserError(f"it was run to record its examples, and took over {MAX_SECONDS} seconds.") from None
        if not result.exists():
            raise UserError("it was run to record its examples, and one of its cells brought Python down.")
        return result.read_text(encoding="utf-8")
