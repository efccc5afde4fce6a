"""The few lines of a game that show its fault."""

import re

from blackjack_helpers.checks.call import FailedCall
from blackjack_helpers.runner.reading import DRAWING, cards_in, without_addresses

MOST_LINES = 5
MOST_CHARACTERS = 100


def dialogue_of(call: FailedCall) -> list[str]:
    """The lines up to the fault, which has an arrow. Of a game that crashed, those around its last answer."""
    turns = _lines_by_turn(call)
    if call.turn is None:
        last = sum(map(len, turns[:-1])) + min(len(turns[-1]), MOST_LINES // 2) - 1 if len(turns) > 1 else -1
    else:
        said = turns[call.turn]
        quoting = [index for index, line in enumerate(said) if call.quoted and call.quoted in line]
        if not quoting and call.run.turns[call.turn].prompt is None:
            said.append("(the end)")
        last = sum(map(len, turns[: call.turn])) + (quoting[-1] if quoting else len(said) - 1)
    lines = [line[:MOST_CHARACTERS] for said in turns for line in said][: last + 1]
    if call.turn is not None:
        lines[-1] += "    ◀ here"
    return lines if len(lines) <= MOST_LINES else ["...", *lines[1 - MOST_LINES :]]


def _lines_by_turn(call: FailedCall) -> list[list[str]]:
    """The printed lines of each turn, without the blank ones. A drawing takes one line."""
    turns = []
    for turn in call.run.turns:
        text = DRAWING.sub(_in_words, without_addresses(turn.shown + (turn.answer or "")))
        said = [line for line in text.replace(":\n(a drawing", ": (a drawing").splitlines() if line.strip()]
        turns.append(said or ([] if turn.prompt is None else ["(a question with no words)"]))
    return turns


def _in_words(drawing: re.Match[str]) -> str:
    cards = cards_in(drawing[0])
    return f"(a drawing of {' '.join(cards + ['##'] * (drawing[0].count('┌') - len(cards)))})"
