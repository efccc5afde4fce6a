"""Adds what one run brings to a lesson's record: its roster, its files and its flags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_tools.grading import new_work
from blackjack_tools.grading.decisions import from_flags
from blackjack_tools.grading.decisions.kept import About
from blackjack_tools.grading.formgrader import is_our_copy
from blackjack_tools.grading.gradebook.database import students_with_work
from blackjack_tools.grading.late_warnings import check_deadlines
from blackjack_tools.grading.markbook import Markbook
from blackjack_tools.grading.options import Options
from blackjack_tools.grading.records import Delivery
from blackjack_tools.grading.summary import Summary
from blackjack_tools.grading.work import Work
from blackjack_tools.lms import Person, Register, Roll, Roster
from blackjack_tools.marking.assignment import Assignment


@dataclass
class TakeIn:
    book: Markbook
    assignment: Assignment
    options: Options
    summary: Summary

    def all_of(self, roster: Roster | None, out: Path) -> list[str]:
        """Returns the students who are forgotten."""
        book, options, record, summary = self.book, self.options, self.book.record, self.summary
        if roster:
            record.roll = Roll(roster.export.lms, roster.export.entries)
            record.excused = [str(entry) for entry in roster.export.entries if roster.is_excused(entry)]
            book.follow_matches()
        forgotten = self._students_to_forget()  # As they were known before this run's --match.
        matched = from_flags.decide_matches(book, options)
        before = {work.student: work for work in book.works()}
        deliveries = self._add_files(before, out, may_be_none=bool(record.deliveries or forgotten))
        from_flags.refuse_matches_without_work(book, matched)
        if roster:
            new_work.add_worksheet(book)
        with options.naming_the_file("due", "extensions", "attempt", "penalty"):
            record.untold += from_flags.decide_rules(book, options, deliveries if options.submissions else [])
            summary.warn(*from_flags.decide_extensions(book, options))
            self._forget(forgotten)
            works = {work.student: work for work in book.works()}
            summary.warn(*check_deadlines(book, list(works.values()), options, deliveries))
        if not options.is_for_one_student:
            self._tell_which_files_count(deliveries, before, works)
        overridden = [student for student in book.overridden_matches if student in works]
        summary.add("A --match, which this lesson remembers, overrides course.toml's match for", overridden)
        return forgotten

    def _add_files(self, before: Mapping[str, Work], out: Path, may_be_none: bool) -> list[Delivery]:
        book, options = self.book, self.options
        if not (source := options.submissions or self._collected(may_be_none)):
            return []
        if out.resolve().is_relative_to(source.resolve()):
            with options.naming_the_file("out"):
                danger = f"{out} is inside {source}, and would be taken for a student's work."
                raise UserError(f"{danger} Choose another --out DIR.")
        deliveries = new_work.read_new_work(book, self.assignment, source, options)
        if options.is_for_one_student and len(deliveries) == 1:
            counting = before.get(deliveries[0].person.student)
            book.record.untold += new_work.add_own_file(book, deliveries[0], counting, bool(options.student))
        else:
            new_work.add_download(book, deliveries)
        return deliveries

    def _collected(self, may_be_none: bool) -> Path | None:
        options, course, lesson = self.options, self.book.store.course, self.book.lesson
        if options.student or options.handed_in:
            flag = "--student names the owner" if options.student else "--handed-in gives the time"
            raise UserError(f"{flag} of one file. Name that file as SUBMISSIONS.")
        collected = course.collected(lesson)
        if may_be_none and all(is_our_copy(course, student, lesson) for student in collected):
            return None
        if not (collected or course.submitted.exists()):
            advice = "Name the download, the folder or the notebook to grade."
            raise UserError(f"There is no {course.submitted.name}/ here. {advice}")
        return course.submitted

    def _students_to_forget(self) -> list[str]:
        if not self.options.forget:
            return []
        book, students = self.book, []
        people = {student: Person(student) for student in students_with_work(book.gradebook, book.lesson)}
        register = Register((people | book.record.people()).values(), book.record.roll)
        for typed in self.options.forget:
            person = register.find(typed)
            if person is None or person.student not in register.people:
                raise UserError(f"--forget: {typed} has no submission of {book.lesson}.")
            students.append(person.student)
        return students

    def _forget(self, students: Sequence[str]) -> None:
        """Their marks and extensions stay, and count again if the work comes back."""
        record = self.book.record
        record.deliveries = [each for each in record.deliveries if each.person.student not in students]
        for student in students:
            for decision in (*record.decisions.on(student, About.FILE), *record.decisions.on(student, About.MATCH)):
                decision.is_withdrawn = True

    def _tell_which_files_count(
        self, download: Sequence[Delivery], before: Mapping[str, Work], now: Mapping[str, Work]
    ) -> None:
        known = now.keys() & before.keys()
        again = {each.person.student: each for each in download if each.person.student in known}
        if renewed := [student for student in again if now[student].file.digest != before[student].file.digest]:
            self.book.record.untold.append(f"A new file takes the place of an earlier one for: {', '.join(renewed)}.")
        for student, delivery in again.items():
            if now[student].file.digest not in ["", *(each.digest for each in delivery.attempts)]:
                self.summary.warn(f"{student}: kept {now[student].file.name}, and not the download's older work.")
