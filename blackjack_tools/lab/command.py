"""blackjack lab"""

import argparse
import re
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blackjack_tools.cli import Commands

JUPYTER_OPTION_WITH_VALUE = re.compile(r"--(\w+\.\w+|port|port-retries|ip|browser|config|log-level|certfile|keyfile)")


def add_commands(commands: "Commands") -> None:
    parser = commands.add_parser(
        "lab",
        help="open the course in JupyterLab",
        usage="blackjack lab [DIR] [--update] [--fresh LESSON] [--no-open] [--course] [JupyterLab's options]",
        description="Copy the lessons that DIR (default my-work) lacks into it, and open them. Your work is kept.",
        allow_abbrev=False,
    )
    parser.add_argument("--update", action="store_true", help="bring in corrected lessons, with your answers")
    parser.add_argument("--fresh", metavar="LESSON", help="put a clean copy of a lesson beside yours")
    parser.add_argument("--no-open", action="store_true", help="prepare the folder, and do not start JupyterLab")
    parser.add_argument("--course", action="store_true", help="for instructors: open this folder, with Formgrader")
    parser.set_defaults(run=run, passed_on=[])


def run(arguments: argparse.Namespace) -> int:
    from blackjack_tools.lab.folder import Workspace, released_lessons
    from blackjack_tools.lab.launch import open_jupyterlab

    if arguments.course:
        return open_jupyterlab(Path.cwd(), None, arguments.passed_on, for_instructor=True)
    folder, options = split_off_folder(arguments.passed_on)
    workspace = Workspace(folder, {name: each for name, each in released_lessons().items() if not each.is_dropped})
    fresh = workspace.fresh_copy(arguments.fresh) if arguments.fresh else None
    if fresh:
        print(f"Made a clean copy: {fresh}")
    for news in chain(workspace.prepare(arguments.update), workspace.dropped()):
        print(news)
    print(f"Your work is in {folder.resolve()}", flush=True)
    return 0 if arguments.no_open else open_jupyterlab(folder, fresh or workspace.first_lesson, options)


def split_off_folder(words: list[str]) -> tuple[Path, list[str]]:
    """Takes DIR out of JupyterLab's options. argparse would take the 8888 of `--port 8888` for it."""
    for index, word in enumerate(words):
        if not word.startswith("-") and not (index and JUPYTER_OPTION_WITH_VALUE.fullmatch(words[index - 1])):
            return Path(word).expanduser(), words[:index] + words[index + 1 :]
    return Path("my-work"), words
