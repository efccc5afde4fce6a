"""Copies lessons into a student's folder and keeps them current. Nothing that the student wrote is ever lost."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import STAMP_FORMAT, fingerprint, read_notebook, stamp_of, write_notebook
from blackjack_helpers.storage import replace_file
from blackjack_tools.lab.contents import is_dropped
from blackjack_tools.lab.merge import merged
from blackjack_tools.lab.quoting import quoted
from blackjack_tools.lab.released import Release, is_untouched
from blackjack_tools.packages import TOOLS


def released_lessons(*near: Path) -> dict[str, Release]:
    """The lessons of the course folder that we are in or near, or else those of the package."""
    for place in (*near, Path.cwd(), TOOLS, TOOLS.parent):
        folders = sorted({path.parent for path in place.glob("notebooks/*/*.ipynb")})
        releases = {folder.name: Release(folder / f"{folder.name}.ipynb") for folder in folders}
        if any(release.found for release in releases.values()):
            return {name: release for name, release in releases.items() if release.found or release.clean_copy}
    raise UserError("No lessons were found. Install the course again, or run `blackjack release` in its folder.")


@dataclass
class Workspace:
    folder: Path
    lessons: dict[str, Release]

    @property
    def first_lesson(self) -> Path:
        return self._own(next(iter(self.lessons)))

    def prepare(self, update: bool) -> Iterator[str]:
        """Do the work, and say what the student should know."""
        for lesson, release in self.lessons.items():
            own = self._own(lesson)
            if not own.exists() and release.found and release.is_worked_in:
                yield f"You have worked in {release.path}. That work is now in {own} too, so carry on there."
            self._add_missing_files(lesson)
            try:
                is_behind = self._is_behind(lesson)
            except UserError as problem:
                yield f"{problem} It was left as it is. {self._way_to_a_fresh_copy(lesson)}"
                continue
            if self._has_work_elsewhere(lesson):
                yield (
                    f"{release.path} has changes that are not in {own}. Both were left as they are. "
                    f"To carry on in the first, run: blackjack lab {quoted(release.path.parent.parent)}"
                )
            if is_behind and not release.clean_copy:
                yield f"{lesson} cannot be updated. {_no_clean_copy(release)}"
            elif is_behind and update:
                yield self._update(lesson)
            elif is_behind:
                yield f"{lesson} has a newer release. Add --update to bring it in. Your answers are kept."

    def dropped(self) -> Iterator[str]:
        """Says which of the student's lessons the course no longer has. Their files stay."""
        notebooks = next(iter(self.lessons.values())).path.parent.parent
        for own in sorted({*self.folder.glob("*/*.ipynb"), *notebooks.glob("*/*.ipynb")}):
            lesson = own.stem
            if own.parent.name == lesson and is_dropped(lesson, notebooks):
                with suppress(UserError):
                    notebook = read_notebook(own)
                    is_theirs = own == self._own(lesson) or not is_untouched(notebook)
                    if is_theirs and stamp_of(notebook).get("lesson") == lesson:
                        yield f"{lesson} is no longer part of the course. Your work in it is kept, in {own.parent}"

    def fresh_copy(self, lesson: str) -> Path:
        if lesson not in self.lessons:
            raise UserError(f"There is no lesson {lesson!r}. The lessons are: {', '.join(self.lessons)}.")
        if not (clean := self.lessons[lesson].clean_copy):
            raise UserError(_no_clean_copy(self.lessons[lesson]))
        target = _unused(self._own(lesson), "fresh")
        replace_file(target, clean)
        return target

    def _own(self, lesson: str) -> Path:
        return self.folder / lesson / f"{lesson}.ipynb"

    def _add_missing_files(self, lesson: str) -> None:
        release, own = self.lessons[lesson], self._own(lesson)
        if not own.exists():
            replace_file(own, release.path.read_bytes() if release.found else release.clean_copy or b"")
        for name, data in release.extras().items():
            if not (own.parent / name).exists():
                replace_file(own.parent / name, data)

    def _way_to_a_fresh_copy(self, lesson: str) -> str:
        if copies := list(takewhile(Path.exists, _numbered(self._own(lesson), "fresh"))):
            return f"Work in {copies[-1].name}, which is beside it."
        return f"For a clean copy beside it, add: --fresh {lesson}"

    def _has_work_elsewhere(self, lesson: str) -> bool:
        """Whether the student wrote in notebooks/, and has not moved on to this folder since."""
        release, own = self.lessons[lesson], self._own(lesson)
        if not (release.found and release.is_worked_in):
            return False
        notebook = read_notebook(own)
        known = {*stamp_of(release.found)["cells"].values(), *(fingerprint(c["source"]) for c in notebook["cells"])}
        is_only_there = any(c["source"] and fingerprint(c["source"]) not in known for c in release.found["cells"])
        return is_only_there and (is_untouched(notebook) or release.path.stat().st_mtime > own.stat().st_mtime)

    def _is_behind(self, lesson: str) -> bool:
        own, newest = stamp_of(read_notebook(self._own(lesson))), stamp_of(self.lessons[lesson].notebook)
        if own.get("format", STAMP_FORMAT) != STAMP_FORMAT:
            raise UserError(f"{self._own(lesson)} comes from a later version of the course than the one installed.")
        return own.get("release") != newest["release"] or bool(self._changed_extras(lesson))

    def _changed_extras(self, lesson: str) -> dict[Path, bytes]:
        if self.lessons[lesson].is_worked_in:  # The files beside it may then be the student's, such as profiles.json.
            return {}
        extras = {self.folder / lesson / name: data for name, data in self.lessons[lesson].extras().items()}
        return {path: data for path, data in extras.items() if path.read_bytes() != data}

    def _update(self, lesson: str) -> str:
        own = self._own(lesson)
        notebook = merged(read_notebook(own), self.lessons[lesson].notebook)
        backup = back_up(own, self.folder)
        for extra, data in self._changed_extras(lesson).items():
            back_up(extra, self.folder)
            replace_file(extra, data)
        write_notebook(notebook, own)
        return f"Updated {lesson}, with your answers. Your earlier file is {backup}"


def back_up(path: Path, folder: Path) -> Path:
    backup = _unused(folder / "backups" / path.name, "backup")
    replace_file(backup, path.read_bytes())
    return backup


def _no_clean_copy(release: Release) -> str:
    return f"{release.path} has been worked in, and there is no clean copy. Download the course into a new folder."


def _numbered(path: Path, label: str) -> Iterator[Path]:
    return (path.with_stem(f"{path.stem}-{label}-{number}") for number in count(1))


def _unused(path: Path, label: str) -> Path:
    return next(name for name in _numbered(path, label) if not name.exists())
