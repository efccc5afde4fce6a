"""The green table in a notebook."""

from collections.abc import Mapping, Sequence
from html import escape

from blackjack_helpers.game.cards import Card
from blackjack_helpers.pictures.cards import card_svg, cards_svg
from blackjack_helpers.pictures.panel import prose, style
from blackjack_helpers.pictures.values import counted

MAX_LOG_CHARACTERS = 4_000


def felt_html(hands: Mapping[str, Sequence[Card | None]], cards_left: int | None, status: str, log: str) -> str:
    """The hands from the top of the table down, the deck, one line of status, and what the game printed."""
    seats = "".join(
        f'<div class="bj-seat" role="group" aria-label="{escape(owner)}"><div class="bj-label">{escape(owner)}</div>'
        f'<div class="bj-hand">{cards_svg(cards[:52])}</div></div>'
        for owner, cards in hands.items()
    )
    deck = ""
    if cards_left is not None:
        pile = f'<div aria-hidden="true">{card_svg(None)}</div>' if cards_left else ""
        deck = f'<div class="bj-deck">{pile}<div class="bj-label">{counted(cards_left, "card")} left</div></div>'
    if len(log) > MAX_LOG_CHARACTERS:
        log = "...\n" + log[-MAX_LOG_CHARACTERS:]
    return (
        f'{style("felt")}<div class="bj-table tex2jax_ignore mathjax_ignore">'
        f'<div class="bj-felt"><div class="bj-play"><div class="bj-seats">{seats}</div>{deck}</div>'
        f'<div class="bj-status" role="status">{prose(status)}</div></div>'
        f'<div class="bj-log" role="group" aria-label="What your code printed" tabindex="0">'
        f"<pre>{escape(log)}</pre></div></div>"
    )
