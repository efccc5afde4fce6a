"""nbgrader's own due date and late penalties, and ours beside them. A student is never given both penalties."""

import sys
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from traitlets import TraitError

from blackjack_helpers.errors import UserError
from blackjack_tools.course import Course
from blackjack_tools.grading.gradebook.database import open_gradebook
from blackjack_tools.grading.gradebook.rows import LessonRows, Row
from blackjack_tools.grading.records import Entered
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.lms.deadlines import Lateness, StoredDeadline


def stored_deadline(course: Course, lesson: str) -> StoredDeadline:
    """The due date and extensions in the gradebook, whose times are in UTC."""
    with open_gradebook(course) as gradebook:
        found = gradebook.db.query(api.Assignment).filter(api.Assignment.name == lesson).one_or_none()
        if found is None or found.duedate is None:
            return StoredDeadline()
        due = found.duedate.replace(tzinfo=UTC)
        return StoredDeadline(
            due, {each.student_id: due + each.extension for each in found.submissions if each.extension}
        )


class Penalties:
    def __init__(self, course: Course, rows: LessonRows, entered: Entered, settled_now: Collection[str]) -> None:
        self.rows, self.entered, self.settled_now = rows, entered, settled_now
        self.rule = ConfiguredRule(course)
        self.warnings: list[str] = []

    def enter(self, scorecard: Scorecard) -> Scorecard:
        """Enters a penalty. It may be a share of marks that people have changed, so it comes last."""
        student = scorecard.student
        if scorecard.record.unreadable:
            return scorecard
        notebook = self.rows.notebooks[student]
        stored = notebook.late_submission_penalty
        is_ours = self.entered.has_penalty(student, stored)
        self.entered.penalties.pop(student, None)
        if stored and not is_ours:
            if not self._is_overruled(scorecard):
                return replace(scorecard, nbgraders_penalty=stored)
            self.warnings.append(f"{student}: nbgrader's late penalty of {stored:g} gives way to the new deadline.")
        submission, lateness = self.rows.submissions[student], scorecard.record.lateness
        points = self.rule.points_off(submission, self.rows.lesson.duedate, lateness, scorecard.earned)
        scorecard = replace(scorecard, nbgraders_penalty=points)
        notebook.late_submission_penalty = scorecard.penalty or None
        if scorecard.penalty:
            self.entered.penalties[student] = scorecard.penalty
        return scorecard

    def _is_overruled(self, scorecard: Scorecard) -> bool:
        lateness, is_settled_now = scorecard.record.lateness, scorecard.student in self.settled_now
        if lateness.late == "no":
            return is_settled_now or bool(self.rows.submissions[scorecard.student].extension)
        return is_settled_now and lateness.settled_by == "penalty" and not lateness.escapes_penalty


class ConfiguredRule:
    """What `nbgrader autograde` would take, with the plugin that nbgrader_config.py names."""

    def __init__(self, course: Course) -> None:
        self.course = course

    def points_off(self, submission: Row, due: datetime | None, lateness: Lateness, earned: float) -> float | None:
        if lateness.late != "yes" or lateness.settled_by == "penalty" or not (due and submission.timestamp):
            return None
        seconds = (submission.timestamp - due).total_seconds()
        seconds -= submission.extension.total_seconds() if submission.extension else 0
        if seconds <= 0:
            return None
        points = self._plugin.late_submission_penalty(submission.student_id, earned, seconds)
        return max(0.0, float(points)) if points else None

    @cached_property
    def _plugin(self) -> Any:
        sys.path.append(str(self.course.root))  # nbgrader finds a plugin in the course's folder.
        try:
            step = AssignLatePenalties(config=self.course.config)
            step.init_plugin()
        except TraitError as error:
            raise UserError(f"The late penalty that nbgrader's configuration names cannot be used: {error}") from None
        finally:
            sys.path.remove(str(self.course.root))
        return step.plugin_inst
