"""Gives each submission the id that its student already has, so that nobody becomes two students."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from blackjack_helpers.errors import UserError
from blackjack_tools.lms.intake import Submission
from blackjack_tools.lms.people import Person
from blackjack_tools.lms.register import Register


def identified(submissions: Sequence[Submission], register: Register, student: str | None) -> list[Submission]:
    """Gives each submission its student. `student` is what the instructor called the owner of a single file."""
    if student:
        return [replace(each, person=_named(register, student, each.person)) for each in submissions]
    # Many systems' file names ignore case, so `Ada` comes again as `ada`.
    by_case = {known_id.casefold(): person for known_id, person in register.people.items()}
    known = [
        register.people.get(person.student) or by_case.get(person.student.casefold()) or register.same_as(person)
        for person in (submission.person for submission in submissions)
    ]
    # Where one download has two files of one person's, nothing says which counts. They stay apart, and are listed.
    uses = Counter(person.student for person in known if person)
    result = []
    for submission, old in zip(submissions, known, strict=True):
        if old and (uses[old.student] == 1 or old.student == submission.person.student):
            submission = replace(submission, person=_joined(old, submission.person))
        result.append(submission)
    return result


def _named(register: Register, student: str, in_file_name: Person) -> Person:
    try:
        known = register.find(student)
    except UserError as doubt:
        raise UserError(f"--student: {doubt}") from None
    if known and (known.lms, known.lms_id) == (in_file_name.lms, in_file_name.lms_id):
        return replace(known, feedback_name=in_file_name.feedback_name or known.feedback_name)
    return known or in_file_name


def _joined(old: Person, new: Person) -> Person:
    return old if old.lms and not new.lms else replace(new, student=old.student)
