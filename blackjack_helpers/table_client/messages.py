"""What a client may send, and how fast. docs/table.md describes every message."""

import json
import secrets
from typing import Any

from blackjack_helpers.errors import UserError

Message = dict[str, Any]

LONGEST_MESSAGE = 1_000
SHORTEST_KEY = 16
MESSAGES_A_SECOND, BURST = 20, 40

HOST_FIELDS: dict[str, dict[str, type]] = {
    "host": {"key": str},
    "rename": {"name": str, "to": str},
    "remove": {"name": str},
    "free": {"name": str},
    "door": {"open": bool},
    "new_game": {},
}
FIELDS: dict[str, dict[str, type]] = {
    "join": {"name": str, "key": str, "room": str},
    "claim": {"name": str, "key": str, "room": str, "code": str},
    "watch": {"table": int, "room": str},
    "bet": {"amount": int},
    "move": {"move": str, "step": int},
    "restart": {},
    "leave": {},
    "tables": {},
    "sit": {"table": int},
    "invite": {},
    "ping": {},
    **HOST_FIELDS,
}
KINDS = {str: "text", int: "a whole number", bool: "true or false"}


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
        wanted = ", ".join(f"{field} ({KINDS[kind]})" for field, kind in fields.items())
        raise Refusal("message", f"Besides its type, a {message['type']} message has {wanted or 'nothing'}.")
    return dict(message)


def is_code(typed: str, code: str) -> bool:
    return typed.isascii() and secrets.compare_digest("".join(typed.split()).upper(), code)


class RateLimit:
    """A bucket of messages that one connection may send, refilled at a steady rate."""

    def __init__(self, now: float) -> None:
        self.left, self.counted_at = float(BURST), now

    def spend(self, now: float) -> None:
        self.left = min(BURST, self.left + (now - self.counted_at) * MESSAGES_A_SECOND) - 1
        self.counted_at = now
        if self.left < 0:
            raise Refusal("speed", f"Too many messages: send at most {MESSAGES_A_SECOND} a second.")
