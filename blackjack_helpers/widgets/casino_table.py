"""The table that `casino` shows, and its coach."""

from collections.abc import Mapping, Sequence
from functools import partial

import ipywidgets

from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_helpers.game.money import Money
from blackjack_helpers.game.odds import ROUNDING, move_values
from blackjack_helpers.game.round import IllegalMove, Round
from blackjack_helpers.game.rules import Rules
from blackjack_helpers.game.shoe import Shoe
from blackjack_helpers.pictures.casino import PLAYER, amount, casino_html, fault_html, situation
from blackjack_helpers.pictures.panel import panel, prose
from blackjack_helpers.widgets.buttons import button, dim, row
from blackjack_helpers.widgets.students_round import StudentsRound

STARTING_CHIPS = 1_000
FIRST_BET = 10
COACH_WAITS = "After each move, I will tell you which was best."
LABELS = {
    "hit": "Hit",
    "stand": "Stand",
    "double": "Double",
    "split": "Split",
    "insure": "Insurance",
    "decline": "No insurance",
}


class Casino(ipywidgets.VBox):
    def __init__(self, rules: Rules, shoe: Shoe, functions: Mapping[str, Function], coach: bool) -> None:
        self.rules, self.shoe, self.functions, self.coach = rules, shoe, functions, coach
        self.game: StudentsRound | None = None
        self.coaching = COACH_WAITS
        self.felt, self.notes = ipywidgets.HTML(), ipywidgets.HTML()
        self.bet = ipywidgets.FloatText(FIRST_BET, description="Bet", step=5, style={"description_width": "2em"})
        self.bet.add_class("bj-bet")
        self.deal_button = button("Deal", self.deal)
        self.buttons = {move: button(label, partial(self.act, move)) for move, label in LABELS.items()}
        reminder = "Changed your code, or the buttons do nothing?" if functions else "The buttons do nothing?"
        controls = row(self.bet, self.deal_button, *self.buttons.values())
        room = ipywidgets.Box([self.felt.add_class("bj-felt-and-log"), self.notes.add_class("bj-notes")])
        room.add_class("bj-room")
        if coach or functions:
            room.add_class("bj-with-notes")
        super().__init__([controls, room, ipywidgets.HTML(f"{reminder} Run this cell again.")])
        self.add_class("bj-casino-box")
        self.draw()

    @property
    def chips(self) -> Money:
        """The chips that are not at stake."""
        return (self.game.seats[PLAYER].chips or 0) if self.game else STARTING_CHIPS

    @property
    def in_play(self) -> Round | None:
        return self.game if self.game and self.game.turn else None

    def deal(self) -> None:
        if self.in_play:
            return self.draw("Finish this round first.")
        try:
            chips = self.chips if self.chips >= 1 else STARTING_CHIPS
            self.game = StudentsRound(self.shoe, self.bet.value, self.rules, chips, self.functions)
        except IllegalMove as refusal:
            return self.draw(str(refusal))
        self.coaching = COACH_WAITS
        self.draw()

    def act(self, move: str) -> None:
        if not (game := self.in_play):
            return self.draw("There is no hand to play.")
        if refusal := game.refusal(PLAYER, move):
            return self.draw(refusal)
        if self.coach:
            self.coaching = coaching(game, move)
        game.act(PLAYER, move)
        self.draw()

    def draw(self, refusal: str = "") -> None:
        game = self.game
        status = [refusal, situation(game) if game and (game.turn or not refusal) else ""]
        if not self.in_play:
            broke = f"You are out of chips. Deal starts again with {amount(STARTING_CHIPS)}."
            status.append("Choose a bet and press Deal." if self.chips >= 1 else broke)
        log = game.log if game and game.log else None
        words = " ".join(filter(None, status))
        self.felt.value = casino_html(game, self.rules, self.chips, len(self.shoe.cards), words, log)
        coach = panel(f'<p role="status"><strong>Coach:</strong> {prose(self.coaching)}</p>') if self.coach else ""
        self.notes.value = coach + faults_html(list(game.faults.values()) if game else [])
        moves = game.moves(PLAYER) if game else []
        for move, control in self.buttons.items():
            dim(control, move not in moves)
        dim(self.deal_button, bool(moves))


def faults_html(faults: Sequence[Verdict]) -> str:
    """The faults, as panels. The first is open, as it may be the cause of the others."""
    return "".join(
        fault_html(
            f"✗ {fault.exercise} is not right yet" if fault.status is Status.FAILING else f"○ {fault.facts}",
            [fault.facts if fault.status is Status.FAILING else "", *fault.advice.splitlines(), fault.note],
            fault.evidence,
            fault.changes,
            is_open=fault is faults[0],
        )
        for fault in faults
    )


def coaching(game: Round, move: str) -> str:
    """How a move that is about to be made compares with the best that the player can afford."""
    hand, hands = game.hand, game.seats[PLAYER].hands
    assert hand
    if len(hand.cards) < 2:  # Only a faulty split leaves such a hand.
        return "I have no advice for a hand of fewer than two cards."
    values = move_values(hand.cards, game.up_card, game.rules, game.moves(PLAYER), len(hands))
    best = next(iter(values))
    given_away = values[best] - values[move]
    if given_away <= ROUNDING:
        return f"✓ {LABELS[move]} was the best move."
    cost = given_away * float(hand.bet)
    chips = f"{cost:,.2f}" if cost >= 0.005 else "under 0.01"
    return (
        f"✗ The best move was {LABELS[best]}. On average, {LABELS[move]} costs {chips} chips more "
        f"on this bet of {amount(hand.bet)}."
    )
