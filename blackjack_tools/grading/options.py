"""What the instructor asked for. command.py lists each option."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from blackjack_helpers.errors import UserError
from blackjack_tools.settings import FILE, Setting, Settings


@dataclass(frozen=True)
class Options:
    lesson: str
    submissions: Path | None
    out: Path
    student: str | None
    marks: Sequence[Path]
    forget: Sequence[str]
    force: bool

    jobs: int | None
    scheduler: str | None
    portable: bool
    timeout: float | None

    due: str | None
    timezone: str | None
    extensions: Path | None
    attempt: str | None
    penalty: str | None
    handed_in: str | None

    roster: Path | None
    column: str | None
    out_of: float | None
    match: Sequence[str]

    from_file: Mapping[str, Setting] = field(default_factory=dict)
    """The options that course.toml gave, and no flag has overridden."""

    @classmethod
    def of(cls, flags: Mapping[str, Any], settings: Settings) -> Self:
        """Joins the flags with course.toml. A flag that was not typed is None."""
        lesson = flags["lesson"]
        untyped = {name for name, value in flags.items() if value is None}
        in_file = {key.replace("-", "_"): setting for key, setting in settings.of(lesson).items()}
        from_file = {name: setting for name, setting in in_file.items() if name in untyped}
        otherwise = {name: each.value for name, each in from_file.items()} | {"out": settings.out(lesson)}
        values: dict[str, Any] = {**flags} | {name: otherwise.get(name) for name in untyped}
        return cls(**values, from_file=from_file)

    @property
    def is_for_one_student(self) -> bool:
        source = self.submissions
        return bool(
            source and (self.student or self.handed_in or (source.is_file() and source.suffix.lower() != ".zip"))
        )

    def is_typed(self, *names: str) -> bool:
        return any(getattr(self, name) not in (None, "", []) and name not in self.from_file for name in names)

    def is_course_wide(self, name: str) -> bool:
        return name in self.from_file and self.from_file[name].is_course_wide

    @contextmanager
    def naming_the_file(self, *names: str) -> Iterator[None]:
        """Makes an error say that course.toml gave one of these options, and advise keys in place of flags."""
        try:
            yield
        except UserError as problem:
            keys, message = [self.from_file[name].key for name in names if name in self.from_file], str(problem)
            if not keys:
                raise
            for key in (name.replace("_", "-") for name in names if not self.is_typed(name)):
                message = message.replace(f"--{key} ", f"{key} = ")
            raise UserError(f"{message}\nThis run takes {', '.join(keys)} from {FILE}.") from None
