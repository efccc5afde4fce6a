"""blackjack grade"""

import argparse
import atexit
import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from blackjack_helpers.errors import UserError

if TYPE_CHECKING:
    from blackjack_tools.cli import Commands

OBJECTS_BETWEEN_COLLECTIONS = 100_000


def add_commands(commands: "Commands") -> None:
    parser = commands.add_parser(
        "grade",
        help="grade a class's notebooks, and write marks, feedback and a report",
        epilog="course.toml can hold the options that you would type each time. See docs/grading.md.",
    )
    add = parser.add_argument
    add("lesson", type=lesson_name, metavar="LESSON", help="for example 01_lists")
    add("submissions", nargs="?", type=Path, metavar="SUBMISSIONS", help="a zip, folder or notebook (submitted/)")
    add("--out", type=Path, metavar="DIR", help="the folder for grades.csv, feedback and the report (marks/LESSON)")
    add("--student", metavar="ID", help="whose file this is, if you give only one: any id or name")
    add(
        "--marks", type=Path, nargs="+", action="extend", default=[], metavar="CSV", help="filled copies of marking.csv"
    )
    add("--forget", action="append", default=[], metavar="ID", help="remove a submission that was graded by mistake")
    add("--force", action="store_true", help="run every notebook again, changed or not")

    add = parser.add_argument_group("the LMS's gradebook").add_argument
    add("--roster", type=Path, metavar="CSV", help="the gradebook that you exported, for which upload.csv is written")
    add("--column", metavar="TITLE", help="the roster's column for this lesson")
    add("--out-of", type=float, metavar="POINTS", help="that column's maximum")
    add("--match", action="append", default=[], metavar="STUDENT=ID", help="pair a submission with a roster's row")

    add = parser.add_argument_group("deadlines", "These are remembered. `blackjack decisions` lists them.").add_argument
    add("--due", metavar="TIME", help='for example "2026-03-01 23:59"')
    add("--timezone", metavar="ZONE", help="for example Europe/Berlin")
    add("--extensions", type=Path, metavar="CSV", help="columns: student, and due, days or hours")
    add("--attempt", metavar="RULE", help="which counts: latest (default), first or latest-on-time")
    add("--penalty", metavar="SHARE", help="10%% or 10%%/day")
    add("--handed-in", metavar="TIME", help="when a single file reached you")

    add = parser.add_argument_group("running").add_argument
    add("--jobs", type=int, metavar="N", help="how many notebooks run at once (one for each core)")
    add("--timeout", type=float, metavar="SECONDS", help="scales the limits on work and time (3)")
    add("--scheduler", metavar="ADDRESS", help="send the work to this Dask cluster")
    add("--portable", action="store_true", help="start a new Python for each notebook, as on Windows and macOS")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    if arguments.jobs is not None and arguments.jobs < 1:
        raise UserError("--jobs must be 1 or more.")
    if arguments.timeout is not None and not 0.5 <= arguments.timeout <= 600:
        raise UserError("--timeout must be from 0.5 to 600 seconds.")

    prepare_for_nbgrader()
    from blackjack_tools.course import Course
    from blackjack_tools.grading.options import Options
    from blackjack_tools.grading.run import GradingRun
    from blackjack_tools.settings import read_settings

    flags = {name: value for name, value in vars(arguments).items() if name not in ("run", "passed_on")}
    course = Course.at(Path.cwd())
    settings = read_settings(course)
    GradingRun(course, settings, Options.of(flags, settings)).grade()


def lesson_name(typed: str) -> str:
    return Path(typed).name.removesuffix(".ipynb")  # The Tab key completes it as a path.


def prepare_for_nbgrader() -> None:
    # Most objects here are nbgrader's, and last to the end. Searching them for garbage, again at exit, takes a second.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # jsonschema does without this checker of web addresses, which takes over a second to import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
