"""Reads text as people's programs save it."""

import re
from typing import NamedTuple

import chardet

from blackjack_helpers.errors import UserError

UNICODE = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be"
EXCELS = "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932 cp949 big5 gb18030 mac-roman"
LONG_ASCII = re.compile(rb"([\t-~]{16})[\t-~]+([\t-~]{16})")


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes) -> Decoded:
    sample = LONG_ASCII.sub(rb"\1\2", data)  # A marking sheet's English would outvote the marker's few words.
    found = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=f"{UNICODE} {EXCELS}".split())
    try:
        return Decoded(data.decode(encoding := found["encoding"] or "no text"), encoding)
    except (LookupError, UnicodeError):
        raise UserError("it is not text in any usual encoding.") from None


def say_how_it_was_read(name: object, decoded: Decoded) -> None:
    """No detector is sure of a short file, so a person gets to see."""
    if decoded.encoding.lower() not in UNICODE.split():
        sample = re.search(r"[\w ]{0,20}[^\0-\x7f][\w ]{0,20}", decoded.text)
        shown = sample[0].strip() if sample else ""
        print(f"Read {name} as {decoded.encoding}, which gives {shown!r}. If that is garbled, save it as UTF-8.")
