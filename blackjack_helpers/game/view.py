"""What everyone at the table may see of a round, as plain data that JSON can carry."""

from typing import Any

from blackjack_helpers.game.money import plain
from blackjack_helpers.game.round import Round
from blackjack_helpers.game.scoring import score
from blackjack_helpers.game.seats import Hand, Seat

View = dict[str, Any]


def public_view(game: Round) -> View:
    """The round as any player may see it. The hole card is None, and counts for nothing, until the end."""
    shown = game.dealer.cards if game.phase == "over" else [game.up_card]
    total, soft = score(shown)
    return {
        "phase": game.phase,
        "turn": game.turn.name if game.turn else None,
        "moves": game.moves(game.turn.name) if game.turn else [],
        "dealer": {"cards": [*shown] if game.phase == "over" else [*shown, None], "total": total, "soft": soft},
        "seats": [_seat_view(seat, game.hand) for seat in game.seats.values()],
    }


def _seat_view(seat: Seat, active: Hand | None) -> View:
    return {
        "name": seat.name,
        "chips": None if seat.chips is None else plain(seat.chips),
        "insurance": plain(seat.insurance),
        "net": plain(seat.net),
        "hands": [
            {
                "cards": [*hand.cards],
                "total": hand.total,
                "soft": hand.soft,
                "bet": plain(hand.bet),
                "active": hand is active,
                "outcome": hand.outcome,
                "winnings": plain(hand.winnings),
            }
            for hand in seat.hands
        ],
    }
