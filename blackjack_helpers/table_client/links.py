"""The table's address: the links that the server hands out, and reading one as a student typed it."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode, urlsplit

from blackjack_helpers.errors import UserError

DEFAULT_PORT = 8765
THIS_COMPUTER = ("127.0.0.1", "localhost", "::1")


class Link(NamedTuple):
    host: str
    port: int
    room: str = ""

    def url(self, path: str = "", scheme: str = "http") -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{scheme}://{host}:{self.port}/{path}" + (f"?{urlencode({'room': self.room})}" if self.room else "")


def looks_like_address(typed: object) -> bool:
    """Whether it has a scheme, a port, a room code or a computer's number. A bare word is more likely a name."""
    signs = r"://|[\w\]]:\d{2,5}\b|room=|\d+(\.\d+){3}|localhost|\[::1\]"
    return isinstance(typed, str) and bool(re.search(signs, "".join(typed.split()), re.IGNORECASE))


def read_link(typed: object) -> Link:
    """Reads a typed address. Spaces, a missing http:// and the projector's own address all do."""
    is_address = looks_like_address(typed) and not re.search(r"[^\W\d]\s+[^\W\d]", str(typed))  # Not a sentence.
    text = "".join(str(typed).split()).strip("'\"<>.") if is_address else ""
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        if parts.scheme == "http" and parts.hostname and parts.hostname.encode("idna"):
            room = parse_qs(parts.query.lower()).get("room", [""])[0].upper()
            return Link(parts.hostname, parts.port or DEFAULT_PORT, room)
    except ValueError:
        pass
    raise UserError(
        f"{typed!r:.80} is not a table's address. Copy the whole address from the projector, in quotes. "
        f"It looks like 'http://192.168.1.20:{DEFAULT_PORT}/?room=ABC234'."
    )
