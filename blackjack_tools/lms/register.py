"""Who is who. Whatever names a student, be it a download, an option or a CSV, is resolved here."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from blackjack_helpers.errors import UserError
from blackjack_tools.lms.exports import Entry
from blackjack_tools.lms.lookup import Lookup, id_key, is_rounded, spellings
from blackjack_tools.lms.people import Person, student_id
from blackjack_tools.lms.roll import Roll, shares_a_name


@dataclass(frozen=True)
class Matching:
    """Each student's row, why the other students have none, and the rows that no student has."""

    rows: dict[str, Entry]
    unmatched: dict[str, str]
    missing: list[Entry]


class Register:
    """The people who have handed in, each joined to their row of the roll."""

    def __init__(self, people: Iterable[Person], roll: Roll | None = None) -> None:
        self.people = {person.student: person for person in people}
        self.roll = roll or Roll()
        self._paired = {row: student for student in self.people if (row := self.roll.paired_row(student)) is not None}
        self._rows = {student: self._free_rows(person) for student, person in self.people.items()}
        self._owners: dict[int, list[str]] = defaultdict(list)
        for student, rows in self._rows.items():
            if len(rows) == 1:
                self._owners[min(rows)].append(student)

    def _free_rows(self, person: Person) -> set[int]:
        rows = self.roll.rows_of(person)
        return rows if self.roll.paired_row(person.student) is not None else rows - self._paired.keys()

    @cached_property
    def matching(self) -> Matching:
        rows, unmatched = {}, {}
        for student, found in self._rows.items():
            if len(found) == 1 and self._owners[min(found)] == [student]:
                rows[student] = self.roll.entries[min(found)]
            else:
                unmatched[student] = self._why_unmatched(student)
        claimed = {number for found in self._rows.values() for number in found}
        return Matching(rows, unmatched, [entry for n, entry in self.roll.entries.items() if n not in claimed])

    def _why_unmatched(self, student: str) -> str:
        entries, found = self.roll.entries, sorted(self._rows[student])
        if len(found) == 1:
            rivals = " and ".join(self._owners[found[0]])
            return f"{rivals} all match {entries[found[0]]}; choose one with --match STUDENT=ID"
        if found:
            cause = f"could be {' or '.join(str(entries[number]) for number in found)}"
        elif taken := self.roll.rows_of(self.people[student]):
            owner = self._paired[min(taken)]
            source = "course.toml" if owner in self.roll.standing else "--match"
            cause = f"has no row, as {source} gave {entries[min(taken)]} to {owner}"
        elif student in self.roll.standing:
            cause = f"has no row, as course.toml matches it to {self.roll.standing[student]}, who is not on the roster"
        elif self._rounded_id:
            cause = f"has no row, and a spreadsheet has rounded ids to the like of {self._rounded_id}: export it again"
        else:
            cause = "has no row"
        return f'{cause}; choose one with --match "{student}=ID"'

    @cached_property
    def _rounded_id(self) -> str:
        return next((text for entry in self.roll.entries.values() for text in entry.ids if is_rounded(text)), "")

    def find(self, text: str) -> Person | None:
        """Whom an id or a name means. One who is only on the roll is not among `people`. Refuses a doubtful text."""
        if text in self.people:
            return self.people[text]
        found = self._own_ids.with_id(text) if not id_key(text).isdigit() else set()
        found = found or self._lookup.find(text)
        if len(found) > 1:
            choices = " or ".join(sorted(who if isinstance(who, str) else str(self.roll.entries[who]) for who in found))
            raise UserError(f"{text!r} could be {choices}. Write one of those ids.")
        for who in found:
            return self.people[who] if isinstance(who, str) else self.newcomer(self.roll.entries[who], text)
        return None

    @cached_property
    def _own_ids(self) -> Lookup[str | int]:
        lookup = Lookup[str | int]()
        for student in self.people:
            lookup.add(student, [student])
        return lookup

    @cached_property
    def _lookup(self) -> Lookup[str | int]:
        """Finds students by id, and the rows that have no student by number."""
        lookup = Lookup[str | int]()
        for student, person in self.people.items():
            is_a_name = not any(map(str.isdigit, person.name))  # team_1_2 is not team_2_1
            is_spelt_better = person.lms == "Canvas" and student in self.matching.rows
            names = [person.name] if is_a_name and not is_spelt_better else []
            lookup.add(student, [student, person.lms_id], names, person.lms_id)
        for number, entry in self.roll.entries.items():
            owners: list[str | int] = [*self._owners.get(number, [])]
            for who in owners or [number]:
                lookup.add(who, [entry.lms_id, *entry.ids], entry.names, entry.lms_id)
        return lookup

    def newcomer(self, entry: Entry, typed: str) -> Person:
        """A new person, under the id that the class's download would give them, if the roll is from that LMS."""
        lms, lms_id = self.roll.lms, id_key(entry.lms_id)
        if not lms_id:
            return Person(student_id(typed), typed)
        run_together = "".join(filter(str.isalnum, entry.name.lower()))
        label = {"Canvas": f"{run_together}_{lms_id}", "Moodle": f"{entry.name}_{lms_id}"}.get(lms, entry.lms_id)
        is_like_the_class = entry.name and any(person.lms == lms for person in self.people.values())
        student = label if is_like_the_class and not typed.endswith(f"_{lms_id}") else typed
        feedback_name = f"{label.replace('/', ' ')}_assignsubmission_file_" if lms == "Moodle" else ""
        return Person(student_id(student), entry.name or entry.ids[0], lms, lms_id, feedback_name)

    def same_as(self, person: Person) -> Person | None:
        """Who among `people` this is under another id, if the LMS or the roll says so."""
        rows = self.roll.rows_of(person)
        alike = self._owners.get(min(rows), []) if len(rows) == 1 else []
        same = {student for student in alike if not _are_two_accounts(person, self.people[student])}
        for name in (person.lms_id, person.name):
            same |= {other.student for other in self._accounts.get((person.lms, name), []) if _is_one(person, other)}
        return self.people[same.pop()] if len(same) == 1 else None

    @cached_property
    def _accounts(self) -> dict[tuple[str, str], list[Person]]:
        accounts = defaultdict(list)
        for person in self.people.values():
            for known_as in [person.lms_id] if person.lms_id else spellings(person.name)[1:]:
                accounts[person.lms, known_as].append(person)
        return accounts


def _are_two_accounts(one: Person, other: Person) -> bool:
    return bool(one.lms) and one.lms == other.lms and (one.lms_id or one.student) != (other.lms_id or other.student)


def _is_one(person: Person, other: Person) -> bool:
    return not _are_two_accounts(person, other) and (person.lms != "Moodle" or shares_a_name(other, person.name))
