"""blackjack decisions"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from blackjack_tools.grading.command import lesson_name, prepare_for_nbgrader

if TYPE_CHECKING:
    from blackjack_tools.cli import Commands


def add_commands(commands: "Commands") -> None:
    parser = commands.add_parser("decisions", help="list extensions, manual marks and the like, or take one back")
    parser.add_argument("lesson", nargs="?", type=lesson_name, metavar="LESSON", help="only this lesson's")
    parser.add_argument("--withdraw", type=int, metavar="N", help="take back the decision with this number")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    prepare_for_nbgrader()
    from blackjack_tools.course import Course
    from blackjack_tools.grading.decisions.listing import list_or_withdraw

    list_or_withdraw(Course.at(Path.cwd()), arguments.lesson, arguments.withdraw)
