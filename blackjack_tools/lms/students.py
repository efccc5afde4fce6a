"""Finds each person across the lessons, whatever a download called them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from blackjack_tools.lms.exports import Entry
from blackjack_tools.lms.lookup import Lookup, id_key
from blackjack_tools.lms.people import Person
from blackjack_tools.lms.register import Register
from blackjack_tools.lms.roll import Roll

WITH_LASTING_IDS = ("Canvas", "Blackboard")  # Moodle and Brightspace number each assignment's hand-ins anew.


@dataclass(frozen=True)
class Attendance:
    """Who handed one lesson in, and who was on its roster."""

    name: str
    people: Mapping[str, Person]
    roll: Roll
    excused: set[str]


@dataclass(frozen=True)
class Enrolled:
    """A student in nbgrader's own class list."""

    name: str = ""
    email: str = ""


@dataclass(eq=False)
class Student:
    id: str = ""
    name: str = ""
    works: dict[str, Person] = field(default_factory=dict)
    """Who they were in each lesson that they handed in."""
    excused_from: set[str] = field(default_factory=set)
    has_left: bool = False
    accounts: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Clues:
    """What one roster's row, or one submission, says of who it is."""

    label: str
    accounts: Mapping[str, str]
    """By kind. A person has one of each."""
    ids: Sequence[str]
    names: Sequence[str]

    @property
    def keys(self) -> list[tuple[str, str]]:
        return [*self.accounts.items(), ("label", id_key(self.label))]


class Students:
    """The term's students. Rosters come first, as they say most. Then each submission finds or makes its own."""

    def __init__(self, lessons: Sequence[Attendance], enrolled: Mapping[str, Enrolled], roster: Roll) -> None:
        self.all: list[Student] = []
        self.doubts: list[str] = []
        self._by_key: dict[tuple[str, str], list[Student]] = defaultdict(list)
        self._lookup = Lookup[Student]()
        self._enrolled = enrolled
        self._people = {id: person for lesson in lessons for id, person in lesson.people.items()}

        listed = [self._add_roll(lesson.roll, lesson) for lesson in lessons]
        latest = next(filter(None, reversed(listed)), [])
        current = {*latest, *self._add_roll(roster)}
        for student in self.all:
            student.has_left = student not in current
        for lesson in lessons:
            self._add_unlisted_work(lesson)
        self._add_enrolled()
        self.all = [student for student in self.all if student.works or not student.has_left]
        self._name_all()

    def _add_roll(self, roll: Roll, lesson: Attendance | None = None) -> list[Student]:
        entries, the_class = list(roll.entries.values()), Register(self._people.values(), roll)
        students = self._place([_clues_of_row(entry, roll.lms) for entry in entries], taken=())
        by_row = dict(zip(roll.entries, students, strict=True))
        for entry, student in zip(entries, students, strict=True):
            student.name = str(entry.real_name) or student.name
            student.id = student.id or the_class.newcomer(entry, _plainest_id(entry)).student
            if lesson and str(entry) in lesson.excused:
                student.excused_from.add(lesson.name)
        if lesson:
            for id, entry in Register(lesson.people.values(), roll).matching.rows.items():
                by_row[entry.row.number].works[lesson.name] = lesson.people[id]
                self._learn(by_row[entry.row.number], self._clues_of(lesson.people[id]))
        return students

    def _add_unlisted_work(self, lesson: Attendance) -> None:
        taken = [student for student in self.all if lesson.name in student.works]
        placed, matches = {student.works[lesson.name].student for student in taken}, lesson.roll.standing
        ids = sorted(lesson.people.keys() - placed, key=lambda id: (id in matches, id))
        clues = [self._clues_of(Person(matches[id]) if id in matches else lesson.people[id]) for id in ids]
        for id, student in zip(ids, self._place(clues, taken), strict=True):
            student.works[lesson.name] = lesson.people[id]
            if id in matches:
                student.id = student.id or matches[id]

    def _add_enrolled(self) -> None:
        ids = sorted(self._enrolled.keys() - self._people.keys())
        for id, student in zip(ids, self._place([self._clues_of(Person(id)) for id in ids], taken=()), strict=True):
            student.id, student.name = student.id or id, self._enrolled[id].name or student.name

    def _clues_of(self, person: Person) -> Clues:
        email = self._enrolled.get(person.student, Enrolled()).email
        name = person.name or person.student
        names = [] if any(map(str.isdigit, name)) else [name]  # team_1_2 is not team_2_1
        return Clues(person.student, _accounts(person.lms, person.lms_id, email), [person.student], names)

    def _place(self, batch: Sequence[Clues], taken: Iterable[Student]) -> list[Student]:
        """A different student for each. One who could be either of two, or has a rival, is taken for neither."""
        placed: dict[int, Student] = {}
        taken = set(taken)
        for at, clues in enumerate(batch):
            same = (student for key in clues.keys for student in self._by_key.get(key, ()))
            if student := next((each for each in same if each not in taken and _may_be(each, clues)), None):
                placed[at] = student
                taken.add(student)
        alike = {at: self._alike(clues) for at, clues in enumerate(batch) if at not in placed}
        claims = Counter(student for found in alike.values() for student in found)
        for at, found in alike.items():
            if len(found) == 1 and not found & taken and claims[next(iter(found))] == 1:
                [placed[at]] = found
            else:
                placed[at] = Student()
                self.all.append(placed[at])
                if found - taken:
                    self.doubts.append(batch[at].label)
        for at, clues in enumerate(batch):
            self._learn(placed[at], clues)
        return [placed[at] for at in range(len(batch))]

    def _alike(self, clues: Clues) -> set[Student]:
        for found in (*map(self._lookup.with_id, clues.ids), *map(self._lookup.find, clues.names)):
            if possible := {student for student in found if _may_be(student, clues)}:
                return possible
        return set()

    def _learn(self, student: Student, clues: Clues) -> None:
        student.accounts |= clues.accounts
        self._lookup.add(student, clues.ids, clues.names)
        for key in clues.keys:
            self._by_key[key].append(student)

    def _name_all(self) -> None:
        """An id that some grades.csv has: the LMS's if there is one, and then the most used."""
        uses = Counter[str]()
        for student in sorted(self.all, key=lambda student: not student.works):
            people = [student.works[lesson] for lesson in sorted(student.works)]
            if people:
                ids = [person.student for person in people]
                best = max(
                    people, key=lambda each: (bool(each.lms), each.student == student.id, ids.count(each.student))
                )
                student.id = best.student
                student.name = self._enrolled.get(best.student, Enrolled()).name or student.name or best.name
            uses[student.id] += 1
            if uses[student.id] > 1:
                student.id += f" ({uses[student.id]})"
        self.all.sort(key=lambda student: student.id.casefold())


def _clues_of_row(entry: Entry, lms: str) -> Clues:
    ids = entry.ids[1:] if lms == "Moodle" else entry.ids  # The first is the participant's number.
    return Clues(str(entry), _accounts(lms, entry.lms_id, entry.email), ids, entry.names)


def _accounts(lms: str, lms_id: str, email: str) -> dict[str, str]:
    accounts = {lms: lms_id if lms in WITH_LASTING_IDS else "", "email": email}
    return {kind: id_key(account) for kind, account in accounts.items() if account}


def _may_be(student: Student, clues: Clues) -> bool:
    """The first kind of account that both have decides, so a Canvas student may change their email."""
    shared = [kind for kind in clues.accounts if kind in student.accounts]
    return not shared or clues.accounts[shared[0]] == student.accounts[shared[0]]


def _plainest_id(entry: Entry) -> str:
    """A login if the row has one."""
    ids = [id for id in entry.ids if " " not in id and not id_key(id).isdigit()]
    return [*ids, *entry.ids, entry.name][0].removeprefix("#")
