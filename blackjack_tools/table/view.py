"""A table as a message: the same for everyone, and with nothing secret in it."""

import math

from blackjack_helpers.game.money import plain
from blackjack_helpers.game.round import Round
from blackjack_helpers.game.seats import Seat
from blackjack_helpers.game.view import public_view
from blackjack_helpers.table_client.messages import Message
from blackjack_tools.table.dealer import Player, Table
from blackjack_tools.table.ledger import Account


def table_view(table: Table, now: float) -> Message:
    deadline = table.deadline()
    return {
        "type": "table",
        "number": table.number,
        "deal": table.deal,
        "step": table.step,
        "seconds": None if deadline == math.inf else round(max(deadline - now, 0), 1),
        "seats": [player and _seat_view(table, player) for player in table.seats],
        "round": table.round and _round_view(table, table.round),
    }


def _seat_view(table: Table, player: Player) -> Message:
    account = player.account
    return {
        "name": account.name,
        "chips": plain(account.chips - table.stake_of(player)),
        "bet": player.bet,
        "here": bool(player.listeners),
        "notice": account.notice,
        "last": _last_round(account),
    }


def _last_round(account: Account) -> Message | None:
    if account.last_net is None:
        return None
    return {"deal": account.last_deal, "net": plain(account.last_net), "forced": account.last_forced}


def _round_view(table: Table, game: Round) -> Message:
    """The round under today's names. It knows them as they were at the deal, and the host may have changed them."""
    view = public_view(game)
    seats = [
        seat | {"name": account.name, "insurance_net": _insurance_net(game, part), "forced": table.forced.get(account)}
        for seat, (account, part) in zip(view["seats"], table.parts.items(), strict=True)
        if not account.removed
    ]
    return view | {"turn": table.on_turn and table.on_turn.name, "seats": seats}


def _insurance_net(game: Round, part: Seat) -> int | float | None:
    """Play goes on only if the dealer has no blackjack, so by then the insurance is lost."""
    if game.phase == "insurance":
        return None
    return plain(part.insurance_winnings if game.phase == "over" else -part.insurance)
