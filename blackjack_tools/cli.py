"""The `blackjack` command. Each job's command.py parses its options, and imports its work only when it is run."""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from blackjack_helpers.errors import UserError
from blackjack_helpers.pictures.plain_signs import OR_PLAIN_SIGNS
from blackjack_tools.packages import TOOLS

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]

JOBS = ["lab", "marking/saved_work", "terminal", "table", "release", "grading"]
JOBS += ["grading/decisions", "grading/quiz", "grading/term"]
STUDENTS_USAGE = """%(prog)s [-h] COMMAND ...
This is a student's copy of the course. To release or grade lessons, use the whole repository."""


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="blackjack", description="Learn, teach and play the Blackjack Course.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    jobs = [job for job in JOBS if (TOOLS / job).is_dir()]
    for job in jobs:
        importlib.import_module(f"{__package__}.{job.replace('/', '.')}.command").add_commands(commands)
    if jobs != JOBS:
        parser.usage = STUDENTS_USAGE
    arguments, unknown = parser.parse_known_args(argv)
    if unknown and "passed_on" not in arguments:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    arguments.passed_on = unknown
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=OR_PLAIN_SIGNS)
    try:
        return int(arguments.run(arguments) or 0)
    except (UserError, OSError) as problem:
        print(f"blackjack: {problem}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nblackjack: interrupted", file=sys.stderr)
        return 130
