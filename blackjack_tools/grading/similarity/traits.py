"""Reads an answer as traits: small pieces that outlast new names and a new layout. Code need not parse."""

import builtins
import keyword
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

CODE_RUN, IDIOM, PHRASE = 7, 3, 4  # in tokens, tokens and words

# Round brackets, commas and colons are left out, as formatters add them.
TOKEN = re.compile(
    r"""(?P<remark>\#.*|"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3})|[fr]?(?P<string>"[^"\n]*"|'[^'\n]*')"""
    r"""|(?P<name>[^\W\d]\w*)|\.?\w+|[-+*/=!<>]=|[^\s(),:;\\]"""
)
SENTENCE = re.compile(r"(?:[^.!?]|[.!?](?=\w))+")
WORD = re.compile(r"[^\W\d_]{2,}")
PYTHONS_NAMES = {*keyword.kwlist, *dir(builtins)}


class Kind(IntEnum):
    PLAIN_CODE = 0
    UNUSUAL_CODE = 1
    PHRASE = 2
    MISSPELLING = 3
    NAME = 4
    WHOLE_TEXT = 5
    WHOLE_CODE = 6
    MISTAKE = 7  # the whole code, where it fails its test


CODE = (Kind.PLAIN_CODE, Kind.UNUSUAL_CODE)
WHOLE = (Kind.WHOLE_TEXT, Kind.WHOLE_CODE, Kind.MISTAKE)
Trait = tuple[Kind, str]


class Piece(NamedTuple):
    text: str
    start: int
    end: int


class Given:
    """What the whole class was given to read, and which so counts for nothing."""

    def __init__(self, texts: Iterable[str], code: Iterable[str], plain_code: Iterable[str]) -> None:
        self.phrases: set[str] = set()
        self.words: set[str] = set()
        self.names = set(PYTHONS_NAMES)
        for text in texts:
            self.names.update(re.findall(r"\w+", text))
            words = WORD.findall(text.lower())
            self.words.update(words)
            self.phrases.update(*(_runs(words, length) for length in range(2, PHRASE + 1)))
        self.near_words = {near for word in self.words for near in _one_letter_less(word)}
        shapes = [_texts(_shape(each)) for each in code]
        self.code = {run for shape in shapes for run in _runs(shape, CODE_RUN)}
        shapes += [_texts(_shape(each)) for each in plain_code]
        self.idioms = {run for shape in shapes for run in _runs(shape, IDIOM)}

    def is_misspelt(self, word: str) -> bool:
        """One slip away from a word that was given, and not just another form of it."""
        forms = {word, word + "s", word + "d", *(word.removesuffix(ending) for ending in "sdry")}
        return self.words.isdisjoint(forms) and not self.near_words.isdisjoint(_one_letter_less(word))


def traits_in(answer: str, is_code: bool, given: Given) -> Iterator[tuple[Trait, int, int]]:
    """The traits, each with where it starts and ends."""
    passages = [(0, len(answer))]
    if is_code:
        yield from _code_traits(_shape(answer), given)
        tokens = list(TOKEN.finditer(answer))
        passages = [token.span() for token in tokens if token.lastgroup in ("remark", "string")]
        names = [token for token in tokens if token.lastgroup == "name" and len(token[0]) > 3]
        yield from (((Kind.NAME, name[0]), *name.span()) for name in names if name[0] not in given.names)
    for start, end in passages:
        for sentence in SENTENCE.finditer(answer, start, end):
            yield from _phrases(_words(answer, *sentence.span()), given)
    for word in WORD.finditer(answer):
        if (text := word[0].lower()) not in given.words and given.is_misspelt(text):
            yield (Kind.MISSPELLING, text), *word.span()


def names_in(code: str) -> set[str]:
    return {token[0] for token in TOKEN.finditer(code) if token.lastgroup == "name"}


def shape_of(code: str) -> str:
    return " ".join(_texts(_shape(code)))


def _shape(code: str) -> list[Piece]:
    """Its tokens, with every name that a student can choose made alike."""
    pieces = []
    for token in TOKEN.finditer(code):
        text, (start, end) = token[0], token.span()
        if token.lastgroup == "string":
            text = repr(re.sub(r"\{.*?\}", "", token["string"][1:-1]).strip().lower())
        elif token.lastgroup == "name" and text not in PYTHONS_NAMES:
            text = "name"
        elif text in ("+=", "-=", "*=", "/="):
            pieces += [Piece("=", start, end), Piece("name", start, end)]
            text = text[0]
        if token.lastgroup != "remark":
            pieces.append(Piece(text, start, end))
    return pieces


def _code_traits(shape: Sequence[Piece], given: Given) -> Iterator[tuple[Trait, int, int]]:
    texts = _texts(shape)
    idioms = _runs(texts, IDIOM)
    for at, run in enumerate(_runs(texts, CODE_RUN)):
        if run not in given.code:
            kind = Kind.PLAIN_CODE if idioms[at + (CODE_RUN - IDIOM) // 2] in given.idioms else Kind.UNUSUAL_CODE
            yield (kind, run), shape[at].start, shape[at + CODE_RUN - 1].end


def _phrases(words: Sequence[Piece], given: Given) -> Iterator[tuple[Trait, int, int]]:
    """A comment's phrases. A short comment is one, and one that is half quotation has none."""
    length = max(2, min(PHRASE, len(words)))
    phrases = _runs(_texts(words), length)
    quoted = {at + offset for at, phrase in enumerate(phrases) if phrase in given.phrases for offset in range(length)}
    for at, phrase in enumerate(phrases):
        if 2 * len(quoted.intersection(range(at, at + length))) < length:
            yield (Kind.PHRASE, phrase), words[at].start, words[at + length - 1].end


def _words(text: str, start: int, end: int) -> list[Piece]:
    return [Piece(word[0].lower(), *word.span()) for word in WORD.finditer(text, start, end)]


def _texts(pieces: Sequence[Piece]) -> list[str]:
    return [piece.text for piece in pieces]


def _runs(texts: Sequence[str], length: int) -> list[str]:
    return [" ".join(texts[at : at + length]) for at in range(len(texts) - length + 1)]


def _one_letter_less(word: str) -> set[str]:
    """With the word itself. Two words that differ by one slip have one of these in common."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))} if 4 <= len(word) <= 20 else set()
