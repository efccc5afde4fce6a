"""One run of `blackjack grade`. Whatever the instructor may have got wrong is refused before any notebook runs."""

from collections.abc import Sequence
from datetime import UTC, datetime

from blackjack_helpers.errors import UserError
from blackjack_helpers.pictures.values import counted
from blackjack_tools.course import Course
from blackjack_tools.grading import formgrader, out_folder
from blackjack_tools.grading.autograde import autograde
from blackjack_tools.grading.decisions.kept import THE_CLASS
from blackjack_tools.grading.gradebook.database import open_gradebook
from blackjack_tools.grading.gradebook.update import update_gradebook
from blackjack_tools.grading.markbook import Markbook
from blackjack_tools.grading.marking_sheet import enter_rows, read_marking_sheets, write_marking_sheet
from blackjack_tools.grading.options import Options
from blackjack_tools.grading.records import Store
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.grading.similarity.search import find_similar, releases_of
from blackjack_tools.grading.summary import Summary, changed_totals, headline
from blackjack_tools.grading.take_in import TakeIn
from blackjack_tools.grading.version import tests_version
from blackjack_tools.lms import Roster, read_roster
from blackjack_tools.lms.times import in_zone
from blackjack_tools.release.master import assignment_of, master_answers
from blackjack_tools.settings import Settings


class GradingRun:
    def __init__(self, course: Course, settings: Settings, options: Options) -> None:
        self.course, self.settings, self.options, self.lesson = course, settings, options, options.lesson
        self.assignment = assignment_of(course, options.lesson)
        self.version = tests_version(self.assignment)
        self.store, self.summary = Store(course), Summary()
        self.out = out_folder.folder_for(options.out, options.lesson)
        with options.naming_the_file("roster", "column", "out_of"):
            self.roster = self._read_roster()

    def grade(self) -> None:
        assignment, options, summary = self.assignment, self.options, self.summary
        with self.store.locked(), open_gradebook(self.course) as gradebook:
            with options.naming_the_file("extensions"):
                book = Markbook(self.store, self.lesson, self.settings, gradebook, self.store.free_numbers())
                book.save_with_entries()
            record, decisions = book.record, book.record.decisions
            forgotten = TakeIn(book, assignment, options, summary).all_of(self.roster, self.out)
            rows = read_marking_sheets(options.marks, assignment, book.register(), decisions)
            self._make_out_folder(book)
            if options.from_file:
                print(f"From course.toml: {', '.join(name.replace('_', '-') for name in options.from_file)}.")
            book.save()
            gradebook.db.rollback()  # Markers may go on working in Formgrader meanwhile.

            run_now, about_the_tests = autograde(book, assignment, self.version, options)
            book.save_with_entries()
            too_old = enter_rows(rows, {work.student: work for work in book.works()}, decisions)
            book.save()
            scorecards = book.scorecards(assignment.questions)
            self._update_nbgrader(book, scorecards, forgotten)

            summary.warn(*about_the_tests, *record.untold)
            summary.add("Older than the mark in force, so not entered", too_old)
            summary.add("Marks changed", changed_totals(record.told_totals, scorecards))
            summary.add_class(scorecards)
            self._write_out_folder(book, scorecards)
            print(f"\n{headline(self.lesson, scorecards, run_now)}")
            summary.print()
            print(f"Open {self.out / 'report.html'}. Beside it are grades.csv, feedback/ and reteach.html.", flush=True)
            record.told_totals, record.untold = {each.student: each.total for each in scorecards}, []
            book.save()

    def _read_roster(self) -> Roster | None:
        options = self.options
        if options.roster is None:
            if options.is_typed("column", "out_of", "match"):
                raise UserError("--column, --out-of and --match go with --roster FILE.")
            return None
        if options.roster.resolve() in [self.out.resolve() / name for name in ("upload.csv", "grades.csv")]:
            raise UserError(f"{options.roster} would be written over. Move the roster out of the output folder.")
        heading = self.assignment.release["cells"][0]["source"].partition("\n")[0].lstrip("# ")
        titles = [options.lesson, heading, heading.partition(":")[0]]
        return read_roster(options.roster, titles, options.column, options.out_of)

    def _make_out_folder(self, book: Markbook) -> None:
        with self.options.naming_the_file("out"):
            try:
                self.out.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise UserError(f"Cannot make the folder {self.out}: {error.strerror}.") from None
        book.record.out = self.course.place_of(self.out)

    def _update_nbgrader(self, book: Markbook, scorecards: Sequence[Scorecard], forgotten: Sequence[str]) -> None:
        course, record = self.course, book.record
        with_work = {each.student for each in scorecards}
        with_marks = {each.student for each in scorecards if each.marks}
        ours = {student for student, written in book.written.items() if written.answers}
        gone = {*forgotten, *(ours - with_marks), *(record.told_totals.keys() - with_work)}
        listed = book.register().matching.rows
        record.untold += update_gradebook(book.gradebook, self.store, self.assignment, scorecards, listed, gone)
        for student in gone:
            formgrader.remove_copies(course, student, self.lesson)
            if student not in with_work:
                out_folder.remove_feedback(self.out, student)
                self.store.gradings_path(self.lesson, student).unlink(missing_ok=True)
            if student in forgotten and (folder := course.folder("submitted", student, self.lesson)).is_dir():
                record.untold.append(f"Move {folder} away, or Formgrader and the next run will find {student} again.")
        record.schemes = formgrader.update_copies(course, self.assignment, with_marks, record.schemes)
        book.save()

    def _write_out_folder(self, book: Markbook, scorecards: Sequence[Scorecard]) -> None:
        out, summary, assignment, register = self.out, self.summary, self.assignment, book.register()
        last = self._last_deadline(book)
        is_open = bool(last and last > datetime.now(UTC))
        packed = out_folder.write_feedback(out, self.course, assignment, scorecards, self.version, not is_open)
        if is_open and any(result.is_hidden for each in scorecards for result in each.work.grading.results.values()):
            summary.warn(
                f"Work is due until {last:%Y-%m-%d %H:%M}, so the feedback shows no hidden case. "
                "To add them, run this again after that."
            )
        out_folder.write_grades(out, assignment, scorecards)
        summary.warn(*write_marking_sheet(out, assignment, scorecards, register, book.record.decisions))
        if self.roster:
            upload = out_folder.write_upload(out, self.roster, register.matching, assignment, scorecards)
            summary.add_upload(register.matching, upload, scorecards, book.record.excused)
        elif (out / "upload.csv").exists():
            summary.warn("upload.csv is from an earlier run. To bring it up to date, add --roster FILE.")
        if any(person.lms == "Moodle" for person in packed):
            summary.warn(
                "In Moodle, upload the marks (upload.csv) before the feedback (feedback.zip). "
                "After feedback, Moodle takes the worksheet for out of date, and skips its marks."
            )
        works = [scorecard.work for scorecard in scorecards]
        releases = releases_of(works, self.store, self.lesson)
        similar = find_similar(assignment, master_answers(self.course, self.lesson), works, releases)
        out_folder.write_similar(out, similar)
        if similar:
            summary.warn(
                f"Alike, with no mark changed: {counted(len(similar), 'pair')}. See the report or similar.csv."
            )
        out_folder.write_report(out, assignment, scorecards, summary, similar)
        out_folder.write_reteach(out, assignment, scorecards)

    def _last_deadline(self, book: Markbook) -> datetime | None:
        rules, in_moodle = book.rules(), book.record.extended_in_moodle
        extended = in_moodle and in_zone(datetime.fromisoformat(in_moodle), rules.deadline(THE_CLASS).zone)
        return max(filter(None, [rules.last_deadline(), extended or None]), default=None)
