"""Which names may stand on a seat."""

import unicodedata

from blackjack_helpers.table_client.messages import Refusal

LONGEST_NAME = 24
JOINERS = "\u200c\u200d"  # Persian names and emoji need these.
# Unicode calls these letters and symbols, but they draw nothing: Hangul fillers, empty Braille and the like.
BLANKS = "\u115f\u1160\u3164\uffa0\u2800\ufffc\U0001d159\U00013441\U00013442"
SPECKS = " .,'·"
FAINT_KINDS = ("Mn", "Mc", "Me", "Cf", "Lm", "Sk", "Pc", "Pd")  # Accents on their own, joiners, underscores and dashes.
PASSES_FOR = {"d": "ԁᴅ", "e": "3еεᴇ", "a": "4@аαɑᴀ", "l": "1i|!іιӏʟ", "r": "гʀ"}
AS_READ = {ord(lookalike): letter for letter, lookalikes in PASSES_FOR.items() for lookalike in lookalikes}


def tidy_name(typed: str) -> str:
    """The name with single spaces and composed accents, if it fits on a seat, can be seen and is not the dealer's."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not 1 <= len(name) <= LONGEST_NAME:
        raise Refusal("name", f"A name has 1 to {LONGEST_NAME} characters.")
    if any(each in BLANKS or not (each.isprintable() or each in JOINERS) for each in name):
        raise Refusal("name", "That name holds an invisible character. Type it again, without pasting.")
    if all(each in SPECKS or unicodedata.category(each) in FAINT_KINDS for each in name):
        raise Refusal("name", "That name looks blank. Put a letter, a digit or an emoji in it.")
    if _reads_as_dealer(name):
        raise Refusal("name", "The table already has a dealer. Choose another name.")
    return name


def _reads_as_dealer(name: str) -> bool:
    plain = unicodedata.normalize("NFKD", name).casefold()
    readings = ("".join(filter(str.isalpha, text)) for text in (plain, plain.translate(AS_READ)))
    return any(reading.removeprefix("the") == "dealer" for reading in readings)
