"""ASCII in place of our signs, where the output's encoding lacks them, as a pipe's does on Windows."""

import codecs

from blackjack_helpers.pictures.text_cards import PLAIN_LETTERS

OR_PLAIN_SIGNS = "blackjack-plain-signs"
"""For the `errors` of a stream or of `encode`."""

SIGNS = PLAIN_LETTERS | str.maketrans({"✓": "+", "✗": "x", "○": "o", "◀": "<-", "→": "->", "…": "...", "⌘": "Cmd+"})


def _plain(error: UnicodeError) -> tuple[str, int]:
    """Replaces our signs with plain ones. Any other character is escaped, so two names never look the same."""
    assert isinstance(error, UnicodeEncodeError)
    plain = error.object[error.start : error.end].translate(SIGNS)
    return plain.encode("ascii", "backslashreplace").decode("ascii"), error.end


codecs.register_error(OR_PLAIN_SIGNS, _plain)
