"""Asking and drawing, on whatever the terminal or the pipe can do."""

import io
import os
import shutil
import sys
from collections.abc import Sequence

from blackjack_helpers.game.cards import Card
from blackjack_helpers.pictures.text_cards import DRAWING_CHARACTERS, cards_text


def read_piped_text_leniently() -> None:
    """Accept any line ending, and let a stray byte spoil one answer, not the game."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape", newline=None)


def ask(question: str) -> str:
    if sys.stdin is None:
        raise EOFError
    answer = input(f"{question} ")
    if not sys.stdin.isatty():
        print()
    return answer.removeprefix("\ufeff")  # Notepad and PowerShell start a file with this mark.


def ask_either(question: str, first: str, second: str) -> str:
    """One of two words, typed whole or by its first letter."""
    while True:
        answer = "".join(ask(question).lower().split())
        for word in (first, second):
            if answer in (word, word[0]):
                return word
        print(f"Please type {first[0]} for {first} or {second[0]} for {second}.")


def draw(cards: Sequence[Card | None]) -> None:
    print(cards_text(cards, shutil.get_terminal_size().columns, _has_colour(), plain=not _can_encode_cards()))


def _has_colour() -> bool:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # The old Windows console prints colour codes as text. The terminals that obey them set one of these.
    return os.name != "nt" or any(name in os.environ for name in ("WT_SESSION", "TERM_PROGRAM", "TERM"))


def _can_encode_cards() -> bool:
    try:
        DRAWING_CHARACTERS.encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        return False
    return True
