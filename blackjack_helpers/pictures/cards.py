"""Playing cards as SVG, for the notebook and the shared table."""

from collections.abc import Callable, Iterable

from blackjack_helpers.game.cards import Card, name_of, rank_of

LEFT, MIDDLE, RIGHT = 25, 36, 47
CORNERS = [(x, y) for x in (LEFT, RIGHT) for y in (24, 76)]
SIX = [*CORNERS, (LEFT, 50), (RIGHT, 50)]
EIGHT = [*CORNERS, *((x, y) for x in (LEFT, RIGHT) for y in (41, 59))]
PIPS = {
    "2": [(MIDDLE, 24), (MIDDLE, 76)],
    "3": [(MIDDLE, 24), (MIDDLE, 50), (MIDDLE, 76)],
    "4": CORNERS,
    "5": [*CORNERS, (MIDDLE, 50)],
    "6": SIX,
    "7": [*SIX, (MIDDLE, 38)],
    "8": EIGHT,
    "9": [*EIGHT, (MIDDLE, 50)],
    "10": [*EIGHT, (MIDDLE, 32), (MIDDLE, 68)],
}
# Drawn, not typed: phones turn the suit characters into emoji.
SUIT_SHAPES = {
    "♠": "M0-5C2-2 5-1 5 1.5S2 4.5.7 2.7L1.8 5.5H-1.8L-.7 2.7C-2 4.5-5 4-5 1.5S-2-2 0-5Z",
    "♥": "M0 5C-2 2-5 .5-5-2.2S-1-6 0-2.8C1-6 5-4.9 5-2.2S2 2 0 5Z",
    "♦": "M0-5.5L4.2 0 0 5.5-4.2 0Z",
    "♣": "M-1.5-.9A2.4 2.4 0 1 1 1.5-.9A2.4 2.4 0 1 1 .7 2.4L1.8 5.5H-1.8L-.7 2.4A2.4 2.4 0 1 1-1.5-.9Z",
}


def card_svg(card: Card | None) -> str:
    """One card, or the back of a card for None."""
    return _framed(card, _face)


def large_print_svg(card: Card | None) -> str:
    """A card to be read from afar. Its left half says everything, so a hand can overlap."""
    return _framed(card, _large_face)


def _framed(card: Card | None, face: Callable[[Card], str]) -> str:
    label, drawing = ("face-down card", _back()) if card is None else (name_of(card), face(card))
    return (
        f'<svg class="bj-card" role="img" aria-label="{label}" viewBox="0 0 72 100" width="72" height="100">'
        f'<rect x=".5" y=".5" width="71" height="99" rx="6" fill="#fffdf8" stroke="#777"/>{drawing}</svg>'
    )


def cards_svg(cards: Iterable[Card | None]) -> str:
    return "".join(map(card_svg, cards))


def _face(card: Card) -> str:
    rank, suit = rank_of(card), card[-1]
    corner = f'<text x="10" y="16" font-size="14" letter-spacing="-1.5">{rank}</text>{_pip(suit, 10, 23, 0.65)}'
    if rank in PIPS:
        middle = "".join(_pip(suit, x, y, 1.15) for x, y in PIPS[rank])
    elif rank == "A":
        middle = _pip(suit, MIDDLE, 50, 3)
    else:
        middle = (
            '<rect x="20" y="20" width="32" height="60" rx="3" fill="#fbeec1" stroke="#b08a2e"/>'
            '<path d="M26 38l-2-11 7 5 5-8 5 8 7-5-2 11z" fill="#b08a2e"/>'
            f'<text x="36" y="58" font-size="19">{rank}</text>{_pip(suit, MIDDLE, 70, 1.1)}'
        )
    return _inked(suit, f'{corner}<g transform="rotate(180 36 50)">{corner}</g>{middle}')


def _large_face(card: Card) -> str:
    rank, suit = rank_of(card), card[-1]
    narrowed = ' textLength="34" lengthAdjust="spacingAndGlyphs"' if rank == "10" else ""
    corner = f'<text x="19" y="35" font-size="38"{narrowed}>{rank}</text>{_pip(suit, 19, 54, 2.1)}'
    return _inked(suit, corner + _pip(suit, 51, 77, 3))


def _inked(suit: str, drawing: str) -> str:
    ink = "#b3141f" if suit in "♥♦" else "#16181d"
    return f'<g fill="{ink}" font-family="Arial,sans-serif" font-weight="bold" text-anchor="middle">{drawing}</g>'


def _pip(suit: str, x: int, y: int, scale: float) -> str:
    return f'<path d="{SUIT_SHAPES[suit]}" transform="translate({x} {y}) scale({scale})"/>'


def _back() -> str:
    lattice = "".join(_pip("♦", x, y, 1.2) for x in (18, 30, 42, 54) for y in (18, 34, 50, 66, 82))
    return f'<rect x="5" y="5" width="62" height="90" rx="4" fill="#1d3f8f"/><g fill="#6f8fdc">{lattice}</g>'
