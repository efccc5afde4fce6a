"""Makes an exercise of a record: its rule demands what the master did."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from blackjack_helpers import lent
from blackjack_helpers.checks.call import Call, Student
from blackjack_helpers.checks.catalogue import exercises_of
from blackjack_helpers.checks.exercise import Exercise, Function
from blackjack_helpers.checks.failure import Kind
from blackjack_helpers.checks.lessons import CONTENTS
from blackjack_helpers.checks.mistake import Mistake
from blackjack_helpers.checks.own.recording import Recording, Row, hints_of, is_among, lines_of, literal, rows_of
from blackjack_helpers.display import Misuse
from blackjack_helpers.pictures.values import call_text
from blackjack_helpers.runner.reading import squeezed

MOST_QUOTED = 300  # characters of a printed line
LENT = {name for name, value in vars(lent).items() if getattr(value, "__module__", None) == lent.__name__}


@dataclass
class AsRecorded:
    rows: dict[str, Row]
    """By the text of their arguments."""
    is_in_master: bool

    def __call__(self, student: Student, *given: Any) -> None:
        row = self.rows.get(literal(given))
        if row is None:
            raise Misuse(f"{call_text(student.exercise.name, given)} is not one of this exercise's examples.")
        # Of a function that should return nothing, what it did is more telling than what it returned.
        call = student(*given) if row["returns"] is None else student(*given, should_return=row["returns"])
        call.should_leave(*row.get("leaves", given))
        if "prints" in row:
            _should_print(call, row["prints"])
        call.should_return(row["returns"])
        if is_among(call.result, call.after) and not row.get("returns_an_argument"):
            kind = "dictionary" if isinstance(call.result, dict) else type(call.result).__name__
            call.fail("same_object", f"returned the very {kind} that it was given, but should return a new one.")


def _should_print(call: Call, expected: list[str]) -> None:
    came = lines_of(call.run.dialogue)
    for number, (theirs, wanted) in enumerate(zip_longest(came, expected), start=1):
        if theirs != wanted:
            where = f" on line {number}" if max(len(came), len(expected)) > 1 else ""
            facts = f"printed {_quoted(theirs)}{where}, but should print {_quoted(wanted)}."
            call.fail(Kind.PRINTED, facts, came, expected, at=theirs or "")


def _quoted(line: str | None) -> str:
    return "nothing" if line is None else f"`{line[:MOST_QUOTED]!r}`"


MISTAKES: list[Function] = [
    Mistake("argument_returned", on="same_object",
            say="A change to the result would also change the original. Which line could make a new one?"),
    Mistake("returns_instead_of_printing", on=Kind.PRINTED,
            when=lambda call: not call.came and lines_of(str(call.result)) == call.expected,
            say="It returns those words and shows nothing. `return` hands a value back. Which function shows it?"),
    Mistake("printed_wording_differs", on=Kind.PRINTED,
            when=lambda call: squeezed("".join(call.came)) == squeezed("".join(call.expected)),
            say="What is printed must match exactly. Compare the capitals, spaces, punctuation and line breaks."),
]  # fmt: skip


def exercise_from(name: str, record: Recording, is_in_master: bool = False) -> Exercise:
    rows, lesson = rows_of(record), record["lesson"]
    rule = AsRecorded({literal(row["given"]): row for row in rows}, is_in_master)
    exercise = Exercise(name, lesson, record["parameters"], rule, [row["given"] for row in rows], hints_of(record), {})
    if lesson in CONTENTS:  # In another lesson, the same names may mean other things.
        stand_ins = {used: stand_in for other in exercises_of(lesson) for used, stand_in in other.uses.items()}
        exercise.uses = {used: stand_in for used, stand_in in stand_ins.items() if used != name}
    exercise.mistakes += MISTAKES
    exercise.may_call = (LENT - {name}) | set(record.get("may_call", []))
    return exercise
