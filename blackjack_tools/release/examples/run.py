"""The process in which a master runs. It reads the cells from stdin, and leaves what it observed in a file."""

import json
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from blackjack_helpers.checks.own.observe import observe
from blackjack_helpers.checks.own.recording import Recording, literal
from blackjack_helpers.display import Misuse
from blackjack_helpers.runner import ending
from blackjack_helpers.runner.watchdog import uncounted
from blackjack_tools.marking.judge.shell import CellRun, MeteredShell
from blackjack_tools.marking.limits import PATIENT_WORK

RECORDER = "_blackjack_recorder"


def main() -> None:
    """Runs the cells, in which each `check` to record has been rewritten as `RECORDER(number)`."""
    target = Path(sys.argv[1])
    lesson, sources = json.loads(sys.stdin.buffer.read())
    shell = MeteredShell.made()
    records: dict[int, list[Recording]] = defaultdict(list)
    refusals: dict[int, str] = {}

    def recorder(number: int) -> Callable[..., None]:
        def check(
            name: Any,
            cases: Any = None,
            *,
            examples: Any = None,
            hints: Iterable[str] = (),
            arguments: str | None = None,
        ) -> None:
            name, hidden = getattr(name, "__name__", name), cases is not None
            try:
                with uncounted():
                    record = observe(name, shell.user_ns, lesson, cases or examples, hints, hidden, arguments)
                    records[number].append(record)
            except Misuse as refusal:
                refusals.setdefault(number, str(refusal))

        return check

    shell.user_ns[RECORDER] = recorder
    shell.take_the_screen()
    sys.path.insert(0, str(Path.cwd()))
    random.seed(0)  # An example may be a shuffled deck.
    errors = []
    for source in sources:
        ran = shell.run(source, CellRun(work=PATIENT_WORK, carry_on=RECORDER in source))
        errors.append([ending(outcome) for _, outcome in ran.troubles])
    target.write_text(literal({"records": records, "refusals": refusals, "errors": errors}), encoding="utf-8")
