"""The table that `play` shows.

Each click runs the function again from the start, on the same deck and seed, with the answers so far.
"""

import inspect
import random
from collections.abc import Sequence

import ipywidgets

from blackjack_helpers.checks.diagnosis.outside import advice_on
from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.game.cards import Card, new_deck
from blackjack_helpers.pictures.felt import felt_html, printed_seats, seats_of
from blackjack_helpers.pictures.panel import panel, preformatted, prose
from blackjack_helpers.runner import Run, Stop, ending, run
from blackjack_helpers.runner.reading import cards_in
from blackjack_helpers.runner.rows import CARDS, Cards
from blackjack_helpers.runner.state import Snapshot, namespace_of
from blackjack_helpers.widgets.buttons import button, dim, row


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
        self.hit.layout.display = self.stand.layout.display = None if self.takes_deck else "none"
        super().__init__([row(self.hit, self.stand, self.new_hand), self.felt, self.trouble, reminder])
        self.has_dealt = self.waiting = False
        if then:
            # A blackjack ends a hand at once, so dealing now would let Run All add to the student's record.
            self.felt.value = felt_html("", 52 if self.stacked is None else None, "Press New hand to deal.", "")
            self._dim_idle_buttons()
        else:
            self.deal()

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
        outcome = run(self.function, [deck] if self.takes_deck else [], self.answers, recorded=True)
        self.waiting = outcome.stopped is Stop.INPUT
        if self.waiting:  # A game with no deck gets Hit and Stand once it has asked for them.
            self.hit.layout.display = self.stand.layout.display = None
        cards = Cards(outcome, self.deck if self.takes_deck else [])
        rows, left = cards.rows(), cards.left()
        face_up = cards_in(outcome.dialogue) if self.waiting else CARDS
        seats = seats_of(rows, face_up) if rows else printed_seats(outcome.dialogue)
        status, trouble = self._report(self.name, outcome, snapshot)
        log = outcome.dialogue
        # Only a finished hand keeps its effects, so a tally in a global variable counts it once.
        if not outcome.returned:
            snapshot.restore()
        elif self.then:
            afterwards = run(self.then, [outcome.result], recorded=True)
            log += afterwards.dialogue
            if not afterwards.returned:
                status, trouble = self._report(getattr(self.then, "__name__", "then"), afterwards, snapshot)
        self.felt.value = felt_html(seats, left, status, log)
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
        cause = advice_on(outcome, snapshot.names)
        where = preformatted(str(outcome.place)) if outcome.place and not cause.seen else ""
        advice = "".join(f"<p>{prose(line)}</p>" for line in cause.text.splitlines())
        details = f"<p><strong>{prose(f'{name} {ending(outcome)}')}</strong></p>{advice}{where}"
        return "Your code stopped. The note below says where.", panel(details, "bj-failing")
