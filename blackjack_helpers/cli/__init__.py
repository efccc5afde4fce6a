"""The `blackjack` command. Each module here parses one group of commands, and imports its work only when run."""

import argparse
import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from blackjack_helpers.errors import UserError
from blackjack_helpers.pictures.plain_signs import OR_PLAIN_SIGNS

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="blackjack", description="Learn, teach and play the Blackjack Course.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}").add_commands(commands)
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
