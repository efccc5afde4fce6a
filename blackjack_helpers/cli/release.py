"""blackjack release"""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from blackjack_helpers.errors import UserError

if TYPE_CHECKING:
    from blackjack_helpers.cli import Commands


def add_commands(commands: "Commands") -> None:
    parser = commands.add_parser("release", help="make the student copies in notebooks/ from the masters")
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if notebooks/ is out of date")
    parser.add_argument("--zip", type=Path, metavar="FILE", help="also pack a student kit, without the solutions")
    parser.add_argument(
        "--site", type=Path, metavar="DIR", help="also write the course as a website, to run in a browser"
    )
    parser.add_argument("--gradescope", type=Path, metavar="FILE", help="also pack an autograder for Gradescope")
    parser.add_argument("--lesson", metavar="NAME", help="the one lesson that the Gradescope autograder accepts")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from blackjack_helpers.instructor import release
    from blackjack_helpers.instructor.course import Course

    if arguments.lesson and not arguments.gradescope:
        raise UserError("--lesson goes with --gradescope. A release always covers every lesson.")
    if arguments.site and not find_spec("jupyterlite_pyodide_kernel"):
        raise UserError(
            "--site needs JupyterLite. Run this as `python start.py release --site DIR`, which installs it, or run "
            '`pip install -e ".[site]"` first.'
        )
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
    if arguments.site:
        from blackjack_helpers.instructor.site.build import write_site

        for step in write_site(files, arguments.site):
            print(step, flush=True)
        print(f"Wrote the site in {arguments.site}. To try it, run `python -m http.server` in that folder.")
    if arguments.gradescope:
        from blackjack_helpers.instructor.gradescope import write_autograder

        write_autograder(course, [arguments.lesson] if arguments.lesson else course.lessons(), arguments.gradescope)
        accepts = arguments.lesson or "any lesson (to accept only one, add --lesson NAME)"
        print(f"Packed {arguments.gradescope}, which grades {accepts}. It holds the hidden tests.")
