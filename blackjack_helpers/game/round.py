"""One round of casino blackjack, as a state machine: insurance, then playing, then over."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Literal

from blackjack_helpers.errors import UserError
from blackjack_helpers.game.cards import Card
from blackjack_helpers.game.money import Money, exact, half, winnings
from blackjack_helpers.game.rules import DEFAULT_RULES, Rules
from blackjack_helpers.game.scoring import ACE, POINTS, is_pair, outcome_of
from blackjack_helpers.game.seats import Hand, Seat
from blackjack_helpers.game.shoe import InfiniteShoe, Shoe

Phase = Literal["insurance", "playing", "over", "cancelled"]

PLAYING_MOVES = ("hit", "stand", "double", "split")
INSURANCE_MOVES = ("insure", "decline")
MOVES = PLAYING_MOVES + INSURANCE_MOVES
NUMBERS = (int, float, Decimal)
HIGHEST_BET = 10**12
DECIMAL_PLACES = 6


class IllegalMove(UserError):
    """A move or bet that the rules refuse. The message says why, and nothing has changed."""


def checked_bet(bet: object, bankroll: Money | None = None) -> Money:
    """The bet as exact money, if a player with this bankroll may place it."""
    is_nan = bet != bet
    if not isinstance(bet, NUMBERS) or bet is True or is_nan or not 0 < bet <= HIGHEST_BET:
        raise IllegalMove(f"A bet is a number of chips above 0 and up to {HIGHEST_BET:,}.")
    amount = exact(bet)
    if amount != round(amount, DECIMAL_PLACES):
        raise IllegalMove(f"A bet has at most {DECIMAL_PLACES} decimal places.")
    if bankroll is not None and amount > bankroll:
        raise IllegalMove(f"You cannot bet {amount}: you have {bankroll}.")
    return amount


class Round:
    """One round. It deals at once: a card to each seat, the up card, a second to each seat, the hole card.

    `turn` is the seat that must act, and `hand` the hand it acts on. Both are None when the round has ended.
    """

    def __init__(
        self,
        shoe: Shoe | InfiniteShoe,
        bets: Mapping[str, Money | float],
        rules: Rules = DEFAULT_RULES,
        bankrolls: Mapping[str, Money | float] | None = None,
    ) -> None:
        if not bets:
            raise IllegalMove("A round needs at least one bet.")
        self.rules = rules
        self.seats: dict[str, Seat] = {}
        for name, bet in bets.items():
            bankroll = None if bankrolls is None else exact(bankrolls[name])
            self.seats[name] = Seat(name, checked_bet(bet, bankroll), bankroll)
        shoe.start_round()
        self._draw = draw = shoe.draw
        first_cards = [(seat, draw()) for seat in self.seats.values()]
        self.up_card: Card = draw()
        for seat, first in first_cards:
            seat.hands.append(Hand(first, draw(), seat.bet))
        self.dealer = Hand(self.up_card, draw())
        self.turn: Seat | None = None
        self.hand: Hand | None = None
        self.phase: Phase = "insurance"
        self._to_ask: list[Seat] = []
        if POINTS[self.up_card] == ACE:
            self._to_ask = [seat for seat in self.seats.values() if seat.can_afford(half(seat.bet))]
        self._advance()

    def moves(self, name: str) -> list[str]:
        """The moves that this player may make now."""
        return [move for move in MOVES if not self.refusal(name, move)]

    def refusal(self, name: str, move: str) -> str | None:
        """Why this player may not make this move now, or None if they may."""
        seat, hand = self.turn, self.hand
        if seat is None or hand is None:
            return "The round is over."
        if seat.name != name:
            return "It is not your turn." if name in self.seats else "You have no bet in this round."
        if move not in MOVES:
            return f"That is not a move. The moves are {', '.join(MOVES)}."
        if self.phase == "insurance":
            return None if move in INSURANCE_MOVES else "First take or decline the insurance."
        if move == "hit" or move == "stand":
            return None
        if move == "double":
            if len(hand.cards) != 2:
                return "You can double only on a hand's first two cards."
            if hand.was_split and not self.rules.double_after_split:
                return "This table does not allow doubling after a split."
        elif move == "split":
            if not is_pair(hand.cards):
                return "You can split only two cards of equal value."
            if len(seat.hands) >= self.rules.max_hands:
                return f"You have as many hands as this table allows ({self.rules.max_hands})."
        else:
            return "Insurance is offered only under a dealer's ace, before anyone plays."
        return None if seat.can_afford(hand.bet) else f"You need {hand.bet} chips to {move}, and have {seat.chips}."

    def act(self, name: str, move: str) -> None:
        """Make a move, or raise IllegalMove."""
        if reason := self.refusal(name, move):
            raise IllegalMove(reason)
        seat, hand = self.turn, self.hand
        assert seat and hand
        if move == "hit":
            hand.take(self._draw())
        elif move == "stand":
            hand.done = True
        elif move == "double":
            self._double(seat, hand)
        elif move == "split":
            self._split(seat, hand)
        elif move == "insure":
            seat.insurance = half(seat.bet)
            seat.staked += seat.insurance
        self._advance()

    def stand_idle(self) -> None:
        """End the turn of the seat that must act: decline its insurance, or stand all its hands."""
        seat, phase = self.turn, self.phase
        while seat and self.turn is seat and self.phase == phase:
            self.act(seat.name, "decline" if phase == "insurance" else "stand")

    def cancel(self) -> None:
        """Return every stake of a round cut short. A finished round stays as it ended."""
        if self.turn:
            self.phase, self.turn, self.hand = "cancelled", None, None
            for seat in self.seats.values():
                seat.staked = 0

    def _double(self, seat: Seat, hand: Hand) -> None:
        seat.staked += hand.bet
        hand.bet *= 2
        hand.take(self._draw())
        hand.done = True

    def _split(self, seat: Seat, hand: Hand) -> None:
        halves = [Hand(card, self._draw(), hand.bet, was_split=True) for card in hand.cards]
        if POINTS[hand.cards[0]] == ACE and self.rules.split_aces_one_card:
            halves[0].done = halves[1].done = True
        position = seat.hands.index(hand)
        seat.hands[position : position + 1] = halves
        seat.staked += hand.bet

    def _advance(self) -> None:
        """Find who acts next, or finish the round."""
        if self._to_ask:
            self.turn = self._to_ask.pop(0)
            self.hand = self.turn.hands[0]
            return
        self.phase = "playing"
        dealer = self.dealer
        if dealer.total < 21:
            anyone_waiting = False
            for seat in self.seats.values():
                for hand in seat.hands:
                    if not hand.done:
                        self.turn, self.hand = seat, hand
                        return
                    anyone_waiting = anyone_waiting or (hand.total <= 21 and not hand.blackjack)
            while anyone_waiting and self.rules.dealer_hits(dealer.total, dealer.soft):
                dealer.take(self._draw())
        self._settle()

    def _settle(self) -> None:
        self.phase, self.turn, self.hand = "over", None, None
        dealer_blackjack = self.dealer.blackjack
        for seat in self.seats.values():
            seat.staked = 0
            seat.net = seat.insurance_winnings = seat.insurance * (2 if dealer_blackjack else -1)
            for hand in seat.hands:
                hand.outcome = outcome_of(hand.total, self.dealer.total, hand.blackjack, dealer_blackjack)
                hand.winnings = winnings(hand.outcome, hand.bet, self.rules)
                seat.net += hand.winnings
