"""Reads a file of any kind as bare letters and digits, so that one text looks the same however it was saved."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from blackjack_helpers.errors import UserError
from blackjack_helpers.storage import decode

MAX_UNPACKED_BYTES = 200_000_000
MAX_DEPTH = 4  # of archives within archives
STREAMS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, ValueError, RuntimeError)
# HTML's and XML's tags and entities, the macros of a LaTeX export, and JSON's escapes.
MARKUP = re.compile(r"</?[a-zA-Z][^<>\n]*>|&#?\w+;|\\PY\{[\w+]*\}|\\PYZ\w\w|\\u[0-9a-fA-F]{4}|\\[nrt]")


class Part(NamedTuple):
    """A file, or one that is packed in it."""

    name: str
    text: str
    is_read_whole: bool


def bare(text: str) -> str:
    return re.sub("[^a-zA-Z0-9]+", "", MARKUP.sub("", text))


def parts_of(name: str, data: bytes, depth: int = 0) -> list[Part]:
    try:
        if depth < MAX_DEPTH and (members := list(_unpacked(name, data))):
            return [part for member in members for part in parts_of(*member, depth + 1)]
        return [Part(name, decode(data).text, not data.startswith(b"%PDF"))]
    except (UserError, *DAMAGED):  # An editor's swap file or a tar still holds plain text among the rest.
        return [Part(name, data.decode("latin-1"), False)]


def _unpacked(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    if data.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _refuse_above_the_limit(sum(member.file_size for member in archive.infolist()))
            yield from ((f"{name}/{member.filename}", archive.read(member)) for member in archive.infolist())
    for start, opened in STREAMS.items():
        if data.startswith(start):
            content = opened(io.BytesIO(data)).read(MAX_UNPACKED_BYTES + 1)
            _refuse_above_the_limit(len(content))
            yield name, content


def _refuse_above_the_limit(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise UserError("it is too large to unpack.")
