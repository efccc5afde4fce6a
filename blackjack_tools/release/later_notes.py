"""Keeps the hints, cases and rules of lessons that are not out yet from a kit or a site."""

import pkgutil
import re
from collections.abc import Collection, Iterable
from importlib import import_module
from pathlib import Path

from blackjack_helpers.checks import lessons, shared_rules
from blackjack_helpers.checks.lesson import EXERCISES, Lesson
from blackjack_tools.marking.source import libraries_of, python_in
from blackjack_tools.packages import Files, package_files
from blackjack_tools.release.handout import Handout

ASKED_FOR = re.compile(r"""\b(?:check|hint|predict)\(\s*['"]?(\w+)""")


def code_for(handout: Handout, tools: Iterable[str]) -> Files:
    """The helpers and these tools. Notes that are held back go after all if something that goes imports them."""
    files = package_files(tools)
    if not handout.later:
        return files
    sources = [source for each in handout.lessons.values() for source in each.code]
    sources += [source for each in handout.lessons.values() for source in python_in(each.files.items())]
    asked_for = set(ASKED_FOR.findall("\n".join(sources)))
    held = [name for name in _modules_of(lessons.__name__) if _is_only_for(handout.later, name, asked_for)]
    held += _modules_of(shared_rules.__name__)
    while True:
        going = {path: data for path, data in files.items() if not any(_is_in(module, path) for module in held)}
        imports = libraries_of(text for text in (*sources, *python_in(going.items())) if ".checks." in text)
        needed = [module for module in held if any(_is_in(module, _path_of(name)) for name in imports)]
        if not needed:
            return going
        held = [module for module in held if module not in needed]


def _is_only_for(later: Collection[str], module: str, asked_for: set[str]) -> bool:
    its_lessons = {value.name for value in vars(import_module(module)).values() if isinstance(value, Lesson)}
    names = {name for name, exercise in EXERCISES.data.items() if exercise.lesson in its_lessons}
    for lesson in its_lessons & lessons.CONTENTS.keys():
        names.update(lessons.CONTENTS[lesson].predictions.split())
    return bool(its_lessons) and its_lessons <= {*later} and names.isdisjoint(asked_for)


def _modules_of(package: str) -> list[str]:
    return [module.name for module in pkgutil.iter_modules(import_module(package).__path__, f"{package}.")]


def _path_of(module: str) -> Path:
    return Path(*re.split("[.:]", module))


def _is_in(module: str, path: Path) -> bool:
    return path.with_suffix("").is_relative_to(_path_of(module))
