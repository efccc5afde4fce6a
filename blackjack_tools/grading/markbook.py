"""Gathers everything that a lesson's marks depend on. `grade`, `term` and `decisions` all start here."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import count

from nbgrader import api

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.grading.decisions.kept import About
from blackjack_tools.grading.gradebook import entries
from blackjack_tools.grading.gradebook.deadline import nbgraders_rules
from blackjack_tools.grading.gradebook.entries import Entries
from blackjack_tools.grading.migrations import migrate, remove_old_records
from blackjack_tools.grading.records import Gradings, LessonRecord, Store
from blackjack_tools.grading.rules import Rules, by_student
from blackjack_tools.grading.scorecard import Scorecard, scorecard_of
from blackjack_tools.grading.work import Work, work_of
from blackjack_tools.lms import Register
from blackjack_tools.lms.deadlines import Extension, read_extensions
from blackjack_tools.lms.students import Attendance
from blackjack_tools.marking.assignment import Assignment, Question
from blackjack_tools.settings import Settings


class Markbook:
    """Nothing that is changed here is stored until `save`."""

    def __init__(
        self, store: Store, lesson: str, settings: Settings, gradebook: api.Gradebook, numbers: Iterator[int]
    ) -> None:
        self.store, self.lesson, self.settings, self.gradebook = store, lesson, settings, gradebook
        stored = store.load(lesson, numbers)
        self.migrated = None if stored else migrate(store.folder / lesson, numbers)
        self.record: LessonRecord = stored or (self.migrated.record if self.migrated else LessonRecord())
        self.gradings: dict[str, Gradings] = self.migrated.gradings if self.migrated else {}
        self.nbgrader = nbgraders_rules(store.course, gradebook, lesson)
        self.overridden_matches = self.follow_matches()
        self.written: dict[str, Entries] = {}
        self.unseen: set[str] = set()
        """The students whose rows in the gradebook stock nbgrader has since made for another file."""
        if self.migrated and self.migrated.lateness:
            self.migrated.carry_flags_over(self.rules())
            self.migrated.carry_lateness_over(self.works(), self.rules())

    def follow_matches(self) -> list[str]:
        """Returns the students for whom a --match overrides course.toml."""
        return _follow_matches(self.record, self.settings.matches(self.lesson))

    def register(self) -> Register:
        return Register(self.record.people().values(), self.record.roll)

    def other_lessons(self) -> list[Attendance]:
        """Reads only who was there, so that nothing else of those lessons can stop this one."""
        found = []
        for lesson in (name for name in self.store.lessons() if name != self.lesson):
            record = self.store.load(lesson, count()) or migrate(self.store.folder / lesson, count()).record
            _follow_matches(record, self.settings.matches(lesson))
            found.append(record.attendance(lesson))
        return found

    def rules(self) -> Rules:
        values = {key: setting.value for key, setting in self.settings.of(self.lesson).items()}
        extensions = by_student(self.standing_extensions, self.register()) if self.standing_extensions else {}
        return Rules(self.record.decisions, values, extensions, self.nbgrader)

    @cached_property
    def standing_extensions(self) -> list[Extension]:
        """Those in the file that course.toml names."""
        settings = self.settings.of(self.lesson)
        file, due = settings.get("extensions"), settings.get("due")
        extensions = read_extensions(file.value) if file else []
        for each in extensions if file and file.is_course_wide and not (due and due.is_course_wide) else []:
            if "due" in each.until:  # Last week's would make its student late this week.
                advice = f"Give days or hours, or name the file under [lessons.{self.lesson}] in course.toml."
                raise UserError(f"{each.where}: one date cannot serve every lesson. {advice}")
        return extensions

    def works(self) -> list[Work]:
        people, rules = self.record.people(), self.rules()
        for student in people.keys() - self.gradings.keys():
            self.gradings[student] = self.store.gradings(self.lesson, student)
        deliveries = self.record.by_student()
        return [work_of(person, deliveries[key], self.gradings[key], rules) for key, person in people.items()]

    def scorecards(self, questions: Sequence[Question]) -> list[Scorecard]:
        rules = self.rules()
        return [scorecard_of(work, questions, rules) for work in self.works()]

    def questions_as_graded(self) -> list[Question]:
        """The gradebook has their points. Only the master says which are extra credit, and which answer each tests."""
        in_master: dict[str, Question] = {}
        for path in self.store.course.folder("source", ".", self.lesson).glob("*.ipynb"):
            prefix = "" if path.stem == self.lesson else f"{path.stem}/"
            with suppress(UserError):
                in_master |= {prefix + each.name: each for each in Assignment("", read_notebook(path)).questions}
        return [
            replace(in_master.get(name) or Question(name, 0, "", False, False), name=name, points=cell.max_score)
            for name, cell in entries.cells_of(self.gradebook, self.lesson)
            if cell.type != "SolutionCell"
        ]

    def take_entries(self) -> None:
        """Makes decisions of what people have entered in the gradebook."""
        questions = self.questions_as_graded()
        now = entries.read_entries(self.gradebook, self.lesson, questions)
        self.written = entries.read_written(self.gradebook, self.lesson)
        for work in (work for work in self.works() if work.student in now):
            student, written = work.student, self.written.get(work.student)
            if written is None or student in self.unseen:
                # Rows that stand beside unreadable work are those of an earlier file.
                written = entries.showing(work, questions) if work.grading.scores else Entries()
                written.time = now[student].time
                written.penalty = self.migrated.own_penalty(student, now[student]) if self.migrated else 0
            self.written[student] = entries.decide_from(now[student], written, student, self.record.decisions)
        if self.migrated and self.migrated.lateness:
            self.record.told_totals = {each.student: each.total for each in self.scorecards(questions)}

    def save(self) -> None:
        for student, gradings in self.gradings.items() if self.migrated else []:
            self.store.save_gradings(self.lesson, student, gradings)
        self.store.save(self.lesson, self.record)
        if self.migrated:
            remove_old_records(self.store.folder / self.lesson)
            self.migrated = None

    def save_with_entries(self) -> None:
        self.take_entries()
        self.save()
        entries.note_as_written(self.gradebook, self.lesson, self.written)
        self.gradebook.db.commit()


def _follow_matches(record: LessonRecord, in_settings: dict[str, str]) -> list[str]:
    record.roll.pair_anew((each.students[0], each.value) for each in record.decisions.standing(About.MATCH))
    return record.roll.stand_by(in_settings)
