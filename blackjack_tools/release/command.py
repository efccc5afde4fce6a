"""blackjack release"""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from blackjack_helpers.errors import UserError
from blackjack_helpers.pictures.values import counted

if TYPE_CHECKING:
    from blackjack_tools.cli import Commands

REVEALED = (
    "They get no master and no hidden case, but can read blackjack_helpers. It holds these lessons' hints, and the\n"
    'game itself, with working versions of most exercises. See "What students can read" in docs/instructors.md.'
)


def add_commands(commands: "Commands") -> None:
    parser = commands.add_parser("release", help="test the masters, and make the student copies in notebooks/")
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if notebooks/ is out of date")
    parser.add_argument("--zip", type=Path, metavar="FILE", help="also pack a student kit, without the masters")
    parser.add_argument(
        "--site", type=Path, metavar="DIR", help="also write the course as a website, to run in a browser"
    )
    parser.add_argument("--through", metavar="LESSON", help="with --zip or --site: only the lessons up to this one")
    parser.add_argument("--gradescope", type=Path, metavar="FILE", help="also pack an autograder for Gradescope")
    parser.add_argument("--lesson", metavar="NAME", help="the lesson that the Gradescope autograder is for")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from blackjack_tools.course import Course
    from blackjack_tools.packages import IN_A_SITE
    from blackjack_tools.release.handout import Handout
    from blackjack_tools.release.kit import write_kit
    from blackjack_tools.release.later_notes import code_for
    from blackjack_tools.release.student_copies import let_git_keep, stale_files, write_release
    from blackjack_tools.release.vetting import vet

    refuse_odd_options(arguments)
    course = Course.at(Path.cwd())
    lessons = course.lessons()
    for name in (arguments.through, arguments.lesson):
        if name is not None and name not in lessons:
            raise UserError(f"There is no lesson {name!r}. The lessons are: {', '.join(lessons)}.")
    graded = arguments.lesson or lessons[0]
    if arguments.gradescope and not arguments.lesson and len(lessons) > 1:
        raise UserError(f"An autograder is for one lesson. Add --lesson with one of: {', '.join(lessons)}.")
    count = lessons.index(arguments.through or lessons[-1]) + 1
    out, later = lessons[:count], lessons[count:]
    vetted = vet(course, [*out, arguments.lesson])
    for name, cause in sorted(vetted.refused.items()):
        print(f"Warning: {cause}\n{name} is not handed out yet, so {course.notebooks.name}/{name} is left as it was.")
    for note in vetted.notes:
        print(f"Note: {note}")
    files = Handout(vetted.fit).files()
    if arguments.check and (stale := stale_files(course, files, vetted.refused)):
        raise UserError(f"notebooks/ is out of date ({', '.join(map(str, stale))}). Run `blackjack release`.")
    print(f"{counted(len(vetted.fit), 'master')} passed every test, visible and hidden.")
    for path in write_release(course, files, vetted.refused):
        print("Wrote" if path in files else "Removed", course.notebooks.name / path)
    for assignment in [] if arguments.check else vetted.fit.values():
        let_git_keep(course, assignment)
    print(f"{course.notebooks.name}/ is up to date{', apart from that' if vetted.refused else ''}.")
    handout = Handout({name: vetted.fit[name] for name in out}, later)
    if arguments.zip:
        write_kit(course, handout, arguments.zip)
        print(f"Packed the student kit as {arguments.zip}")
    if arguments.site:
        from blackjack_tools.site.build import write_site

        for step in write_site(handout.files(), code_for(handout, IN_A_SITE), arguments.site, later):
            print(step, flush=True)
        print(f"Wrote the site in {arguments.site}. To try it, run `python -m http.server` in that folder.")
    if arguments.zip or arguments.site:
        print(f"Students get {', '.join(out)}.", *[f"Not out yet: {', '.join(later)}."] if later else [])
        print(REVEALED)
    if arguments.gradescope:
        from blackjack_tools.gradescope.pack import write_autograder

        assignment = vetted.fit[graded]
        write_autograder(course, assignment, arguments.gradescope)
        points = sum(each.points for each in assignment.questions if not (each.is_written or each.is_extra))
        print(f"Packed {arguments.gradescope}, which grades {graded}. It holds the hidden tests.")
        print(f"In Gradescope, set Autograder Points to {points:g}.")
        if by_hand := assignment.maximum - points:
            print(f"Enable manual grading for the other {counted(by_hand, 'point')}.")


def refuse_odd_options(arguments: argparse.Namespace) -> None:
    if arguments.lesson and not arguments.gradescope:
        raise UserError("--lesson goes with --gradescope. To hand out only the first lessons, use --through.")
    if arguments.through is not None and not (arguments.zip or arguments.site):
        raise UserError("--through goes with --zip FILE or --site DIR. notebooks/ always holds every lesson.")
    if arguments.site and not find_spec("jupyterlite_pyodide_kernel"):
        raise UserError(
            "--site needs JupyterLite. Run this as `python start.py release --site DIR`, which installs it, or run "
            '`pip install -e ".[site]"` first.'
        )
