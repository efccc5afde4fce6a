"""Settles who was late, from this run's options, the LMS's word and nbgrader's due date."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from blackjack_helpers.errors import UserError
from blackjack_tools.grading.options import Options
from blackjack_tools.grading.records import StudentRecord
from blackjack_tools.lms import Register, read_deadline, read_records
from blackjack_tools.lms.deadlines import Arrival, Lateness, StoredDeadline
from blackjack_tools.lms.worksheet import Status


def with_worksheet(record: StudentRecord, status: Status | None) -> StudentRecord:
    """Adds the time and draft status from Moodle's worksheet, to a file that came in Moodle's download."""
    if not status or not status.has_work or record.came_from != "Moodle":
        return record
    record = replace(record, is_draft=status.is_draft)
    return record if record.is_timed_by_hand else record.arriving(arrival_in(status))


def arrival_in(status: Status) -> Arrival:
    return Arrival(status.time, status.is_late, status.late_by, "Moodle")


class Timekeeper:
    def __init__(
        self,
        options: Options,
        register: Register,
        arrivals: Sequence[Arrival],
        stored: StoredDeadline,
        exceptions: Collection[str],
    ) -> None:
        """`exceptions` are the students who keep their lateness."""
        unused = [] if options.due or stored.due else _course_wide_rules_that_need_a_date(options, arrivals)
        options = options.without(unused)
        with options.naming_the_file("due", "extensions", "attempt", "penalty"):
            _refuse_dates_for_every_lesson(options)
            self.deadline = read_deadline(
                register.people.values(),
                arrivals,
                options.due,
                options.extensions,
                options.timezone,
                options.attempt,
                options.penalty,
                register.roll,
                stored,
            )
        self._exceptions = exceptions
        self._without_options = read_deadline([], [], timezone=options.timezone, stored=stored)
        self._settles = "penalty" if options.penalty else "deadline" if options.due or options.extensions else ""
        self.warnings = list(self.deadline.warnings)
        if unused:
            self.warnings.append(
                f"{options.lesson} has no due date, so it does without course.toml's {', '.join(unused)}."
            )
        self.settled_now: set[str] = set()

    def settled(self, record: StudentRecord, is_in_this_run: bool, is_named: bool) -> StudentRecord:
        """What options once settled stays until options reach that student again. The rest follows the facts."""
        if not record.digest:
            return replace(record, lateness=Lateness())
        if self._settles and is_in_this_run and not self._keeps_what_was_given(record, is_named):
            self.settled_now.add(record.student)
            lateness = self.deadline.lateness(record.student, record.arrival)
            return replace(record, lateness=replace(lateness, settled_by=self._settles))
        lateness = self._without_options.lateness(record.student, record.arrival)
        return record if record.lateness.settled_by or not lateness.late else replace(record, lateness=lateness)

    def _keeps_what_was_given(self, record: StudentRecord, is_named: bool) -> bool:
        is_timed = self._keeps_own_time(record, is_named)
        if not record.lateness.settled_by or not (is_timed or record.student in self._exceptions):
            return False
        if self.deadline.lateness(record.student, record.arrival).penalty != record.lateness.penalty:
            how = "--handed-in" if is_timed else "flags"
            self.warnings.append(
                f"{record.student}: kept the lateness set with {how}. To change it, grade that file on its own."
            )
        return True

    def _keeps_own_time(self, record: StudentRecord, is_named: bool) -> bool:
        """Whether you timed this file yourself, so that options for a whole download leave its penalty alone."""
        is_meant = is_named or record.student in self.deadline.in_extensions_file
        gives_way = self.deadline.due and (is_meant or record.lateness.settled_by != "penalty")
        return record.is_timed_by_hand and not gives_way

    def compare_with_moodle(self, records: Mapping[str, StudentRecord]) -> None:
        without_extension = self.settled_now - self.deadline.extensions.keys()
        doubtful = [
            student
            for student, record in records.items()
            if student in without_extension
            and record.came_from == "Moodle"
            and not record.is_timed_by_hand
            and record.marked_late not in (None, record.lateness.late == "yes")
        ]
        if doubtful:
            self.warnings.append(
                f"Moodle's Status disagrees with the due date, which counts. Check --timezone: {', '.join(doubtful)}."
            )


def _course_wide_rules_that_need_a_date(options: Options, arrivals: Sequence[Arrival]) -> list[str]:
    needs_a_date = {
        "penalty": all(arrival.marked_late is None for arrival in arrivals),
        "extensions": True,
        "attempt": options.attempt == "latest-on-time",
    }
    return [name for name, needs in needs_a_date.items() if needs and options.is_course_wide(name)]


def _refuse_dates_for_every_lesson(options: Options) -> None:
    """Refuses a course-wide extension to a date. Last week's would make its student late this week."""
    if options.extensions and options.is_course_wide("extensions") and not options.is_course_wide("due"):
        for number, row in read_records(options.extensions, ["student"]):
            if row.get("due"):
                advice = f"Give days or hours, or name the file under [lessons.{options.lesson}]."
                raise UserError(f"{options.extensions}, row {number}: one date cannot serve every lesson. {advice}")
