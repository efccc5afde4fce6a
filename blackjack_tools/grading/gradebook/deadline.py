"""Reads nbgrader's own due date, extensions and rule for late work."""

import sys
from datetime import UTC
from functools import cache
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from traitlets import TraitError

from blackjack_helpers.errors import UserError
from blackjack_tools.course import Course
from blackjack_tools.grading.rules import NbgradersRules


def nbgraders_rules(course: Course, gradebook: api.Gradebook, lesson: str) -> NbgradersRules:
    found = gradebook.db.query(api.Assignment).filter(api.Assignment.name == lesson).one_or_none()
    if found is None or found.duedate is None:
        return NbgradersRules()
    due, plugin = found.duedate.replace(tzinfo=UTC), cache(lambda: _plugin(course))
    extensions = {each.student_id: due + each.extension for each in found.submissions if each.extension}
    return NbgradersRules(due, extensions, lambda *facts: plugin().late_submission_penalty(*facts))


def _plugin(course: Course) -> Any:
    sys.path.append(str(course.root))  # nbgrader finds a plugin in the course's folder.
    try:
        step = AssignLatePenalties(config=course.config)
        step.init_plugin()
    except TraitError as error:
        raise UserError(f"The late penalty that nbgrader's configuration names cannot be used: {error}") from None
    finally:
        sys.path.remove(str(course.root))
    return step.plugin_inst
