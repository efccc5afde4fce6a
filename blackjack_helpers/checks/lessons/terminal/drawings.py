"""A function that returns a picture as a list of strings."""

from collections.abc import Sequence

from blackjack_helpers.checks.call import Call, FailedCall, same
from blackjack_helpers.checks.lesson import Function, Kind, Mistake
from blackjack_helpers.pictures.values import brief, counted


def should_draw(call: Call, rows: Sequence[str]) -> None:
    """Name the first row that differs, since two whole pictures on one line are hard to compare."""
    call.should_return_a(list, f"a list of {len(rows)} strings")
    if len(call.result) != len(rows):
        facts = f"returned a list of {counted(len(call.result), 'item')}, but should return {len(rows)} rows."
        call.fail(Kind.PART, facts, call.result, rows, about="height")
    for position, (came, expected) in enumerate(zip(call.result, rows, strict=True)):
        if not same(came, expected):
            facts = f"has `{brief(came)}` at position {position}, but should have `{brief(expected)}`."
            call.fail(Kind.PART, facts, came, expected, about="row")
    call.should_change_nothing()


def card_sliced_wrongly(call: FailedCall) -> str | None:
    if call.problem == "row" and isinstance(call.before[0], str) and isinstance(call.came, str):
        came, expected = (row.strip("│ ") for row in (call.came, call.expected))
        if came and expected and came != expected and came in call.before[0]:
            return f"This row shows {came!r} where {expected!r} belongs."
    return None


def row_of_another_width(call: FailedCall) -> str | None:
    if call.problem == "row" and isinstance(call.came, str) and len(call.came) != len(call.expected):
        if call.came.replace(" ", "") == call.expected.replace(" ", ""):
            cause = "A ten's rank is longer. What pads any rank to one width?" if "│ 10" in call.expected else ""
            widths = f"This row is {len(call.came)} characters long, and should be {len(call.expected)}."
            return f"{widths} {cause or 'Count its spaces.'}"
    return None


MISTAKES: list[Function] = [
    Mistake("rows_joined", on=Kind.RESULT,
            when=lambda call: isinstance(call.result, str) and call.result.count("\n") >= 6,
            say="This is one long string. Keep the rows apart, in a list: the caller joins them when it prints."),
    Mistake("rows_stuck_together", on="height",
            when=lambda call: isinstance(call.before[0], str)
                and "".join(map(str, call.came)) == "".join(call.expected),
            say="Two rows have become one. Python joins strings that stand side by side, so look for a lost comma."),
    Mistake("row_is_no_string", on="row", when=lambda call: isinstance(call.came, list | tuple),
            say="This row is still in pieces. Commas and `append` keep pieces apart. What joins two strings?"),
    Mistake("keyboard_bar", on="row", when=lambda call: "|" in str(call.came),
            say="The `|` on your keyboard is a different character from `│`. Copy the one in `blank`."),
    Mistake("ten_cut_short", on="row",
            when=lambda call: "10" in call.expected and "1" in str(call.came) and "10" not in str(call.came),
            say="The ten lost a digit. Which slice keeps everything but the suit?"),
    card_sliced_wrongly,
    row_of_another_width,
    Mistake("padded_on_the_wrong_side", on="row",
            when=lambda call: sorted(str(call.came)) == sorted(call.expected) and call.expected.count("│") == 2,
            say="The right characters are there, in the wrong places. On which side do the spaces go?"),
]  # fmt: skip
