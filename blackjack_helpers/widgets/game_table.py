"""The table that `play` shows.

Each click runs the function again from the start, on the same deck and seed, with the answers so far.
"""

import inspect
import random
from collections.abc import Sequence

import ipywidgets

from blackjack_helpers.checks.diagnosis.choose import advice_on
from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.game.cards import Card, new_deck
from blackjack_helpers.pictures.felt import felt_html
from blackjack_helpers.pictures.panel import panel, preformatted, prose
from blackjack_helpers.pictures.values import brief
from blackjack_helpers.runner import Run, Stop, ending, run
from blackjack_helpers.runner.fence import fenced
from blackjack_helpers.runner.hands import LONGEST_OPENING, TRIAL_CARDS, Hands, hands_in, stacked
from blackjack_helpers.runner.lists import is_card
from blackjack_helpers.runner.reading import DEALER, YOU, cards_in, hands_shown
from blackjack_helpers.runner.state import Snapshot, namespace_of
from blackjack_helpers.widgets.buttons import button, dim, row

MOST_TRIALS = 5


class Table(ipywidgets.VBox):
    def __init__(
        self, function: Function, deck: Sequence[Card] | None, hit: str, stand: str, then: Function | None
    ) -> None:
        self.then = then
        self.function, self.name = function, getattr(function, "__name__", "your function")
        self.takes_deck = bool(inspect.signature(function).parameters)
        self.stacked = None if deck is None else list(deck)
        self.shuffler = random.Random()
        self.felt, self.trouble = ipywidgets.HTML(), ipywidgets.HTML()
        self.hit = button("Hit", lambda: self.answer(hit))
        self.stand = button("Stand", lambda: self.answer(stand))
        self.new_hand = button("New hand", self.deal)
        reminder = ipywidgets.HTML("Changed your code, or the buttons do nothing? Run this cell again.")
        buttons = [self.hit, self.stand, self.new_hand] if self.takes_deck or _asks(function) else [self.new_hand]
        super().__init__([row(*buttons), self.felt, self.trouble, reminder])
        self.has_dealt = self.waiting = False
        self.hands = self._find_hands(hit, stand)
        if then:
            # A blackjack ends a hand at once, so dealing now would let Run All add to the student's record.
            self.felt.value = felt_html({}, 52 if self.stacked is None else None, "Press New hand to deal.", "")
            self._dim_idle_buttons()
        else:
            self.deal()

    def _find_hands(self, hit: str, stand: str) -> Hands:
        """Finds the hands in an unseen game. One that shuffles for itself may end at once, so it gets a few tries."""
        for seed in range(MOST_TRIALS):
            with Snapshot(namespace_of(self.function)):
                random.seed(seed)
                deck = [stacked(TRIAL_CARDS)] if self.takes_deck else []
                trial = run(fenced(self.function, may_open=False), deck, [hit, stand], watch_lists=True)
            if len(trial.turns) > 2 or not trial.returned:
                break
        return hands_in(trial)

    def deal(self) -> None:
        self.deck = self.shuffler.sample(new_deck(), 52) if self.stacked is None else self.stacked
        self.seed = self.shuffler.random()
        self.answers: list[str] = []
        self.has_dealt = True
        self.replay()

    def answer(self, typed: str) -> None:
        if not self.has_dealt:
            self.deal()
        elif self.waiting:
            self.answers.append(typed)
            self.replay()

    def replay(self) -> None:
        deck, snapshot = list(self.deck), Snapshot(namespace_of(self.function))
        random_state = random.getstate()
        random.seed(self.seed)
        outcome = run(self.function, [deck] if self.takes_deck else [], self.answers, watch_lists=True)
        self.waiting = outcome.stopped is Stop.INPUT
        status, trouble = self._report(self.name, outcome, snapshot)
        log = outcome.dialogue
        # Only a finished hand keeps its effects, so a tally in a global variable counts it once.
        if not outcome.returned:
            snapshot.restore()
        elif self.then:
            afterwards = run(self.then, [outcome.result])
            log += afterwards.dialogue
            if not afterwards.returned:
                status, trouble = self._report(getattr(self.then, "__name__", "then"), afterwards, snapshot)
        self.felt.value = felt_html(_seats(self.hands, outcome), self._cards_left(deck, outcome), status, log)
        self.trouble.value = trouble
        random.setstate(random_state)
        self._dim_idle_buttons()

    def _dim_idle_buttons(self) -> None:
        for control in (self.hit, self.stand):
            dim(control, not self.waiting)
        dim(self.new_hand, self.waiting)

    def _report(self, name: str, outcome: Run, snapshot: Snapshot) -> tuple[str, str]:
        """The line on the table, and a panel below it if the code failed."""
        if self.waiting:
            return "Hit or stand?", ""
        if isinstance(outcome.error, NotImplementedError) and outcome.place:
            return f"The table is ready. Finish {outcome.place.function}, run its cell, then run this one again.", ""
        if outcome.returned:
            return ["The hand is over.", *filter(str.strip, outcome.turns[-1].printed.splitlines())][-1][:120], ""
        advice = advice_on(outcome, snapshot.names)
        where = preformatted(str(outcome.place)) if outcome.place else ""
        details = f"<p><strong>{prose(f'{name} {ending(outcome)}')}</strong></p>{where}<p>{prose(advice)}</p>"
        return "Your code stopped. The note below says where.", panel(details, "bj-failing")

    def _cards_left(self, deck: list[Card], outcome: Run) -> int | None:
        """How many cards are left. The game may deal from a copy of the deck, or from a deck of its own."""
        if self.takes_deck and deck != self.deck:
            return len(deck)
        own = [value for value in outcome.variables.values() if isinstance(value, list | dict) and len(value) > 20]
        sizes = [len(value) for value in own if cards_in(brief(value))]
        return min(sizes, default=len(deck) if self.takes_deck else None)


def _asks(function: Function) -> bool:
    with Snapshot(namespace_of(function)):
        return run(function).stopped is Stop.INPUT


def _seats(hands: Hands, outcome: Run) -> dict[str, list[Card | None]]:
    """What each side holds, the dealer first. A dealer's card is face up once the game has printed it."""
    mine, dealers = hands.player.at(outcome), hands.dealer.at(outcome)
    printed = hands_shown(outcome.dialogue)
    if mine is None:  # The game keeps no list of cards, as in lesson 2, so there is only its own account.
        owners = sorted(printed, key=lambda owner: (owner != DEALER, owner))
        return {owner: _as_printed(owner, printed[owner]) for owner in owners}
    seats: dict[str, list[Card | None]] = {}
    if dealers:
        face_up = cards_in(outcome.dialogue)
        seats[DEALER] = [card if card in face_up else None for card in filter(is_card, dealers)]
    elif loose := [card for card in printed.get(DEALER, []) if not _was_in_a_hand(card, outcome)]:
        seats[DEALER] = _as_printed(DEALER, loose)
    return seats | {YOU: list(filter(is_card, mine))}


def _as_printed(owner: str, cards: list[Card]) -> list[Card | None]:
    return [*cards, None] if owner == DEALER and len(cards) == 1 else [*cards]


def _was_in_a_hand(card: Card, outcome: Run) -> bool:
    sightings = [sighting for turn in outcome.turns for sighting in turn.lists.values()]
    return any(card in sighting.cards and len(sighting.items) <= LONGEST_OPENING for sighting in sightings)
