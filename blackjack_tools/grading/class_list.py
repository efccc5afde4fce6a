"""Adds this run's submissions to the class that earlier runs left, with one record for each person."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_tools.grading.options import Options
from blackjack_tools.grading.records import Store, StudentRecord
from blackjack_tools.grading.timekeeping import Timekeeper, arrival_in, with_worksheet
from blackjack_tools.lms import Deadline, Register, Roll, Submission, Unreadable, read_submissions
from blackjack_tools.lms.deadlines import Arrival, StoredDeadline
from blackjack_tools.lms.files import File
from blackjack_tools.lms.identify import identified
from blackjack_tools.lms.intake import read_collected
from blackjack_tools.lms.owners import is_named_for
from blackjack_tools.lms.times import in_zone, parse_time, parse_zone
from blackjack_tools.lms.worksheet import Status
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.mend.repair import answers_begun

DEADLINE_FLAGS = ("due", "penalty", "extensions")
ONE_FILE_ONLY = "--handed-in gives the time of one student's file. Name that file as SUBMISSIONS."


class ClassList:
    """A record for each student who has handed in, and what the instructor should hear about the changes."""

    def __init__(
        self,
        earlier: Mapping[str, StudentRecord],
        roll: Roll,
        stored: StoredDeadline,
        assignment: Assignment,
        store: Store,
        options: Options,
    ) -> None:
        self.roll, self.stored, self.assignment, self.store, self.options = roll, stored, assignment, store, options
        self.records = dict(earlier)
        self.warnings: list[str] = []
        self.settled_now: set[str] = set()
        """The students whom this run's deadline options reached."""
        self.exceptions = set(store.last_run().exceptions)
        self.forgotten: list[str] = []
        self.deadlines = store.last_run().deadlines

    def register(self, submissions: Sequence[Submission] = ()) -> Register:
        known = [record.person for record in self.records.values()]
        return Register(known + [submission.person for submission in submissions], self.roll)

    def last_deadline(self) -> datetime | None:
        """The last time until which anyone may hand in, by any run's options, nbgrader or Moodle."""
        given = map(datetime.fromisoformat, self.deadlines.values())
        return max(filter(None, [*given, self.stored.due, *self.stored.extensions.values()]), default=None)

    def apply_deadline(self) -> None:
        """Holds the deadline against the remembered files, when nothing new is handed in."""
        if self.options.handed_in:
            raise UserError(ONE_FILE_ONLY)
        register = self.register()
        self._read_worksheet(_statuses(register))
        arrivals = [record.arrival for record in self.records.values() if record.digest]
        self._settle(self._timekeeper(register, arrivals, is_one_file=False), set(self.records), is_named=True)

    def add_submissions(self, source: Path) -> None:
        submissions = self._read_submissions(source)
        came_from = [submission.person.lms for submission in submissions]
        is_one_file = source.is_file() and source.suffix.lower() != ".zip"
        is_named = bool(is_one_file or self.options.student or self.options.handed_in)  # and so no download
        submissions = identified(submissions, self.register(), self.options.student)
        register = self.register(submissions)
        statuses = _statuses(register)
        arrivals = [
            _last_arrival(submission, statuses.get(submission.person.student) if lms == "Moodle" else None)
            for submission, lms in zip(submissions, came_from, strict=True)
            if submission.attempts
        ]
        timekeeper = self._timekeeper(register, arrivals, is_named)

        earlier, reached = dict(self.records), set(timekeeper.deadline.in_extensions_file)
        for submission, lms in zip(submissions, came_from, strict=True):
            new = self._record_of(submission, timekeeper.deadline)
            new.came_from, new.came_alone = lms, len(submissions) == 1
            if new.came_alone and not (self.options.student or lms or source.is_dir()):
                new.named_by = str(source.resolve())
            old = earlier.get(new.student)
            self.records[new.student] = self._handed_in_again(old, new, is_named) if old else new
            if self.records[new.student] is not old:
                reached.add(new.student)
        self._read_worksheet(statuses)
        self._settle(timekeeper, reached & {submission.person.student for submission in submissions}, is_named)
        if is_named and self.options.is_typed(*DEADLINE_FLAGS):
            self.exceptions |= self.settled_now
        self._tell_of_new_files(earlier)

    def forget(self, students: Sequence[str]) -> None:
        self.forgotten = list(students)
        for student in students:
            self.roll.pairs.pop(student, None)
        self.records = {student: self.records[student] for student in sorted(self.records.keys() - students)}

    def _read_submissions(self, source: Path) -> list[Submission]:
        options, course, lesson = self.options, self.store.course, self.assignment.name
        work_in = partial(answers_begun, self.assignment)
        if source.resolve() == course.submitted and not course.has_usual_structure:
            submissions = read_collected(course.collected(lesson), source, lesson, work_in)
        else:
            submissions = read_submissions(source, lesson, work_in, options.student)
        if not options.handed_in:
            return submissions
        if len(submissions) != 1:
            raise UserError(ONE_FILE_ONLY)
        time = parse_time(options.handed_in, parse_zone(options.timezone) if options.timezone else None)
        attempts = tuple(replace(attempt, time=time) for attempt in submissions[0].attempts)
        return [replace(submissions[0], attempts=attempts)]

    def _read_worksheet(self, statuses: Mapping[str, Status]) -> None:
        self.records = {student: with_worksheet(each, statuses.get(student)) for student, each in self.records.items()}

    def _timekeeper(self, register: Register, arrivals: Sequence[Arrival], is_one_file: bool) -> Timekeeper:
        kept = () if is_one_file or self.options.is_typed(*DEADLINE_FLAGS) else self.exceptions
        return Timekeeper(self.options, register, arrivals, self.stored, kept)

    def _settle(self, timekeeper: Timekeeper, reached: set[str], is_named: bool) -> None:
        for student, record in self.records.items():
            self.records[student] = timekeeper.settled(record, student in reached, is_named)
        timekeeper.compare_with_moodle(self.records)
        self._note_deadlines(timekeeper.deadline, reached)
        self.warnings += timekeeper.warnings
        self.settled_now = timekeeper.settled_now
        self.exceptions -= self.settled_now

    def _note_deadlines(self, deadline: Deadline, reached: set[str]) -> None:
        """Remembers each by where it came from, so that only a correction of that source replaces it."""
        is_for_one = len(reached) == 1 and len(self.records) > 1
        in_moodle = [until for entry in self.roll.entries.values() if (until := entry.status.extension)]
        given = {
            f"due for {min(reached)}" if is_for_one else "due": deadline.due,
            f"in {self.options.extensions and self.options.extensions.name}": deadline.last_in_extensions_file,
            "in Moodle": in_zone(max(in_moodle), deadline.zone) if in_moodle else None,
        }
        self.deadlines |= {source: time.isoformat() for source, time in given.items() if time}

    def _record_of(self, submission: Submission, deadline: Deadline) -> StudentRecord:
        record = StudentRecord(submission.person, problem=submission.problem, notes=list(submission.notes))
        if not submission.attempts:
            return record
        attempt, lesson = deadline.counted_attempt(submission), self.assignment.name
        record = record.arriving(Arrival.of(attempt))
        if len(attempts := submission.attempts) > 1:
            record.which_attempt = f"attempt {attempts.index(attempt) + 1} of {len(attempts)} counts"
        record.is_timed_by_hand = bool(self.options.handed_in)
        record.file = attempt.file.name
        record.is_renamed = attempt.file.parts[-2:-1] == (lesson,) and not is_named_for(lesson, attempt.file)
        try:
            record.digest = self.store.keep(attempt.file.read())
        except Unreadable as problem:
            record.problem = str(problem)
        return record

    def _handed_in_again(self, old: StudentRecord, new: StudentRecord, is_named: bool) -> StudentRecord:
        """The record that counts when a student who is already known comes again."""
        if new.digest == old.digest:
            return _same_file(old, new)
        is_download = not is_named and (new.came_from or not new.came_alone)
        if is_download and _is_older(new, old):
            self._warn(old, f"kept {old.file}, which you graded on its own, and not the download's older work.")
            return old
        self._refuse_a_namesake(old, new)
        if new.came_alone:
            new.replaces = [*old.replaces, old.digest]
            self._warn(old, f"{new.file} REPLACES this student's earlier work, {old.file or old.problem}.")
        return new

    def _refuse_a_namesake(self, old: StudentRecord, new: StudentRecord) -> None:
        """Refuses a second file that only its name identifies. Two students may each send homework.ipynb."""
        lesson = self.assignment.name
        is_anyones = is_named_for(lesson, File((new.file,), Path())) and old.student.startswith(lesson)
        if new.named_by and old.named_by and (is_anyones or new.named_by != old.named_by):
            raise UserError(
                f"Another file was already graded as {old.student!r} ({old.named_by}), and only its name says whose "
                f'this one is. Add --student ID. If it is the same student\'s, that is --student "{old.student}".'
            )

    def _tell_of_new_files(self, earlier: Mapping[str, StudentRecord]) -> None:
        changed = [(old, new) for old in earlier.values() if (new := self.records[old.student]).digest != old.digest]
        for old, new in changed:
            if old.lateness.penalty and new.digest and new.student not in self.settled_now:
                self._warn(
                    old, f"the earlier file's penalty of {old.lateness.penalty:.0%} is not taken from the new one."
                )
            if new.digest and old.lateness.late and not (new.lateness.late or new.lateness.settled_by):
                new.lateness.late = "unknown"
                self._warn(old, "the file is new and no --due was given, so it is not known whether it is late.")
        if renewed := [new.student for _, new in changed if not new.came_alone]:
            self.warnings.append(f"A new file takes the place of an earlier one for: {', '.join(renewed)}.")

    def _warn(self, record: StudentRecord, words: str) -> None:
        self.warnings.append(f"{record.student}: {words}")


def _statuses(register: Register) -> dict[str, Status]:
    return {student: entry.status for student, entry in register.matching.rows.items()}


def _last_arrival(submission: Submission, status: Status | None) -> Arrival:
    last = submission.attempts[-1]
    return arrival_in(status) if status and status.has_work and not last.time else Arrival.of(last)


def _is_older(downloaded: StudentRecord, own: StudentRecord) -> bool:
    """Whether a download's file came before one that the instructor has graded on its own, or is no use beside it."""
    if downloaded.digest in own.replaces:
        return True
    if not own.came_alone or own.came_from or not own.digest:
        return False
    then, since = downloaded.arrival.time, own.arrival.time
    if then and since and own.is_timed_by_hand:
        return in_zone(then, since.tzinfo) < since
    return not downloaded.digest or (downloaded.marked_late is False and own.lateness.late == "yes")


def _same_file(old: StudentRecord, new: StudentRecord) -> StudentRecord:
    """What is known of the file stays, unless this run knows better."""
    new.grading, new.replaces, new.is_draft = old.grading, old.replaces, old.is_draft
    new.came_from = new.came_from or old.came_from
    if not old.named_by:
        new.named_by = ""
    has_no_time = not new.time and new.marked_late is None
    if not new.is_timed_by_hand and (has_no_time or old.is_timed_by_hand):
        new = new.arriving(old.arrival)
        new.is_timed_by_hand = old.is_timed_by_hand or bool(old.time and not old.came_from)
    new.lateness = replace(old.lateness)
    return new
