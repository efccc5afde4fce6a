"""Playing cards as text, 9 columns by 7 rows each, for a terminal."""

from collections.abc import Sequence

from blackjack_helpers.game.cards import Card, rank_of

CARD_WIDTH = 9
DRAWING_CHARACTERS = "┌┐└┘─│░♠♥♦♣"
PLAIN_LETTERS = str.maketrans(DRAWING_CHARACTERS, "++++-|#SHDC")
RED, RESET = "\x1b[31m", "\x1b[0m"


def card_lines(card: Card | None) -> list[str]:
    """One card's rows, or those of a card's back for None."""
    if card is None:
        inside = ["░" * 7] * 5
    else:
        inside = [f" {rank_of(card):<6}", " " * 7, f"{card[-1]:^7}", " " * 7, f"{rank_of(card):>6} "]
    return ["┌───────┐", *(f"│{row}│" for row in inside), "└───────┘"]


def cards_text(cards: Sequence[Card | None], width: int = 80, colour: bool = False, plain: bool = False) -> str:
    """Cards side by side, wrapped to `width` columns. A `plain` drawing is all ASCII."""
    drawings = [
        [RED + line + RESET for line in card_lines(card)] if colour and card and card[-1] in "♥♦" else card_lines(card)
        for card in cards
    ]
    across = max(1, width // CARD_WIDTH)
    text = "\n".join(
        "".join(row)
        for start in range(0, len(drawings), across)
        for row in zip(*drawings[start : start + across], strict=True)
    )
    return text.translate(PLAIN_LETTERS) if plain else text
