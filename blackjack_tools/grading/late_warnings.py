"""Refuses a rule that needs a due date and has none, and warns where a time is missing or in doubt."""

from collections.abc import Iterator, Sequence

from blackjack_helpers.errors import UserError
from blackjack_tools.grading.decisions.kept import THE_CLASS, About
from blackjack_tools.grading.markbook import Markbook
from blackjack_tools.grading.options import Options
from blackjack_tools.grading.records import Delivery
from blackjack_tools.grading.work import Work
from blackjack_tools.lms.times import in_zone


def check_deadlines(book: Markbook, works: Sequence[Work], options: Options, new: Sequence[Delivery]) -> Iterator[str]:
    rules, register = book.rules(), book.register()
    deadlines = {work.student: rules.deadline(work.student) for work in works if work.file.digest}
    timed = [work for work in works if work.student in deadlines and deadlines[work.student].due]
    flagged = [work.arrival.lms for work in works if work.arrival.marked_late is not None]
    if not rules.deadline(new[0].person.student if new else THE_CLASS).due:
        needs = {"penalty": not flagged, "extensions": True, "attempt": options.attempt == "latest-on-time"}
        idle = [name for name, needs_a_date in needs.items() if needs_a_date and getattr(options, name)]
        if not timed and not all(map(options.is_course_wide, idle)):
            raise UserError(
                "Extensions, a penalty and the rule latest-on-time need a deadline. Give one with --due TIME."
            )
        if not timed and idle:
            yield f"{book.lesson} has no due date, so it does without course.toml's {', '.join(idle)}."

    extended = {each.students[0]: each.source for each in book.record.decisions.standing(About.EXTENSION)}
    for student, where in (extended | {student: each.where for student, each in rules.extensions.items()}).items():
        if student not in register.people:
            yield f"{where}: {student!r} has an extension, but no submission here is under that name yet."
    if timeless := sum(work.arrival.time is None for work in timed):
        instead = f"follows the due date set in {flagged[0]}" if flagged else "is 'unknown'"
        yield f"No time comes with {timeless} of the submissions. For those, the late column {instead}."
    for work in timed:
        if (time := work.arrival.time) and not time.tzinfo and not rules.value(work.student, About.TIMEZONE):
            read_as = in_zone(time, deadlines[work.student].zone)
            yield f"The download's times have no zone, and are read as {read_as:%Z}. --timezone changes that."
            break
    if doubtful := [
        work.student
        for work in timed
        if work.arrival.lms == "Moodle" and not deadlines[work.student].extension
        if work.arrival.marked_late not in (None, work.lateness.late == "yes")
    ]:
        yield f"Moodle's Status disagrees with the due date, which counts. Check --timezone: {', '.join(doubtful)}."
