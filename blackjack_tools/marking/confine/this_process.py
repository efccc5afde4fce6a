"""Runs a notebook in this very process, for a browser. The page starts a Python for the check, and throws it away."""

import json
import os
import random
import sys
from collections.abc import Sequence
from contextlib import ExitStack, chdir
from pathlib import Path
from typing import Any, Self

from blackjack_helpers.runner.state import swapped
from blackjack_tools.marking.judge.examiner import Examiner
from blackjack_tools.marking.judge.shell import MeteredShell
from blackjack_tools.marking.limits import BEING_MARKED, Limits


class ThisProcess:
    """Answers as a `Process` does. Each one has new variables, but they share what has been imported."""

    protection, refusals, statement = (), (), (0, 0)

    def __init__(self, folder: Path, limits: Limits, lesson: Sequence[str], patient: bool, deadline: float) -> None:
        self.limits, self.cleanup = limits, ExitStack()
        os.environ.update(BEING_MARKED)
        MeteredShell.clear_instance()
        self.examiner = Examiner(lesson)
        self.cleanup.callback(self.examiner.seal.mend)
        self.cleanup.enter_context(chdir(folder))
        streams = [(vars(sys), name, getattr(sys, name)) for name in ("stdin", "stdout", "stderr")]
        self.cleanup.enter_context(swapped([(vars(sys), "path", [str(folder), *sys.path]), *streams]))
        self.examiner.shell.take_the_screen()
        random.seed(0)

    def ask(self, request: object) -> Any:
        kind, arguments = json.loads(json.dumps(request))
        return json.loads(json.dumps(getattr(self.examiner, kind)(**arguments)))

    def has_written(self) -> int:
        return 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cleanup.close()
