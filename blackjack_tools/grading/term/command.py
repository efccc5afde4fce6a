"""blackjack term"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from blackjack_tools.grading.command import prepare_for_nbgrader

if TYPE_CHECKING:
    from blackjack_tools.cli import Commands


def add_commands(commands: "Commands") -> None:
    parser = commands.add_parser("term", help="write every graded lesson's marks as one page and one CSV")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the folder for term.html and term.csv (marks/)")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    prepare_for_nbgrader()
    from blackjack_tools.course import Course
    from blackjack_tools.grading.term.overview import write_overview
    from blackjack_tools.settings import read_settings

    course = Course.at(Path.cwd())
    settings = read_settings(course)
    write_overview(course, settings, arguments.out or settings.out())
