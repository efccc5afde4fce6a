"""Finds people by any way in which their ids and names get written."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import Generic, TypeVar

Who = TypeVar("Who", bound=Hashable)

# These letters have no accent that Unicode could take off.
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
WINDOWS_CODE_PAGES = ("cp850", "cp852", "cp857", "cp775", "cp866", "cp737", "cp932", "cp936", "cp949", "cp950")
EXPONENT = re.compile(r"\d(?:[.,](?P<decimals>\d+))?E\+(?P<power>\d\d?)", re.IGNORECASE)


class Lookup(Generic[Who]):
    """Finds people by the closest match: an id, a shortened id, a name, then a name run together."""

    def __init__(self) -> None:
        self._by_id: dict[str, set[Who]] = defaultdict(set)
        self._by_short_id: dict[str, set[Who]] = defaultdict(set)
        self._by_name: dict[str, set[Who]] = defaultdict(set)
        self._by_letters: dict[str, set[Who]] = defaultdict(set)

    def add(self, who: Who, ids: Iterable[str], names: Iterable[str] = (), number: str = "") -> None:
        """Adds a person's ids and names. A download puts `number` after the name, as in leesam_12."""
        for key in map(id_key, ids):
            self._by_id[key].add(who)
            self._by_short_id[_without_zeros(key.partition("@")[0])].add(who)
        for name in names:
            self._by_name[name_key(name)].add(who)
            for letters in _run_together(name):
                self._by_letters[letters].add(who)
                self._by_letters[letters + id_key(number)].add(who)

    def with_id(self, text: str) -> set[Who]:
        key = id_key(text)
        return _among(self._by_id, key) or _among(self._by_short_id, _without_zeros(key))

    def find(self, text: str) -> set[Who]:
        login = id_key(text).partition("@")[0]
        return (
            self.with_id(text)
            or _among(self._by_id, login)
            or _among(self._by_name, name_key(text))
            or _among(self._by_letters, *_run_together(text))
        )


def _among(table: dict[str, set[Who]], *keys: str) -> set[Who]:
    return {who for key in keys if key for who in table.get(key, ())}


def plain_id(text: str) -> str:
    """An id as it was before a spreadsheet made it 11.0, 1,234, 1.1E+01 or ="007"."""
    if found := re.fullmatch(r"""(\d+)(?:\.0+|,00?)|="(\w+)"|'(\d+)""", text):
        return found[1] or found[2] or found[3]
    if re.fullmatch(r"\d{1,3}(,\d{3})+(\.0+)?", text):
        return text.partition(".")[0].replace(",", "")
    if EXPONENT.fullmatch(text) and not is_rounded(text):
        return str(int(Decimal(text.replace(",", "."))))
    return text


def is_rounded(text: str) -> bool:
    """Whether a spreadsheet has dropped some of an id's digits, as in 1.23457E+11."""
    found = EXPONENT.fullmatch(text)
    return found is not None and len(found["decimals"] or "") < int(found["power"])


def id_key(text: str) -> str:
    """An id or login without its case, or the # that Brightspace puts before it."""
    return plain_id(unicodedata.normalize("NFC", text).strip().removeprefix("#")).casefold()


def _without_zeros(key: str) -> str:
    return key.lstrip("0") if key.isdigit() else key


def name_words(text: str) -> list[str]:
    """The words of a name, without case, accents or punctuation."""
    plain = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold())).translate(PLAIN_LETTERS)
    return "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in plain).split()


def name_key(text: str) -> str:
    """A key that is the same for 'Núñez, José' and 'jose_nunez'."""
    return " ".join(sorted(name_words(text)))


def _run_together(name: str) -> list[str]:
    """The name as Canvas writes it, wherever the family name begins. Numbers keep their order."""
    words = name_words(name)
    starts = [0] if any(map(str.isdigit, words)) else range(len(words))
    return ["".join(words[start:] + words[:start]) for start in starts]


@cache
def spellings(name: str) -> tuple[str, ...]:
    """A name from a zip, then what it would be in each code page: Windows does not say which one it used."""
    found = [name]
    for read_as in () if name.isascii() else ("cp850", "cp437"):  # The first release read cp437.
        for page in WINDOWS_CODE_PAGES:
            with suppress(UnicodeError):
                found.append(name.encode(read_as).decode(page))
    return tuple(dict.fromkeys(found))
