"""What the page asks of a new Python. A job works in a copy of the student's files, and the page keeps what changed."""

import io
import json
import pickle
from base64 import b64encode
from collections.abc import Callable
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from blackjack_helpers.errors import UserError
from blackjack_tools.lab import backup
from blackjack_tools.lab.folder import Workspace, released_lessons

ATTACHMENT = Path("/tmp/attachment")  # as in the site's job.js


def review(path: str) -> str:
    from blackjack_tools.marking.saved_work.review import review_of

    return pickle.dumps(review_of(Path(path))).hex()


def command(notebook: str, words: list[str]) -> str:
    from blackjack_tools.cli import main

    said = io.StringIO()
    with chdir(Path(notebook).parent), redirect_stdout(said), redirect_stderr(said), suppress(SystemExit):
        main(words)
    return said.getvalue().rstrip()


def update(lessons: list[str]) -> str:
    workspace = Workspace(Path(), {name: each for name, each in released_lessons().items() if name in lessons})
    return " ".join(workspace.prepare(update=True))


def back_up() -> str:
    return b64encode(backup.packed(Path())).decode("ascii")


def restore(name: str) -> str:
    return backup.restore(name, ATTACHMENT.read_bytes(), Path(), released_lessons())


JOBS: dict[str, Callable[..., Any]] = {job.__name__: job for job in (review, command, update, back_up, restore)}


def do(folder: str, request: str) -> str:
    job, *arguments = json.loads(request)
    try:
        with chdir(folder):
            return json.dumps({"answer": JOBS[job](*arguments)})
    except (UserError, OSError) as problem:
        return json.dumps({"problem": str(problem)})
