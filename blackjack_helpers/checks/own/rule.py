"""Makes an exercise of a record: its rule demands what the master did."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

from blackjack_helpers import lent
from blackjack_helpers.checks.call import ANYTHING, Call, Student, same
from blackjack_helpers.checks.catalogue import exercises_of
from blackjack_helpers.checks.exercise import Exercise, Function
from blackjack_helpers.checks.failure import Kind
from blackjack_helpers.checks.lessons import CONTENTS
from blackjack_helpers.checks.mistake import Mistake
from blackjack_helpers.checks.own.example import Example, as_example, has_raised
from blackjack_helpers.checks.own.recording import (
    FORMAT,
    Recording,
    Row,
    hints_of,
    is_among,
    lines_between,
    lines_of,
    literal,
    rows_of,
)
from blackjack_helpers.display import Misuse
from blackjack_helpers.pictures.values import brief, call_text, counted, listed
from blackjack_helpers.runner import Turn, ending
from blackjack_helpers.runner.reading import squeezed

MOST_QUOTED = 300  # characters of a printed line
EXACT_AS_A_FLOAT = 2**53
LENT = {name for name, value in vars(lent).items() if getattr(value, "__module__", None) == lent.__name__}


@dataclass
class AsRecorded:
    record: Recording
    is_in_master: bool

    @cached_property
    def rows(self) -> dict[str, Row]:
        return {_key(example_of(row)): row for row in rows_of(self.record)}

    def __call__(self, student: Student, *case: Any) -> None:
        example = as_example(case)
        if (row := self.rows.get(_key(example))) is None:
            raise Misuse(f"{call_text(student.exercise.name, example.given)} is not one of this exercise's examples.")
        call = student.attempt(*example.given, answers=example.answers, seed=example.seed)
        call = replace(call, circumstances=circumstances_of(example))
        wanted = row["returns"]
        if "numbers" in self.record and same(call.result, _with_floats(wanted)):
            wanted = call.result
        _should_end_as(call, example, wanted)
        call.should_borrow_nothing()
        if wanted is not None:  # Of a function that should return nothing, what it did is more telling.
            call.should_return(wanted)
        if "arguments" not in self.record:
            call.should_leave(*row.get("leaves", example.given))
        if "prints" in row:
            _should_print(call, row["prints"])
        call.should_return(wanted)
        if is_among(call.result, call.after) and not ("arguments" in self.record or row.get("returns_an_argument")):
            kind = "dictionary" if isinstance(call.result, dict) else type(call.result).__name__
            call.fail("same_object", f"returned the very {kind} that it was given, but should return a new one.")


def example_of(row: Row) -> Example:
    return Example(row["given"], tuple(row.get("answers", ())), row.get("seed"), row.get("raises", ""))


def circumstances_of(example: Example) -> str:
    seeded = [] if example.seed is None else [f"after `random.seed({example.seed})`"]
    typed = [f"with {listed([brief(each) for each in example.answers])} typed"] if example.answers else []
    return f", {' and '.join(seeded + typed)}," if seeded or typed else ""


def _key(example: Example) -> str:
    return literal((example.given, example.answers, example.seed))


def _with_floats(value: Any) -> Any:
    """The value with floats for its ints, since `same` takes either kind of number for a float."""
    if isinstance(value, dict):
        return {key: _with_floats(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_with_floats, value))
    return float(value) if type(value) is int and abs(value) < EXACT_AS_A_FLOAT else value


def _should_end_as(call: Call, example: Example, wanted: Any) -> None:
    asked, replies = sum(turn.prompt is not None for turn in call.run.turns), len(example.answers)
    if replies and asked > replies:
        call.fail("asked_again", "asked for more input, but should have finished.")
    if not example.raises:
        call.should_end_well(ANYTHING if wanted is None else wanted)
    elif call.run.returned:
        call.fail("nothing_raised", f"returned {brief(call.result)}, but should raise {example.raises}.")
    elif not has_raised(call.run, example.raises):
        call.fail(Kind.ERROR, f"{ending(call.run)} It should raise {example.raises}.")
    if asked < replies:
        call.fail(
            "asked_too_little", f"called input() {counted(asked, 'time')}, but should read {counted(replies, 'line')}."
        )


def _should_print(call: Call, expected: list[str]) -> None:
    """A question may be worded freely, and be printed or be given to `input`, whichever way the master does it."""
    turns = call.run.turns
    came = lines_between(turn.printed for turn in turns)
    with_prompts = lines_between(turn.shown for turn in turns)
    before_questions = [line for turn in turns for line in lines_of(turn.printed)[: -1 if _is_bare(turn) else None]]
    if expected in (with_prompts, before_questions):
        return
    for number, (theirs, wanted) in enumerate(zip_longest(came, expected), start=1):
        if theirs != wanted:
            where = f" on line {number}" if max(len(came), len(expected)) > 1 else ""
            facts = f"printed {_quoted(theirs)}{where}, but should print {_quoted(wanted)}."
            call.fail(Kind.PRINTED, facts, came, expected, at=theirs or "")


def _is_bare(turn: Turn) -> bool:
    """Whether it ends in a question that has no words of its own."""
    return turn.prompt is not None and not any(map(str.isalnum, turn.prompt))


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
    if record.get("format", 1) > FORMAT:
        raise Misuse(f"The check of {name} comes from a newer version of the course. Install that, and restart Python.")
    lesson, rule = record["lesson"], AsRecorded(record, is_in_master)
    cases = [it.given if it == Example(it.given) else it for it in map(example_of, rows_of(record))]
    exercise = Exercise(name, lesson, record["parameters"], rule, cases, hints_of(record), {})
    if lesson in CONTENTS:  # In another lesson, the same names may mean other things.
        stand_ins = {used: stand_in for other in exercises_of(lesson) for used, stand_in in other.uses.items()}
        exercise.uses = {used: stand_in for used, stand_in in stand_ins.items() if used != name}
    exercise.mistakes += MISTAKES
    exercise.may_call = (LENT - {name}) | set(record.get("may_call", []))
    return exercise
