"""What a client may send, and how fast. docs/table-protocol.md describes every message."""

import json
import unicodedata
from typing import Any

from blackjack_helpers.errors import UserError

Message = dict[str, Any]

LONGEST_MESSAGE = 1_000
LONGEST_NAME = 24
SHORTEST_KEY = 16
MESSAGES_A_SECOND, BURST = 20, 40

FIELDS: dict[str, dict[str, type]] = {
    "join": {"name": str, "key": str, "room": str},
    "watch": {"table": int, "room": str},
    "bet": {"amount": int},
    "move": {"move": str, "step": int},
    "restart": {},
    "leave": {},
    "ping": {},
}


class Refusal(UserError):
    """A message that changes nothing. `about` is for programs, and the text for people."""

    def __init__(self, about: str, reason: str) -> None:
        super().__init__(reason)
        self.about = about


def parsed(text: str | bytes) -> Message:
    """The message, if it has exactly the fields of its type."""
    if len(text) > LONGEST_MESSAGE:
        raise Refusal("message", f"A message has at most {LONGEST_MESSAGE:,} characters.")
    try:
        message = json.loads(text)
        fields = FIELDS[message["type"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Refusal("message", f"A message is a JSON object whose type is one of: {', '.join(FIELDS)}.") from None
    if {field: type(value) for field, value in message.items() if field != "type"} != fields:
        wanted = ", ".join(f"{field} ({'text' if kind is str else 'a whole number'})" for field, kind in fields.items())
        raise Refusal("message", f"Besides its type, a {message['type']} message has {wanted or 'nothing'}.")
    return dict(message)


def tidy_name(typed: str) -> str:
    """The name with single spaces and composed accents, if it fits on a seat and can be seen."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    visible = name.replace("\u200c", "").replace("\u200d", "")  # Persian names and emoji need these joiners.
    if not visible.strip() or len(name) > LONGEST_NAME:
        raise Refusal("name", f"A name has 1 to {LONGEST_NAME} characters.")
    if not visible.isprintable():
        raise Refusal("name", "That name holds an invisible character. Type it again, without pasting.")
    return name


class Allowance:
    """A bucket of messages that one connection may send, refilled at a steady rate."""

    def __init__(self, now: float) -> None:
        self.left, self.counted_at = float(BURST), now

    def spend(self, now: float) -> None:
        self.left = min(BURST, self.left + (now - self.counted_at) * MESSAGES_A_SECOND) - 1
        self.counted_at = now
        if self.left < 0:
            raise Refusal("speed", f"Too many messages: send at most {MESSAGES_A_SECOND} a second.")
