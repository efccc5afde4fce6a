"""One run of `blackjack grade`. Whatever the instructor may have got wrong is refused before any notebook runs."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.pictures.values import counted
from blackjack_tools.course import Course
from blackjack_tools.grading import out_folder
from blackjack_tools.grading.autograde import autograde
from blackjack_tools.grading.class_list import ClassList
from blackjack_tools.grading.gradebook.database import students_with_work
from blackjack_tools.grading.gradebook.penalties import stored_deadline
from blackjack_tools.grading.gradebook.update import update_gradebook
from blackjack_tools.grading.marking_sheet import FilledRow, read_marking_sheets, write_marking_sheet
from blackjack_tools.grading.options import Options
from blackjack_tools.grading.records import Entered, LastRun, Store, StudentRecord
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.grading.similarity.search import find_similar
from blackjack_tools.grading.summary import Summary, headline
from blackjack_tools.grading.version import tests_version
from blackjack_tools.lms import Matching, Person, Register, Roll, Roster, read_roster
from blackjack_tools.release.master import assignment_of, master_answers


class GradingRun:
    def __init__(self, course: Course, options: Options) -> None:
        self.course, self.options = course, options
        self.assignment = assignment_of(course, options.lesson)
        self.version = tests_version(self.assignment)
        self.store = Store(course, options.lesson)
        with options.naming_the_file("roster", "column", "out_of"):
            self.roster = self._read_roster()
        self.summary = Summary()

    def grade(self) -> None:
        course, assignment, store, options = self.course, self.assignment, self.store, self.options
        with store.locked():
            earlier = store.load()
            entered = store.entered(earlier)
            class_list = self._list_the_class(earlier)
            records, register = class_list.records, class_list.register()
            filled_rows = read_marking_sheets(options.marks, assignment, register)
            self._make_out_folder()
            if options.from_file:
                print(f"From course.toml: {', '.join(name.replace('_', '-') for name in options.from_file)}.")

            store.save_entered(entered)  # In format 1, only the records as they were say which penalties are ours.
            store.save_roll(class_list.roll)
            self._save_last_run(class_list)
            self._save_changed(records, earlier)
            run_now, about_the_tests = autograde(records.values(), course, assignment, self.version, store, options)
            self.summary.warn(*about_the_tests, *class_list.warnings)
            scorecards = self._enter_in_gradebook(class_list, entered, filled_rows)
            self._forget(class_list.forgotten)
            self._write_out_folder(scorecards, register.matching, class_list.last_deadline())

        print(f"\n{headline(assignment.name, scorecards, run_now)}")
        self.summary.print()
        print(f"Open {options.out / 'report.html'}. Beside it are grades.csv, feedback/ and reteach.html.")

    def _read_roster(self) -> Roster | None:
        options = self.options
        if options.roster is None:
            if options.is_typed("column", "out_of", "match"):
                raise UserError("--column, --out-of and --match go with --roster FILE.")
            return None
        if options.roster.resolve() in [options.out.resolve() / name for name in ("upload.csv", "grades.csv")]:
            raise UserError(f"{options.roster} would be written over. Move the roster out of the output folder.")
        heading = self.assignment.release["cells"][0]["source"].partition("\n")[0].lstrip("# ")
        titles = [options.lesson, heading, heading.partition(":")[0]]
        return read_roster(options.roster, titles, options.column, options.out_of)

    def _list_the_class(self, earlier: Mapping[str, StudentRecord]) -> ClassList:
        """Lists who has handed in, with their records in order of id."""
        roll = self.store.roll()
        if self.roster:
            roll = Roll(self.roster.export.lms, self.roster.export.entries, roll.pairs)
        roll.stand_by(self.options.standing_matches)
        forgotten = self._students_to_forget(earlier, roll)  # As they were known before this run's --match.
        paired = roll.pair(self.options.match)
        overridden = roll.stand_by(self.options.standing_matches)
        source = self._find_submissions(has_records=bool(earlier or forgotten))
        stored = stored_deadline(self.course, self.assignment.name)
        class_list = ClassList(earlier, roll, stored, self.assignment, self.store, self.options)
        if source:
            class_list.add_submissions(source)
        else:
            class_list.apply_deadline()
        class_list.register().refuse_pairs_without_work(paired)
        class_list.forget(forgotten)
        self.summary.add(
            "A --match, which this lesson remembers, overrides course.toml's match for",
            [student for student in overridden if student in class_list.records],
        )
        return class_list

    def _students_to_forget(self, earlier: Mapping[str, StudentRecord], roll: Roll) -> list[str]:
        if not self.options.forget:
            return []
        people = {student: Person(student) for student in students_with_work(self.course, self.assignment.name)}
        people |= {student: record.person for student, record in earlier.items()}
        register, students = Register(people.values(), roll), []
        for typed in self.options.forget:
            person = register.find(typed)
            if person is None or person.student not in people:
                raise UserError(f"--forget: {typed} has no submission of {self.assignment.name}.")
            students.append(person.student)
        return students

    def _find_submissions(self, has_records: bool) -> Path | None:
        """Where the files are. None means that only the class of earlier runs is looked at again."""
        options = self.options
        source = options.submissions
        if source is None:
            if options.student:
                raise UserError("--student names the owner of one file. Name that file as SUBMISSIONS.")
            source = self.course.submitted
            collected = self.course.collected(options.lesson)
            if has_records and not collected:
                return None
            if not (collected or source.exists()):
                advice = "Name the download, the folder or the notebook to grade."
                raise UserError(f"There is no {source.name}/ here. {advice}")
        if options.out.resolve().is_relative_to(source.resolve()):
            with options.naming_the_file("out"):
                danger = f"{options.out} is inside {source}, and would be taken for a student's work."
                raise UserError(f"{danger} Choose another --out DIR.")
        return source

    def _make_out_folder(self) -> None:
        with self.options.naming_the_file("out"):
            try:
                self.options.out.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise UserError(f"Cannot make the folder {self.options.out}: {error.strerror}.") from None

    def _save_last_run(self, class_list: ClassList) -> None:
        out, root, roster = self.options.out.resolve(), self.course.root, self.roster
        excused = self.store.last_run().excused
        if roster:
            excused = [str(entry) for entry in roster.export.entries if roster.is_excused(entry)]
        place = out.relative_to(root) if out.is_relative_to(root) else out
        self.store.save_last_run(
            LastRun(place.as_posix(), excused, sorted(class_list.exceptions), class_list.deadlines)
        )

    def _save_changed(self, records: Mapping[str, StudentRecord], earlier: Mapping[str, StudentRecord]) -> None:
        for student, record in records.items():
            if record != earlier.get(student):
                self.store.save(record)

    def _enter_in_gradebook(
        self, class_list: ClassList, entered: Entered, filled_rows: Sequence[FilledRow]
    ) -> list[Scorecard]:
        update = update_gradebook(self.course, self.assignment, self.store, class_list, entered, filled_rows)
        self.summary.warn(*update.warnings)
        self.summary.add_class(update.scorecards, update.totals_before)
        self.summary.add(
            "In the gradebook, but never given to this command, so neither regraded nor reported", update.without_record
        )
        return update.scorecards

    def _forget(self, students: Sequence[str]) -> None:
        for student in students:
            out_folder.remove_feedback(self.options.out, student)
            self.store.forget(student)
            if (folder := self.course.folder("submitted", student, self.options.lesson)).is_dir():
                self.summary.warn(f"Move {folder} away, or Formgrader and the next run will find {student} again.")

    def _write_out_folder(
        self, scorecards: Sequence[Scorecard], matching: Matching, last_deadline: datetime | None
    ) -> None:
        out, summary = self.options.out, self.summary
        is_open = bool(last_deadline and last_deadline > datetime.now(UTC))
        packed = out_folder.write_feedback(out, scorecards, self.version, self.store, shows_hidden=not is_open)
        if is_open and any(result.is_hidden for each in scorecards for result in each.record.grading.results.values()):
            summary.warn(
                f"Work is due until {last_deadline:%Y-%m-%d %H:%M}, so the feedback shows no hidden case. "
                "To add them, run this again after that."
            )
        out_folder.write_grades(out, self.assignment, scorecards)
        warnings = write_marking_sheet(out / "marking.csv", scorecards)
        summary.warn(*warnings)
        if self.roster:
            upload = out_folder.write_upload(out, self.roster, matching, scorecards)
            summary.add_upload(matching, upload)
        elif (out / "upload.csv").exists():
            summary.warn("upload.csv is from an earlier run. To bring it up to date, add --roster FILE.")
        if any(person.lms == "Moodle" for person in packed):
            summary.warn(
                "In Moodle, upload the marks (upload.csv) before the feedback (feedback.zip). "
                "After feedback, Moodle takes the worksheet for out of date, and skips its marks."
            )
        records = [scorecard.record for scorecard in scorecards]
        master = master_answers(self.course, self.assignment.name)
        similar = find_similar(self.assignment, master, records, self.store.releases(records))
        out_folder.write_similar(out, similar)
        if similar:
            summary.warn(
                f"Alike, with no mark changed: {counted(len(similar), 'pair')}. See the report or similar.csv."
            )
        out_folder.write_report(out, self.assignment, scorecards, summary, similar)
        out_folder.write_reteach(out, self.assignment, scorecards)
