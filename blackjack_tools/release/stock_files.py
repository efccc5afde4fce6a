"""Holds `nbgrader generate_assignment` to the files that `blackjack release` hands out. It would copy them all."""

from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import remove

from blackjack_helpers.errors import UserError
from blackjack_helpers.storage import replace_file
from blackjack_tools.course import Course
from blackjack_tools.release.leaks import refuse_leaks
from blackjack_tools.release.preprocessors import Processed, Resources
from blackjack_tools.release.used_files import files_used


def keep_to_the_master(notebooks: list[str], **_: str) -> None:
    """A hook that takes any other notebook, such as a copy or a student's, off nbgrader's list."""
    notebooks[:] = [path for path in notebooks if Path(path).stem == Path(path).parent.name] or notebooks


class TakeFilesBack(NbGraderPreprocessor):
    """Removes what nbgrader has copied. It comes first, so that nothing stays there if a later step fails."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        course, about = Course.of(self.config), resources["nbgrader"]
        folder, beside = (
            course.folder("release", ".", about["assignment"]),
            course.files_beside_master(about["assignment"]),
        )
        for path in sorted(folder.rglob("*"), reverse=True):
            if path.is_file() and path.suffix != ".ipynb":
                remove(str(path))
            elif path.is_dir() and not any(path.iterdir()):
                path.rmdir()
        if (stray := beside.get(f"{about['notebook']}.ipynb")) and stray.with_stem(about["assignment"]).exists():
            raise UserError(f"{stray} is not the lesson's master, so it is not handed out.")
        return nb, resources


class HandOutUsedFiles(NbGraderPreprocessor):
    """Copies the files that the finished student copy uses."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        course, lesson = Course.of(self.config), resources["nbgrader"]["assignment"]
        files = files_used(nb.cells, course.files_beside_master(lesson))
        for note in refuse_leaks(course, lesson, files):
            self.log.warning(note)
        for name, data in files.items():
            replace_file(course.folder("release", ".", lesson) / name, data)
        return nb, resources
