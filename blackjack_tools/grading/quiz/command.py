"""blackjack quiz"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from blackjack_tools.grading.command import lesson_name, prepare_for_nbgrader

if TYPE_CHECKING:
    from blackjack_tools.cli import Commands


def add_commands(commands: "Commands") -> None:
    parser = commands.add_parser("quiz", help="write a paper quiz on each student's own code, and its key")
    add = parser.add_argument
    add("lesson", type=lesson_name, metavar="LESSON", help="one that you have graded, for example 01_lists")
    add("--out", type=Path, metavar="DIR", help="for sheets.html, key.html and key.csv (marks/LESSON/quiz-SEED)")
    add("--seed", type=int, default=1, metavar="N", help="another number gives other questions, for a resit (1)")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    prepare_for_nbgrader()
    from blackjack_tools.course import Course
    from blackjack_tools.grading.quiz.papers import write_quiz
    from blackjack_tools.settings import read_settings

    course, lesson, seed = Course.at(Path.cwd()), arguments.lesson, arguments.seed
    settings = read_settings(course)
    write_quiz(course, settings, lesson, seed, arguments.out or settings.out(lesson) / f"quiz-{seed}")
