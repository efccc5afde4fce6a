"""Finds each feedback page, and the way to it from the term's page."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from blackjack_tools.course import Course
from blackjack_tools.grading.out_folder import feedback_path, lesson_of
from blackjack_tools.grading.term.lessons import Lesson
from blackjack_tools.settings import Settings


def feedback_links(course: Course, settings: Settings, lesson: Lesson, start: Path) -> dict[str, str]:
    """The link to each student's feedback, for those who have a page."""
    folders = [out for out in _out_folders(course, settings, lesson) if (out / "feedback").is_dir()]
    links = {}
    for student in lesson.scorecards:
        ours = (page for out in folders if lesson_of(page := feedback_path(out, student)) == lesson.name)
        nbgraders = course.folder("feedback", student, lesson.name).glob("*.html")
        if found := next(ours, None) or min(nbgraders, default=None):
            links[student] = _link(found, start)
    return links


def _out_folders(course: Course, settings: Settings, lesson: Lesson) -> Iterator[Path]:
    """Where feedback may be. Format 1 kept no --out, and a folder may have moved, so those nearby follow."""
    if lesson.out:
        yield course.root / lesson.out
    yield settings.out(lesson.name)
    reports = [path for pattern in ("", "*/", "*/*/") for path in course.root.glob(f"{pattern}report.html")]
    yield from (path.parent for path in sorted(reports, key=os.path.getmtime, reverse=True))


def _link(page: Path, start: Path) -> str:
    try:
        return quote(Path(os.path.relpath(page.resolve(), start.resolve())).as_posix())
    except ValueError:  # No relative path leads to another of Windows's drives.
        return page.resolve().as_uri()
