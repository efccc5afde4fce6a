"""Opens, creates and backs up the gradebook's database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from alembic.script import ScriptDirectory
from nbgrader import api, dbutil
from sqlalchemy import create_engine, inspect, make_url, text
from sqlalchemy.exc import SQLAlchemyError

from blackjack_helpers.errors import UserError
from blackjack_tools.course import Course


@contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    try:
        _create_if_new(course.directory.db_url)
        with api.Gradebook(course.directory.db_url, course.directory.course_id) as gradebook:
            yield gradebook
    except (SQLAlchemyError, api.InvalidEntry) as error:
        cause = getattr(error, "orig", error)
        raise UserError(f"The gradebook {course.directory.db_url} cannot be used: {cause}.") from None


def has_gradebook(course: Course) -> bool:
    url = make_url(course.directory.db_url)
    return url.get_backend_name() != "sqlite" or Path(url.database or "").is_file()


def students_with_work(gradebook: api.Gradebook, lesson: str) -> list[str]:
    found = gradebook.db.query(api.SubmittedAssignment.student_id).join(api.Assignment)
    return [student for (student,) in found.filter(api.Assignment.name == lesson)]


def _create_if_new(url: str) -> None:
    """Makes the gradebook's tables. nbgrader would start `alembic`, which is slow and may not be on PATH."""
    engine = create_engine(url)
    with engine.begin() as connection:
        if not inspect(connection).get_table_names():
            head = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
            connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"))
            connection.execute(text("INSERT INTO alembic_version (version_num) VALUES (:head)"), {"head": head})
    engine.dispose()


def back_up(gradebook: api.Gradebook) -> Path:
    url = gradebook.engine.url
    if url.get_backend_name() != "sqlite":
        raise UserError("This change would remove rows from a gradebook that is not SQLite, so it has no backup.")
    path = Path(url.database)
    backup = path.with_stem(f"{path.stem}-{datetime.now():%Y%m%d-%H%M%S-%f}")
    with closing(sqlite3.connect(path)) as old, closing(sqlite3.connect(backup)) as copy:
        old.backup(copy)
    return backup
