"""What the student is shown of a failed call: the dialogue, with an arrow at the fault, and the line that failed."""

from blackjack_helpers.checks.call import FailedCall
from blackjack_helpers.runner.reading import without_addresses

MAX_LINES = 24
MAX_CHARACTERS = 120
LINES_FROM_THE_FAULT = 4
LINES_OF_A_RUNAWAY = 3


def evidence_of(call: FailedCall) -> str:
    lines = []
    if call.turn is not None:
        lines += _around_the_fault(call)
    elif len(call.run.turns) > 1:
        lines += _up_to_the_end(call)
    if place := call.run.place:
        lines += [str(each) for each in (place.caller, place) if each]
    return "\n".join(lines)


def _lines_by_turn(call: FailedCall) -> list[list[str]]:
    """The printed lines of each turn, without the blank ones."""
    turns = []
    for turn in call.run.turns:
        said = [line for line in without_addresses(turn.shown + (turn.answer or "")).splitlines() if line.strip()]
        turns.append(said or ([] if turn.prompt is None else ["(a question with no words)"]))
    return turns


def _around_the_fault(call: FailedCall) -> list[str]:
    turns = _lines_by_turn(call)
    said = turns[call.turn]
    quoting = [index for index, line in enumerate(said) if call.quoted and call.quoted in line]
    if not quoting and call.run.turns[call.turn].prompt is None:
        said.append("(the end)")
    fault = sum(map(len, turns[: call.turn])) + (quoting[-1] if quoting else len(said) - 1)
    lines = [line[:MAX_CHARACTERS] for said in turns for line in said]
    lines[fault] += "    ◀ here"
    start = max(0, fault + LINES_FROM_THE_FAULT - MAX_LINES)
    return _excerpt(lines, start, start + MAX_LINES)


def _up_to_the_end(call: FailedCall) -> list[str]:
    """The lines to show. Of a game that printed on and on after its last question, only the start."""
    turns = _lines_by_turn(call)
    lines = [line[:MAX_CHARACTERS] for said in turns for line in said]
    if len(turns[-1]) <= MAX_LINES // 2:
        return _excerpt(lines, max(0, len(lines) - MAX_LINES), len(lines))
    after_the_question = len(lines) - len(turns[-1])
    return _excerpt(lines, max(0, after_the_question - LINES_OF_A_RUNAWAY), after_the_question + LINES_OF_A_RUNAWAY)


def _excerpt(lines: list[str], start: int, end: int) -> list[str]:
    kept = lines[start:end]
    if start > 0:
        kept.insert(0, "...")
    if end < len(lines):
        kept.append("...")
    return kept
