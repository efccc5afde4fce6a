"""Who is on the leaderboard."""

import heapq
from collections.abc import Collection, Iterable

from blackjack_helpers.game.money import plain
from blackjack_helpers.table_client.messages import Message
from blackjack_tools.table.ledger import Account

LEADERS = 10


def leaders(accounts: Iterable[Account], present: Collection[Account]) -> list[Message]:
    """The richest who have played a round. A name drops out once it is away and its owner has played under another."""
    played = sorted((account for account in accounts if account.last_deal), key=lambda account: account.last_deal)
    latest = {key: account.last_deal for account in played for key in account.key_hashes}
    in_use = [
        account
        for account in played
        if account in present or all(latest[key] == account.last_deal for key in account.key_hashes)
    ]
    best = heapq.nsmallest(LEADERS, in_use, key=lambda account: (-account.chips, account.restarts, account.name))
    return [{"name": account.name, "chips": plain(account.chips), "restarts": account.restarts} for account in best]
