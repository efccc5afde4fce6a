"""The green table in a notebook."""

import re
from collections.abc import Collection, Sequence
from html import escape

from blackjack_helpers.game.cards import Card, name_of
from blackjack_helpers.pictures.cards import card_svg, cards_svg
from blackjack_helpers.pictures.panel import prose, style
from blackjack_helpers.pictures.values import brief, counted
from blackjack_helpers.runner.reading import DRAWING, cards_in, hands_shown
from blackjack_helpers.runner.rows import Row, is_card

MAX_LOG_CHARACTERS = 4_000
MOST_CARDS = 52


def felt_html(seats: str, cards_left: int | None, status: str, log: str) -> str:
    """The HTML of the seats, the deck, one line of status, and what the game printed."""
    deck = "" if cards_left is None else deck_html(cards_left)
    return table_html(f'<div class="bj-play"><div class="bj-seats">{seats}</div>{deck}</div>', status, log)


def seats_of(rows: Sequence[Row], face_up: Collection[Card]) -> str:
    """A student's variables. Whatever is no card is shown as it is."""

    def item_html(item: object) -> str:
        if isinstance(item, str) and is_card(item):
            return card_svg(item if item in face_up else None)
        return f'<code class="bj-no-card">{escape(brief(item))}</code>'

    def hand_html(value: object) -> str:
        return "".join(map(item_html, value[:MOST_CARDS] if isinstance(value, list) and value else [value]))

    return "".join(_seat_html(" = ".join(row.names), hand_html(row.value), kind="bj-variable") for row in rows)


def printed_seats(dialogue: str) -> str:
    """For a game that holds no cards: those that it printed, under the player that it named."""
    return "".join(seat_html(owner, cards) for owner, cards in sorted(hands_shown(dialogue).items()))


def seat_html(owner: str, cards: Sequence[Card | None], beside: str = "", below: str = "", kind: str = "") -> str:
    """One hand under its owner's name. `beside` and `below` are HTML."""
    return _seat_html(owner, cards_svg(cards[:MOST_CARDS]), beside, below, kind)


def _seat_html(label: str, hand: str, beside: str = "", below: str = "", kind: str = "") -> str:
    return (
        f'<div class="bj-seat {kind}" role="group" aria-label="{escape(label)}">'
        f'<div class="bj-label">{escape(label)}{beside}</div><div class="bj-hand">{hand}</div>{below}</div>'
    )


def deck_html(cards_left: int) -> str:
    pile = f'<div aria-hidden="true">{card_svg(None)}</div>' if cards_left else ""
    return f'<div class="bj-deck">{pile}<div class="bj-label">{counted(cards_left, "card")} left</div></div>'


def table_html(play: str, status: str, log: str | None, kind: str = "") -> str:
    """The felt around the HTML of the play, and the log unless it is None."""
    return (
        f'{style("felt")}<div class="bj-table tex2jax_ignore mathjax_ignore {kind}">'
        f'<div class="bj-felt">{play}<div class="bj-status" role="status">{prose(status)}</div></div>'
        f"{'' if log is None else _log_html(log)}</div>"
    )


def _log_html(log: str) -> str:
    if len(log) > MAX_LOG_CHARACTERS:
        log = "...\n" + log[-MAX_LOG_CHARACTERS:]
    return (
        '<div class="bj-log" role="group" aria-label="What your code printed" tabindex="0">'
        f"<pre>{DRAWING.sub(_drawing_html, escape(log))}</pre></div>"
    )


def _drawing_html(boxes: re.Match[str]) -> str:
    """Drawn cards as HTML that does not wrap, and that a screen reader reads as cards."""
    label = ", ".join(map(name_of, cards_in(boxes[0]))) or "A drawing"
    return f'<span class="bj-drawing" role="img" aria-label="{label}">{boxes[0]}</span>'
