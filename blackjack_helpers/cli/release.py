"""blackjack release"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from blackjack_helpers.errors import UserError

if TYPE_CHECKING:
    from blackjack_helpers.cli import Commands


def add_commands(commands: "Commands") -> None:
    parser = commands.add_parser("release", help="make the student copies in notebooks/ from the masters")
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if notebooks/ is out of date")
    parser.add_argument("--zip", type=Path, metavar="FILE", help="also pack a student kit, without the solutions")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from blackjack_helpers.instructor import release
    from blackjack_helpers.instructor.course import Course

    course = Course.at(Path.cwd())
    files = release.released_files(course)
    if arguments.check and (stale := release.stale_files(course, files)):
        raise UserError(f"notebooks/ is out of date ({', '.join(map(str, stale))}). Run `blackjack release`.")
    for path in release.write_release(course, files):
        print("Wrote" if path in files else "Removed", course.notebooks.name / path)
    print(f"{course.notebooks.name}/ is up to date.")
    if arguments.zip:
        release.write_kit(course, files, arguments.zip)
        print(f"Packed the student kit as {arguments.zip}")
