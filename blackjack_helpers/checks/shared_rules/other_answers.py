"""A game that waits for answers, or asks questions, which the check does not know. Each is confirmed by playing it."""

from blackjack_helpers.checks.call import Call, FailedCall
from blackjack_helpers.checks.lesson import Function
from blackjack_helpers.checks.shared_rules.stacking import LOW_CARDS, stacked
from blackjack_helpers.runner.reading import cards_in, squeezed, without_cards

FOR_A_HIT = ("Y", "yes", "Yes", "YES", "h", "H", "hit", "Hit", "HIT", "1", "t", "twist")
FOR_A_STAND = ("N", "no", "No", "NO", "s", "S", "stand", "Stand", "stay", "Stay", "stick", "2", "q")
THE_CHECK_TYPES = "The check types y for a card and n to stop, as the Hit and Stand buttons do."


def tried(call: Call, *answers: str) -> Call:
    """The same game on low cards, so that only an answer can end it."""
    return call.student.attempt(stacked(LOW_CARDS), answers=answers)


def hits_on(call: Call, answer: str) -> bool:
    game = tried(call, answer)
    return game.run.turns[-1].prompt is not None and len(game.after[0]) == len(tried(call).after[0]) - 1


def stands_on(call: Call, answer: str) -> bool:
    return tried(call, answer).run.returned


def wording_of(prompt: str | None) -> str:
    return squeezed(without_cards(prompt or "")).translate(dict.fromkeys(map(ord, "0123456789 ")))


def waits_for_other_words(call: FailedCall) -> str | None:
    if len(call.run.turns) < 2:
        return None
    for is_obeyed, ours, others in ((hits_on, "y", FOR_A_HIT), (stands_on, "n", FOR_A_STAND)):
        if not any(is_obeyed(call, answer) for answer in ("y", "n", "99")):
            if word := next((word for word in others if is_obeyed(call, word)), None):
                return f"Your game waits for {word!r}, and does not know {ours!r}. {THE_CHECK_TYPES}"
    return None


def asks_something_else(call: FailedCall) -> str | None:
    first, *later = tried(call, "10", "10", "10").run.turns
    game = next((turn for turn in later if cards_in(turn.shown) and turn.prompt is not None), None)
    if game and not cards_in(first.shown) and wording_of(first.prompt) != wording_of(game.prompt):
        if not hits_on(call, "y") and (call.turn == 0 or call.run.error):
            return (
                f"Take out the question {(first.prompt or '').strip()[:60]!r}. {THE_CHECK_TYPES} It types nothing else."
            )
    last = call.run.turns[-1]
    if call.problem == "asked again" and wording_of(last.prompt) != wording_of(first.prompt):
        if any(map(str.isdigit, without_cards(last.printed))) and tried(call, "n", "n").run.returned:
            return f"The function should play one hand and end. Is {(last.prompt or '').strip()[:60]!r} part of that?"
    return None


MISTAKES: list[Function] = [waits_for_other_words, asks_something_else]
