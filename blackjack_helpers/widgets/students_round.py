"""A round in which the student's functions from lesson 5 split, double and pay.

The engine still deals, keeps the turns and refuses illegal moves. What a function does stands, right or wrong, and the
exercise's own rule says which. The house steps in only when a function gives nothing that could lie on a table.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from blackjack_helpers.checks.call import Call, Student, Wrong
from blackjack_helpers.checks.diagnosis.choose import diagnose
from blackjack_helpers.checks.diagnosis.experiment import Experiment
from blackjack_helpers.checks.diagnosis.not_ready import unusable
from blackjack_helpers.checks.lesson import EXERCISES, Function
from blackjack_helpers.checks.shared_rules.hands import HandDict, hand_dict, is_hand, is_money
from blackjack_helpers.checks.verdict import Verdict
from blackjack_helpers.game.money import Money, exact, plain
from blackjack_helpers.game.round import Round
from blackjack_helpers.game.rules import MOST_HANDS, Rules
from blackjack_helpers.game.scoring import ACE, POINTS, score
from blackjack_helpers.game.seats import Hand, Seat
from blackjack_helpers.game.shoe import Shoe
from blackjack_helpers.pictures.casino import PLAYER
from blackjack_helpers.pictures.values import brief
from blackjack_helpers.runner.state import Snapshot, namespace_of

CARDS_LENT = 6
PAYING = ("settle_bet", "settle_insurance")
IT_STANDS = "The table shows what your function did."
HOUSE_STEPPED_IN = "The house did this job for you, so you can play on."


class StudentsRound(Round):
    """A round that calls the student's functions. `functions` and `faults` are keyed by the exercise's name."""

    def __init__(self, shoe: Shoe, bet: float, rules: Rules, chips: Money, functions: Mapping[str, Function]) -> None:
        self.shoe, self.functions = shoe, functions
        self.faults: dict[str, Verdict] = {}
        self.log = ""
        super().__init__(shoe, {PLAYER: bet}, rules, {PLAYER: chips})

    def _split(self, seat: Seat, hand: Hand) -> None:
        position = seat.hands.index(hand)
        call = self._call("split_hand", self.shoe.top(CARDS_LENT), list(map(_for_student, seat.hands)), position)
        if call is None:
            return super()._split(seat, hand)
        self._lay_out(seat, call, call.after[1])
        one_card_each = POINTS[hand.cards[0]] == ACE and self.rules.split_aces_one_card
        for finished in seat.hands if one_card_each else seat.hands[:position]:
            finished.done = True

    def _double(self, seat: Seat, hand: Hand) -> None:
        call = self._call("double_down", self.shoe.top(CARDS_LENT), _for_student(hand))
        if call is None:
            return super()._double(seat, hand)
        position = seat.hands.index(hand)
        self._lay_out(seat, call, [call.after[1] if each is hand else _for_student(each) for each in seat.hands])
        for finished in seat.hands[: position + 1]:
            finished.done = True

    def _settle(self) -> None:
        super()._settle()
        seat, dealer = self.seats[PLAYER], self.dealer.cards
        for hand in seat.hands:
            if call := self._call("settle_bet", _for_student(hand), dealer, float(self.rules.blackjack_pays)):
                hand.winnings = _money(call.result)
        if seat.insurance and (call := self._call("settle_insurance", plain(seat.bet), dealer)):
            seat.insurance_winnings = _money(call.result)
        seat.net = seat.insurance_winnings + sum(hand.winnings for hand in seat.hands)

    def _lay_out(self, seat: Seat, call: Call, hands: list[HandDict]) -> None:
        """Give the seat these hands, and take from the shoe as many cards as the call took from its deck."""
        for _ in range(len(call.before[0]) - len(call.after[0])):
            self.shoe.draw()
        seat.hands = list(map(_for_engine, hands))
        seat.staked = seat.insurance + sum(hand.bet for hand in seat.hands)

    def _call(self, name: str, *arguments: Any) -> Call | None:
        """The student's call, on copies and under the check's limits, or None if the house must do the job."""
        if name not in self.functions:
            return None
        exercise, function = EXERCISES[name], self.functions[name]
        if fault := unusable(exercise, {name: function}):
            self.faults[name] = replace(fault, note=HOUSE_STEPPED_IN)
            return None
        if name in self.faults and str(self.faults[name].mistake).startswith("stopped_"):
            return None  # Four hands must not wait for the same endless loop four times.
        with Snapshot(namespace_of(function)) as snapshot:
            try:
                call: Call = exercise.rule(Student(exercise, function, snapshot), *arguments)
            except Wrong as wrong:
                call = wrong.call
                note = IT_STANDS if _fits_on_a_table(call) else HOUSE_STEPPED_IN
                verdict = diagnose(Experiment(wrong.call, arguments, {}), find_line=False)
                self.faults.setdefault(name, replace(verdict, note=note))
        if call.run.returned:
            # Lists go by name, or the log would give away the next cards.
            named = zip(exercise.parameters, arguments, strict=True)
            shown = ", ".join(brief(value) if is_money(value) else parameter for parameter, value in named)
            ending = f"returned {brief(call.result)}" if name in PAYING else "ran"
            self.log += f"Your {name}({shown}) {ending}\n"
        self.log += "".join(f"    {line}\n" for line in call.run.dialogue.splitlines())
        return call if _fits_on_a_table(call) else None


def _fits_on_a_table(call: Call) -> bool:
    if not call.run.returned:
        return False
    if call.student.exercise.name in PAYING:
        return is_money(call.result)
    hands = call.after[1] if isinstance(call.after[1], list) else [call.after[1]]
    return 0 < len(hands) <= MOST_HANDS and all(map(is_hand, hands))


def _money(number: Any) -> Money:
    """The amount without a float's noise: 1.2 times 3 is 3.6."""
    return exact(round(float(number), 9))


def _for_student(hand: Hand) -> HandDict:
    return hand_dict(hand.cards, plain(hand.bet), hand.was_split)


def _for_engine(theirs: HandDict) -> Hand:
    # The engine starts every hand with two cards, and a student's may have any number.
    hand = Hand("2♠", "2♠", _money(theirs["bet"]), bool(theirs["was_split"]))
    hand.cards = list(theirs["cards"])
    hand.total, hand.soft = score(hand.cards)
    hand.done = hand.total >= 21
    return hand
