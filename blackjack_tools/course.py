"""A course folder: its nbgrader configuration and its masters."""

import glob
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import find_all_files
from traitlets.config.loader import Config, PyFileConfigLoader

from blackjack_helpers.errors import UserError

CONFIG = "nbgrader_config.py"
ANY = "<any>"
HOW_TO_SET_UP = """It should hold these lines, and below them only settings of your own:

from blackjack_tools.release.configuration import set_up_course
c = get_config()
set_up_course(c, __file__)"""


@dataclass
class Course:
    root: Path
    config: Config
    directory: CourseDirectory

    @classmethod
    def at(cls, root: Path) -> Self:
        if not (root / CONFIG).is_file():
            raise UserError(f"There is no {CONFIG} in {root}. Run this in the course's folder, beside solutions/.")
        try:
            config = PyFileConfigLoader(CONFIG, path=str(root)).load_config()
        except Exception as error:
            advice = f"\n{HOW_TO_SET_UP}" if isinstance(error, ImportError) and "blackjack" in str(error) else ""
            raise UserError(f"{CONFIG} has an error: {type(error).__name__}: {error}{advice}") from None
        if "is_set_up" not in config.Blackjack:
            raise UserError(f"{CONFIG} does not set the course up, so your answers are not guarded. {HOW_TO_SET_UP}")
        config.CourseDirectory.root = str(root.resolve())
        return cls(root.resolve(), config, CourseDirectory(config=config))

    @classmethod
    def of(cls, config: Config) -> Self:
        """The course that nbgrader is running in."""
        directory = CourseDirectory(config=config)
        return cls(Path(directory.root), config, directory)

    @property
    def solutions(self) -> Path:
        return self.root / str(self.directory.source_directory)

    @property
    def notebooks(self) -> Path:
        return self.root / str(self.directory.release_directory)

    @property
    def submitted(self) -> Path:
        return self.root / str(self.directory.submitted_directory)

    def folder(self, step: str, student: str, lesson: str) -> Path:
        """Where `directory_structure` puts it. The step is source, submitted, autograded or feedback."""
        return Path(self.directory.format_path(getattr(self.directory, f"{step}_directory"), student, lesson))

    def place_of(self, path: Path) -> str:
        """The path to store: from the course's folder if it lies in there, so that the course can move."""
        path = path.resolve()
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    @property
    def has_usual_structure(self) -> bool:
        return self.folder("submitted", "student", "lesson") == self.submitted / "student" / "lesson"

    def collected(self, lesson: str) -> dict[str, Path]:
        """Each student's folder of submitted work."""
        return _folders_like(self.folder("submitted", ANY, lesson))

    def lessons(self) -> list[str]:
        folders = _folders_like(self.folder("source", ".", ANY))
        names = [name for name, folder in folders.items() if any(folder.glob("*.ipynb"))]
        if not names:
            raise UserError(f"There are no masters in {self.solutions}.")
        return sorted(names)

    def master(self, lesson: str) -> Path:
        path = self.folder("source", ".", lesson) / f"{lesson}.ipynb"
        if not path.is_file():
            raise UserError(f"There is no master {path}. The lessons are: {', '.join(self.lessons())}.")
        return path

    def files_beside_master(self, lesson: str) -> dict[str, Path]:
        """Everything else in the master's folder, apart from what nbgrader ignores, by its path from there."""
        folder = self.folder("source", ".", lesson)
        paths = sorted(map(Path, find_all_files(str(folder), [*self.directory.ignore, ".gitignore"])))
        return {path.relative_to(folder).as_posix(): path for path in paths if path != folder / f"{lesson}.ipynb"}


def _folders_like(pattern: Path) -> dict[str, Path]:
    """The folders that fit the pattern, by what stands in the place of ANY."""
    name = re.compile(re.escape(str(pattern)).replace(ANY, "(.+)"), re.IGNORECASE)
    paths = glob.glob(glob.escape(str(pattern)).replace(ANY, "*"))
    return {found[1]: Path(path) for path in sorted(paths) if (found := name.fullmatch(path)) and Path(path).is_dir()}
