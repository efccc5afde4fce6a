"""Which of a game's lists is whose hand. That is learnt from a trial game in which the player hits once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from blackjack_helpers.game.cards import Card, new_deck
from blackjack_helpers.runner import Run
from blackjack_helpers.runner.lists import Lists, Variable
from blackjack_helpers.runner.reading import DEALER, cards_in, hands_shown

# No way of dealing these gives a 21 or a bust before the second question.
TRIAL_CARDS = ["6♣", "5♦", "4♥", "2♠", "3♣", "2♦"]
LONGEST_OPENING = 12


def stacked(cards: Sequence[Card]) -> list[Card]:
    """A full deck that deals these cards first."""
    return [card for card in new_deck() if card not in cards] + list(reversed(cards))


@dataclass(frozen=True)
class Hand:
    """The variables that hold one side's cards, the surest first. There are none if the game keeps no such list."""

    variables: Sequence[Variable] = ()

    def at(self, outcome: Run, turn: int = -1) -> list[Any] | None:
        """What the list held at that turn's question, or at the end of the game."""
        turns = outcome.turns if turn == -1 else outcome.turns[: turn + 1]
        for each in reversed(turns):
            for variable in self.variables:
                if variable in each.lists:
                    return each.lists[variable].items
        return None


@dataclass(frozen=True)
class Hands:
    player: Hand = Hand()
    dealer: Hand = Hand()


def hands_in(trial: Run) -> Hands:
    opening = _in_play(trial.turns[0].lists)
    player = _players_list(trial, opening)
    if player is None:
        return Hands()
    mine = Hand(_with_other_names(player, opening))
    my_cards = {card for turn in range(len(trial.turns)) for card in map(str, mine.at(trial, turn) or [])}
    others = {
        variable: sighting
        for turn in reversed(trial.turns)  # The dealer's list may be empty, or missing, until the end.
        for variable, sighting in _in_play(turn.lists).items()
        if sighting.cards and my_cards.isdisjoint(sighting.cards) and bool(variable.function) == bool(player.function)
    }
    dealer = max(others, key=lambda each: (len(others[each].cards) > 1, -others[each].depth), default=None)
    return Hands(mine, Hand(_with_other_names(dealer, opening)) if dealer else Hand())


def _in_play(lists: Lists) -> Lists:
    """The lists that may be hands: not the deck, nor the parameters of helpers that have already ended."""
    return {
        variable: sighting
        for variable, sighting in lists.items()
        if len(sighting.items) <= LONGEST_OPENING and (sighting.at_question or sighting.depth == 0)
    }


def _players_list(trial: Run, opening: Lists) -> Variable | None:
    """The list that the hit changed. In a faulty game that may be none or several, so it helps if it was also shown."""
    printed = trial.turns[0].shown
    after_the_hit = trial.turns[1].lists if len(trial.turns) > 1 else {}
    said_to_be_the_dealers = hands_shown(printed).get(DEALER)

    def evidence(variable: Variable) -> tuple[bool, ...]:
        cards = opening[variable].cards
        is_shown = len(cards) > 1 and set(cards) <= set(cards_in(printed))
        has_changed = variable in after_the_hit and after_the_hit[variable].items != opening[variable].items
        return is_shown and has_changed, is_shown, has_changed, cards != said_to_be_the_dealers, bool(cards)

    best = max(opening, key=evidence, default=None)
    return best if best and any(evidence(best)[:3]) else None


def _with_other_names(variable: Variable, opening: Lists) -> list[Variable]:
    """Adds the hand's other names, such as a helper's parameter, which in a short game may be the only one."""
    cards = opening[variable].cards if variable in opening else []
    return [variable, *(other for other in opening if other != variable and cards and opening[other].cards == cards)]
