"""Reads cards, totals and results in what a game printed, whatever its case, spacing and punctuation."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from blackjack_helpers.game.cards import RANK_NAMES, SUIT_NAMES, Card

YOU, DEALER = "You", "Dealer"
SPELLINGS = {word.upper(): short for names in (RANK_NAMES, SUIT_NAMES) for short, word in names.items()}
CARD = re.compile(
    r"(?=[\dAJQK])"  # This changes no match. It halves the time of a search.
    r"(?:((?<!\d)(?:10|[2-9])|(?<![a-z])[AJQK]) ?([♠♥♦♣])"
    r"|((?<!\d)(?:10|[2-9])|ace|jack|queen|king)[\W_]*of[\W_]*(spades|hearts|diamonds|clubs))",
    re.IGNORECASE,
)
THE_DEALER = r"dealer|(?:house|bank|computer|against|versus|vs)\b"
OWNER = re.compile(rf"(?<![a-z])(?={THE_DEALER}|you|player)", re.IGNORECASE)
NAMED = re.compile(rf"({THE_DEALER})|player[\W_]*([12])(?![\d♠♥♦♣])|you|player", re.IGNORECASE)
ABOUT_A_RESULT = re.compile(r"\b(win|won|los[est]|push|tie|draw\b|drew\b|takes it|beat|victor|congrat)", re.IGNORECASE)
_WINS, _LOSES = r"(?: have| has|'ve)? (?:wins?|won)\b", r"(?: have| has|'ve)? (?:loses?|lost)\b"
_BY_ITSELF = r"^\W*(?:(?:the )?(?:result|outcome)(?: is| was)?\W*|it's )?(?:a )?(?:{})\W*$"
CLAIMS = {
    "win": rf"\b(?:you|player){_WINS}|\bdealer{_LOSES}|{_BY_ITSELF.format('win|winner')}",
    "loss": rf"\b(?:you|player){_LOSES}|\bdealer{_WINS}|{_BY_ITSELF.format('loss|lose|loser')}",
    "push": _BY_ITSELF.format("push|tie|draw"),
}
DRAWING = re.compile(r"^ *┌.*\n(?: *│.*\n)+ *└.*", re.MULTILINE)
BOX, FACE = re.compile("│([^│]*)│"), re.compile(r"(10|[2-9AJQK]).*?([♠♥♦♣])")


class Remark(NamedTuple):
    """A line, or the part of a line that is about one player."""

    owner: str
    text: str
    cards: list[Card]


def cards_in(text: str) -> list[Card]:
    """The cards named in the text, as 'Q♣' or as 'Queen of Clubs', or drawn in boxes."""
    return [card for line in _unboxed(text).splitlines() for card in _cards_on(line)]


@lru_cache(maxsize=1024)
def _cards_on(line: str) -> list[Card]:
    return ["".join(SPELLINGS.get(part.upper(), part.upper()) for part in parts) for parts in CARD.findall(line)]


def hands_drawn(text: str) -> list[list[Card]]:
    """The face-up cards in each row of boxes."""
    return [_faces_in(drawing).split() for drawing in DRAWING.findall(text)]


@lru_cache(maxsize=64)
def _unboxed(text: str) -> str:
    """Each row of boxes becomes a line such as 'A♠ 10♦'."""
    return DRAWING.sub(lambda drawing: _faces_in(drawing[0]), text) if "┌" in text else text


@lru_cache(maxsize=256)
def _faces_in(drawing: str) -> str:
    rows = [BOX.findall(row) for row in drawing.splitlines()[1:-1]]
    faces = [FACE.search(" ".join(box)) for box in zip(*rows, strict=False)]
    return " ".join(face[1] + face[2] for face in faces if face)


@lru_cache(maxsize=256)
def squeezed(text: str) -> str:
    """Lower-case letters and digits alone. Two numbers in a row keep a space between them."""
    return re.sub(r"(?<!\d) | (?!\d)", "", re.sub(r"[\W_]+", " ", text.casefold()))


def without_addresses(text: str) -> str:
    """The text without the number in a printed function or method, which differs on every run."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def without_cards(text: str) -> str:
    return "\n".join(map(_line_without_cards, _unboxed(text).split("\n")))


@lru_cache(maxsize=1024)
def _line_without_cards(line: str) -> str:
    return CARD.sub(" ", without_addresses(line))


def remarks(text: str) -> list[Remark]:
    """The text in pieces, each with the player it is about. A piece that names nobody follows the one before."""
    found, owner = [], YOU
    for line in _unboxed(text).splitlines():
        for named, piece, cards in _pieces_of(line):
            owner = named or owner
            found.append(Remark(owner, piece, list(cards)))
    return found


@lru_cache(maxsize=512)
def _pieces_of(line: str) -> list[Remark]:
    """A game prints the same lines again and again, and several rules read each."""

    def owner_of(named: re.Match[str] | None) -> str:
        return "" if not named else DEALER if named[1] else f"Player {named[2]}" if named[2] else YOU

    return [
        Remark(owner_of(NAMED.match(piece)), piece, cards_in(piece)) for piece in OWNER.split(line) if piece.strip()
    ]


def hands_shown(text: str) -> dict[str, list[Card]]:
    """Each player's cards as last shown. A card named by itself joins the hand."""
    hands: dict[str, list[Card]] = {}
    for owner, words, cards in remarks(text):
        if not cards or (len(cards) > 12 and "hand" not in words.casefold()):
            continue
        if len(cards) > 1:
            hands[owner] = cards
        elif cards[0] not in hands.setdefault(owner, []) or "dealt" in words.casefold():
            hands[owner].append(cards[0])
    return hands


def totals_said(text: str, owner: str) -> list[int]:
    """The total given for a player: the last 'You have 24 points', or else every number said about them."""
    verb = "dealer(?:has|have)" if owner == DEALER else "youhave"
    if stated := re.findall(verb + r"(\d{1,9})point", squeezed(without_cards(text))):
        return [int(stated[-1])]
    about_them = " ".join(remark.text for remark in remarks(text) if remark.owner == owner)
    return numbers_in(about_them)


def numbers_in(text: str) -> list[int]:
    """The numbers said, apart from the ranks of cards and the 21 of 'over 21' or '19/21'."""
    words = re.sub(r"(?i)(/|over|past|of|than) ?21", "", without_cards(text))
    return [int(number) for number in re.findall(r"\d{1,9}", words)]


def gives_total(text: str, owner: str, total: int) -> bool:
    """Whether the text gives this total. Any number will do if none is said about them, as in '19 for you'."""
    if total in (totals_said(text, owner) or numbers_in(text)):
        return True
    with_numbers = [remark for remark in remarks(text) if numbers_in(remark.text)]
    name_first = all(OWNER.match(remark.text) for remark in with_numbers)
    one_each = {remark.owner for remark in with_numbers} >= {YOU, DEALER}
    stated = re.search(r"(youhave|dealerhas)\d+point", squeezed(without_cards(text)))
    return not (stated or (name_first and one_each)) and total in numbers_in(text)


def results_said(text: str, results: Iterable[str], ending: str) -> list[str]:
    """The results that fill a line of the text, or else those that are part of its ending."""
    lines = set(map(squeezed, text.splitlines()))
    whole_lines = [result for result in results if squeezed(result) in lines]
    return whole_lines or [result for result in results if squeezed(result) in squeezed(ending)]


@lru_cache(maxsize=256)
def results_claimed(line: str) -> frozenset[str]:
    """Of 'win', 'loss' and 'push', those that the line states beyond doubt. A line of the rules states none."""
    if re.search(r"\b(if|when|unless)\b|\?", line, re.IGNORECASE):
        return frozenset()
    return frozenset(result for result, claim in CLAIMS.items() if re.search(claim, line, re.IGNORECASE))


def line_about_the_result(text: str) -> str:
    """For quoting: the last line that seems to give a result, in whatever words."""
    return next(filter(ABOUT_A_RESULT.search, reversed(text.splitlines())), "").strip()[:100]
