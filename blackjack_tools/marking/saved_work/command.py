"""blackjack check, blackjack script"""

import argparse
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blackjack_tools.cli import Commands


def add_commands(commands: "Commands") -> None:
    parser = commands.add_parser("check", help="check a saved notebook afresh, as the grader will")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.set_defaults(run=check)

    parser = commands.add_parser("script", help="write a notebook's answers out as a program for the terminal")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--out", type=Path, metavar="PROGRAM", help="the file to write (FILE's name, ending in .py)")
    parser.set_defaults(run=script)


def check(arguments: argparse.Namespace) -> int:
    from blackjack_tools.marking.saved_work.review import review_of

    found = review_of(arguments.file)
    print(found.text())
    return 1 if found.unfinished else 0


def script(arguments: argparse.Namespace) -> None:
    from blackjack_tools.marking.saved_work.script import write_script

    print(write_script(arguments.file, arguments.out, how_to_play))


def how_to_play(program: Path, needs_the_course: bool) -> str:
    from blackjack_helpers.web_page import IN_BROWSER
    from blackjack_tools.lab.quoting import command_line

    if IN_BROWSER:
        return f"A browser has no terminal. To play it, run this in a console: %run {shlex.quote(str(program))}"
    return f"To play it, run: {command_line(sys.executable if needs_the_course else 'python', program)}"
