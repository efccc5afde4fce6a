"""The students on a roster, and which of its rows a person could be."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any, Self

from blackjack_helpers.errors import UserError
from blackjack_tools.lms.exports import Entry
from blackjack_tools.lms.lookup import Lookup, name_words, spellings
from blackjack_tools.lms.people import Name, Person
from blackjack_tools.lms.sheets import Row


class Roll:
    """The students on a roster, who are none without one. `pairs` are the teacher's own: an id for each student."""

    def __init__(self, lms: str = "", entries: Iterable[Entry] = (), pairs: Mapping[str, str] | None = None) -> None:
        self.lms = lms
        self.entries = {entry.row.number: entry for entry in entries}
        self.pairs = dict(pairs or {})
        self.standing: dict[str, str] = {}
        """The pairs in course.toml. They are not stored, so that one which leaves the file is gone."""
        self._by_lms_id, self._by_anything = Lookup[int](), Lookup[int]()
        for number, entry in self.entries.items():
            self._by_lms_id.add(number, [entry.lms_id])
            self._by_anything.add(number, [entry.lms_id, *entry.ids], entry.names, entry.lms_id)

    def as_data(self) -> dict[str, Any]:
        students = [
            {"name": e.name, "lms_id": e.lms_id, "ids": e.ids, "other_names": e.other_names} | asdict(e.real_name)
            for e in self.entries.values()
        ]
        return {"lms": self.lms, "students": students}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        entries = []
        for number, each in enumerate(data["students"]):
            row, name = Row(number, [], "", is_unclosed=False), Name(each["first"], each["last"])
            entries.append(
                Entry(row, each["name"], each["lms_id"], tuple(each["ids"]), name, tuple(each["other_names"]))
            )
        return cls(data["lms"], entries)

    def read_pair(self, text: str) -> tuple[str, str]:
        """Reads STUDENT=ID."""
        student, _, known_as = (part.strip() for part in text.partition("="))
        if not known_as:
            raise not_a_pair(text)
        if (found := len(self._rows_known_as(known_as))) != 1:
            raise UserError(f"--match {text}: {found} rows of the roster have that id, login or name.")
        return student, known_as

    def pair_anew(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Each pair takes the place of earlier ones for its student or its row."""
        self.pairs = {}
        for student, known_as in pairs:
            rows = self._rows_known_as(known_as)
            kept = {other: text for other, text in self.pairs.items() if self._rows_known_as(text) != rows}
            self.pairs = kept | {student: known_as}

    def stand_by(self, matches: Mapping[str, str]) -> list[str]:
        """Take in course.toml's pairs, apart from those that a typed pair contradicts. Returns those students."""
        typed = {student: rows for student, text in self.pairs.items() if (rows := self._rows_known_as(text))}
        self.standing, overridden = {}, []
        for student, known_as in matches.items():
            rows = self._rows_known_as(known_as)
            if typed[student] != rows if student in typed else rows in typed.values():
                overridden.append(student)
            else:
                self.standing[student] = known_as
        return overridden

    def paired_row(self, student: str) -> int | None:
        known_as = self.standing.get(student) or self.pairs.get(student)
        rows = self._rows_known_as(known_as) if known_as else set()
        return min(rows) if len(rows) == 1 else None

    def rows_of(self, person: Person) -> set[int]:
        if (paired := self.paired_row(person.student)) is not None:
            return {paired}
        if person.student in self.standing:  # Their row has gone, and a namesake's must not take its place.
            return self._rows_known_as(self.standing[person.student])
        # Within one LMS the id decides: a namesake with another id is another person.
        if person.lms == "Brightspace" and (rows := self._by_anything.with_id(person.lms_id)):
            return rows
        if person.lms_id and person.lms == self.lms != "Brightspace":
            rows = self._by_lms_id.with_id(person.lms_id)
            if self.lms == "Moodle":  # Blind marking names everyone as their identifier does.
                return {n for n in rows if shares_a_name(person, f"{self.entries[n].name} {self.entries[n].ids[0]}")}
            return rows
        rows = self._by_anything.with_id(person.student)
        for name in spellings(person.name or person.student):
            rows = rows or self._by_anything.find(name)
        return rows

    def _rows_known_as(self, text: str) -> set[int]:
        return self._by_lms_id.with_id(text) or self._by_anything.find(text)


def not_a_pair(text: str) -> UserError:
    return UserError(f"--match {text}: write STUDENT=ID, with a student as grades.csv names them.")


def shares_a_name(person: Person, name: str) -> bool:
    """Whether the names share a word. Moodle numbers groups and participants alike, so a number is too little."""
    letters = "".join(name_words(name))
    words = (word for spelling in spellings(person.name) for word in name_words(spelling))
    return any(word in letters for word in words if len(word) > 1 and not word.isdigit())
