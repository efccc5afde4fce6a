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

from blackjack_helpers.errors import UserError
from blackjack_helpers.storage import replace_file
from blackjack_tools.marking.limits import BEING_MARKED
from blackjack_tools.packages import code_to_start

HASH_SEEDS = (1, 2, 3)  # A set's order differs from one Python process to the next, and so may an answer's result.
MAX_SECONDS = 120

FrozenFiles = tuple[tuple[str, bytes], ...]


def observations(lesson: str, sources: tuple[str, ...], files: FrozenFiles) -> list[dict[str, Any]]:
    """What run.py saw, in each process."""
    return [ast.literal_eval(text) for text in _texts(lesson, sources, files)]


@lru_cache(maxsize=16)  # One command makes several copies of a lesson.
def _texts(lesson: str, sources: tuple[str, ...], files: FrozenFiles) -> list[str]:
    with ThreadPoolExecutor() as threads:
        return list(threads.map(partial(_run, json.dumps([lesson, sources]), files), HASH_SEEDS))


def _run(request: str, files: FrozenFiles, hash_seed: int) -> str:
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder, result = Path(scratch, "lesson"), Path(scratch, "observed")
        folder.mkdir()
        for name, data in files:
            replace_file(folder / name, data)
        settings = BEING_MARKED | {"PYTHONHASHSEED": str(hash_seed), "BLACKJACK_HOME": str(folder)}
        try:
            subprocess.run(
                [sys.executable, "-P", "-c", code_to_start(f"{__package__}.run"), str(result)],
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
