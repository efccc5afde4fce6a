"""Chooses the function, the input and the questions for one student's page."""

import ast
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from blackjack_helpers.checks.catalogue import exercise_called
from blackjack_helpers.checks.diagnosis.seen.story import LOOPS
from blackjack_helpers.checks.diagnosis.source import source_of
from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.checks.questions.inputs import inputs_for
from blackjack_helpers.checks.questions.listing import Listing, elsewhere_of, listing_of
from blackjack_helpers.checks.questions.own_code import About, Question, questions_on
from blackjack_helpers.runner.origin import is_students
from blackjack_helpers.runner.state import Namespace

QUESTIONS, TELLING = 3, 2
MOST_ROWS, COLUMNS = 30, 96  # what Letter's height and A4's width leave for the code


def fits_a_page(listing: Listing) -> bool:
    return _rows(listing.code, listing.elsewhere, listing.call, listing.circumstances) <= MOST_ROWS


def questions_for_a_page(namespace: Namespace, has_passed: Mapping[str, bool], turn: int, seed: int) -> dict[str, Any]:
    """As plain data. Two students with the same code get the same kinds of question, and `turn` picks the input."""
    best: dict[str, Any] = {}
    best_worth = 0, 0
    names = [name for name in has_passed if is_students(namespace.get(name))]
    for name in sorted(names, key=lambda name: (has_passed[name], *_merits(namespace[name])), reverse=True):
        function = namespace[name]
        if _rows("".join(source_of(function).lines), elsewhere_of(function)) >= MOST_ROWS:
            continue
        if inputs := inputs_for(function, exercise_called(name), Random(seed)):
            given = inputs[(turn + seed) % len(inputs)]
            listing = listing_of(function, given)
            chosen = _chosen(questions_on(function, given), (turn + seed) // len(inputs))
            worth = len(chosen), min(TELLING, sum(not each.is_guessable for each in chosen))
            if fits_a_page(listing) and worth > best_worth:
                best = {"listing": vars(listing), "questions": [(each.words, each.answer) for each in chosen]}
                best_worth = worth
            if best_worth == (QUESTIONS, TELLING):
                break
    return best


def _merits(function: Function) -> tuple[int, ...]:
    """The most can be asked of a long function with parameters and a loop. One that needs no other is easier read."""
    source = source_of(function)
    nodes = list(ast.walk(source.parse()))
    has_loop, statements = any(isinstance(it, LOOPS) for it in nodes), sum(isinstance(it, ast.stmt) for it in nodes)
    return function.__code__.co_argcount > 0, not elsewhere_of(function), has_loop, statements


def _chosen(questions: Sequence[Question], turn: int) -> list[Question]:
    """One of each kind, in the order of the kinds, with no answer twice. Those that invite a guess come last."""
    by_kind = [[each for each in questions if each.about is about] for about in About]
    telling = [[each for each in kind if not each.is_guessable] for kind in by_kind]
    chosen: list[Question] = []
    for kind in telling * 2 + by_kind * QUESTIONS:
        said = [other.answer.strip("'") for other in chosen]
        if fresh := [each for each in kind if each.answer.strip("'") not in said]:
            chosen.append(fresh[(turn + len(fresh) // 2) % len(fresh)])
    return chosen[:QUESTIONS]


def _rows(*texts: str) -> int:
    return sum(1 + len(line.expandtabs(4)) // COLUMNS for text in texts for line in text.splitlines())
