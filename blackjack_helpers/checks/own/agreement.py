"""What holds for a whole exercise, and so can be settled only when its visible and hidden records are both there."""

from collections.abc import Iterator, Sequence
from typing import Any

from blackjack_helpers.checks.own.recording import FORMAT, Recording, Row, rows_of
from blackjack_helpers.display import Misuse
from blackjack_helpers.pictures.values import call_text

ROW_KEYS_OF_FORMAT_2 = {"answers", "seed", "raises"}


def agree(name: str, records: Sequence[Recording]) -> str:
    """Changes the records. Returns what their author must still be asked, if anything."""
    rows = [row for record in records for row in rows_of(record)]
    said = {record.pop("arguments") for record in records if "arguments" in record}
    if len(said) > 1:
        raise Misuse(f"The checks of {name} disagree about `arguments`. Give it once, beside `examples`.")
    prints = any("prints" in row for row in rows)
    has_a_result = any(row["returns"] is not None for row in rows)
    if said == {"any"} and not (prints or has_a_result):
        raise Misuse(f'{name} returns and prints nothing, so with `arguments="any"` an empty answer would pass.')
    has_both_kinds_of_number = {int, float} <= set(_types_in([row["returns"] for row in rows]))
    for row in rows if prints else ():
        row.setdefault("prints", [])
    for record in records:
        if said == {"any"}:
            record["arguments"] = "any"
        if has_both_kinds_of_number:
            record["numbers"] = "by value"
        if record.keys() & {"arguments", "numbers"} or any(row.keys() & ROW_KEYS_OF_FORMAT_2 for row in rows):
            record["format"] = FORMAT
    changing = [row for row in rows if "leaves" in row]
    return _question(name, records[0]["parameters"], changing[0]) if changing and has_a_result and not said else ""


def _question(name: str, parameters: Sequence[str], row: Row) -> str:
    states = zip(parameters, row["given"], row["leaves"], strict=False)
    changed = next((parameter for parameter, before, after in states if after != before), "an argument")
    return (
        f"{name} returns a value, and {call_text(name, row['given'])} also changes `{changed}`. Must every answer "
        'make that change? Beside `examples`, add `arguments="as mine"` if it must, or `arguments="any"` if not.'
    )


def _types_in(value: Any) -> Iterator[type]:
    yield type(value)
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ():
        yield from _types_in(part)
