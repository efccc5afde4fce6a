"""General causes: what the record of a run shows, in any exercise."""

import pytest

from blackjack_helpers.checks.diagnosis.seen import general
from blackjack_helpers.checks.diagnosis.typing_errors import explain_syntax, syntax_error_in
from blackjack_helpers.checks.lesson import EXERCISES
from blackjack_helpers.checks.own.observe import observe
from blackjack_helpers.checks.own.rule import exercise_from
from tests.course import LESSON_OF, failure_of, reference, run_cell, solved

# The parameters and the master's result, an example, the body of a wrong answer, and what it must be told.
OWN = {
    "a position past a list that shrank": (
        "xs: [x for x in xs if x != 2]", [2, 2, 5, 9],
        "for i in range(len(xs)):\n    if xs[i] == 2:\n        xs.pop(i)\nreturn xs",
        "Line 3, `if xs[i] == 2:`, failed when `i` was `3` and `xs` had 3 items. `xs` had 4 before that, and line 4",
    ),
    "an item skipped": (
        "xs: [x for x in xs if x > 2]", [1, 2, 5],
        "ys = xs[:]\nfor y in ys:\n    if y <= 2:\n        ys.remove(y)\nreturn ys",
        "Line 5, `ys.remove(y)`, took `1` out of `ys`. The loop on line 3 skipped `2`.",
    ),
    "read after it was emptied": (
        "xs: sorted(xs)[:2]", [3, 9, 4],
        "ys = []\nwhile xs:\n    ys.append(min(xs))\n    xs.remove(min(xs))\nreturn xs[:2]",
        "read `xs` after line 5 had taken out its last item",
    ),
    "a swap that loses a value": (
        "xs: sorted(xs)", [7, 2], "xs[0] = xs[1]\nxs[1] = xs[0]\nreturn xs",
        "so it was lost.\nLine 2, `xs[0] = xs[1]`, put `2` into `xs`, in place of `7`.",
    ),
    "a return of what returns nothing": (
        "xs: xs[::-1]", [1, 2], "return xs.copy().reverse()", "`reverse` changes a list in place, and returns None.",
    ),
    "no return on this path": (
        "xs: len(xs)", [4], "if xs[0] > 5:\n    return 1", "The test `xs[0] > 5` on line 2 was false: `xs[0]` was `4`.",
    ),
    "a return in the first pass": (
        "xs: 9 in xs", [1, 9], "for x in xs:\n    if x == 9: return True\n    else: return False",
        "left the loop of line 2 after the first of 2 items",
    ),
    "a fresh start on each pass": (
        "xs: sum(xs)", [1, 9], "for x in xs:\n    total = 0\n    total += x\nreturn total",
        "It made `total` `0` again, when it had been `1`.",
    ),
    "a loop's variable changed": (
        "xs: [2 * x for x in xs]", [3], "ys = xs[:]\nfor y in ys:\n    y = y * 2\nreturn ys",
        "made `y` `6`, and no line of the loop used that",
    ),
    "a string compared with a number": (
        "xs: xs.count(1)", [1], "return len([x for x in xs if x == '1'])", "`x == '1'` compared `1` with `'1'`",
    ),
    "the first wrong item, and not its twin": (
        "xs: list(dict.fromkeys(xs))", [3, 1, 3],
        "ys = []\nfor i in range(len(xs)):\n    if i == 0 or xs[i] != xs[i - 1]:\n        ys.append(xs[i])\nreturn ys",
        "`i` was `2`",
    ),
    "an item passed over": (
        "xs: [x for x in xs if x >= 5]", [5, 6],
        "ys = []\nfor x in xs:\n    if x > 5:\n        ys.append(x)\nreturn ys",
        "when `x` was `5`. The test `x > 5` on line 4 was false",
    ),
    "a second name": (
        "xs: sorted(xs)", [2, 1], "ys = xs\nys.sort()\nreturn ys", "Line 2, `ys = xs`, gave `xs` that second name",
    ),
    "an endless loop": (
        "xs: len(xs)", [2], "i = 0\nwhile i < len(xs):\n    n = i + 1\nreturn n", "`i` was `0` every time",
    ),
    "a list that grows in its loop": (
        "xs: xs + xs", [2], "for x in xs:\n    xs.append(x)", "to which line 3 keeps adding",
    ),
    "a list of nine numbers, in full": (
        "xs: sum(xs)", list(range(1, 10)), "return 0", "f([1, 2, 3, 4, 5, 6, 7, 8, 9]) returned 0",
    ),
}  # fmt: skip
ASK = "ask_letter('Would you like to hit or stand (H/S)? ', ['H', 'S'])"
# An exercise, pairs of old and new text for the master's answer, and what it must be told.
OURS = {
    "a copy changed": ("deal_card", "deck.pop()", "list(deck).pop()", "`list(deck)` made a new list out of `deck`"),
    "a value taken out": (
        "double_down", "hand['bet'] = ", "bet = ", "made `bet` `20`, and no line stored that in `hand`",
    ),
    "an answer that matches no test": (
        "play_one_hand", "while answer == 'H'", "while answer != 'done'", ASK, "input('H/S? ')",
        "if answer == 'H':", "if answer == 's':\n            answer = 'done'\n        if answer == 'h':",
        "`answer == 's'` on line 19 and `answer == 'h'` on line 21 were false: `answer` was `'S'`",
    ),
    "the test that ended the asking": (
        "play_one_hand", "if best_points(player) < 21", "if best_points(player) < 21 != best_points(dealer)",
        "`best_points(player)` was `20` and `best_points(dealer)` was `21`",
    ),
    "the return that was reached": (
        "play_one_hand", "    while dealer_hits", "    if best_points(player) == 21:\n        return 'win', True\n"
        "    while dealer_hits", "`return 'win', True`, came first. The test `best_points(player) == 21`",
    ),
    "the line that spoilt a helper's list": (
        "play_one_hand", "[dealer[0], '##'])", "[dealer[0], '##'])\n    dealer[1] = '##'",
        "called `dealer_hits` when `dealer` was `['8♦', '##']`. Line 11, `dealer[1] = '##'`, put `'##'` into",
    ),
    "a way out that is never taken": (
        "dealer_turn", "while hand_points(hand) < 17:", "while True:\n        if hand_points(hand) > 20:\n"
        "            break\n        if hand_points(hand) > 17:\n            continue",
        "`hand_points(hand)` was `14`, then `18` from then on",
    ),
    "only up to the first wrong step": (
        "main", "hand1 <= 21 and hand2 <= 21", "len(deck) > 0", "stayed true: `len(deck)` was `46`",
    ),
    "a total that is out of date": (
        "play_blackjack_hand", "answer = 'y'", "answer, points = 'y', 0\n    points = hand_points(hand)",
        "have', hand_points(hand)", "have', points", "After that, line 14 added `'4♥'` to `hand`.",
    ),
    "a hit that goes to the dealer": (
        "play_against_dealer", "            deal_card(deck, player)", "            deal_card(deck, dealer)",
        "added `'9♦'` to `dealer`",
    ),
    "the dealer's list printed as the player's": (
        "play_against_dealer", "'Your Hand:', player", "'Your Hand:', dealer", "when `dealer` was `['8♦', 'J♠']`",
    ),
    "one list for two hands": (
        "play_against_dealer", "dealer = []", "dealer = player", "`player` and `dealer` point at the same list",
    ),
    "a pair that only generated cases hold": (
        "split_hand", "    pair = hands[position]", "    pair = hands[position]\n"
        "    if pair['cards'][0][:-1] > pair['cards'][1][:-1]:\n        return", "was `'K'`",
    ),
    "a tie that only generated cases hold": (
        "play_against_dealer", "    dealer_turn(", "    if hand_points(player) != hand_points(dealer):\n"
        "        dealer_turn(", "The test `hand_points(player) != hand_points(dealer)` on line 21 was false",
    ),
}  # fmt: skip
SYNTAX = {
    "if x:\n    pass\nelse if y:\n    pass": "one word",
    "if x:\n    pass\nelse y > 1:\n    pass": "takes no test",
    "if rank = 'A':\n    pass": "needs `==`",
    "if x == 1 or x = 2:\n    pass": "needs `==`",
    "if x =< 1:\n    pass": "comes second",
    "def f():\n    x = 1\nreturn x": "not inside the function",
    "if x:\n    break": "not inside any loop",
    "for x in xs[1:]\n    pass": "ends with a colon",
    "if x == ':'\n    pass": "ends with a colon",
    "x = [1, 2\ny = 3": "nothing closes it",
    "print('Dealer's hand')": "apostrophe",
    "if x:\n    pass\ny = 1\nelse:\n    pass": "line up with an `if`",
    "for x of xs:\n    pass": "as far as `for x`",
}


@pytest.fixture(autouse=True)
def strictly(monkeypatch):
    monkeypatch.setattr(general, "ODD_VALUES", ())
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")  # No near miss is looked for.


def own_failure(master, example, body, monkeypatch):
    notebook = run_cell(f"f = lambda {master}", {"__name__": "__main__"})
    monkeypatch.setitem(EXERCISES.data, "f", exercise_from("f", observe("f", notebook, "07_own", [example])))
    return failure_of("f", run_cell("def f(xs):\n    " + body.replace("\n", "\n    "), notebook))


@pytest.mark.parametrize("kind", OWN)
def test_an_own_exercise_is_told_what_was_seen(kind, monkeypatch):
    *exercise, words = OWN[kind]
    assert words in own_failure(*exercise, monkeypatch).text()


def test_no_small_change_is_promised_on_a_few_examples(monkeypatch):
    monkeypatch.delenv("NBGRADER_EXECUTION")
    assert "small change" not in own_failure("xs: xs[0] ** 2", [2], "return xs[0] - 2", monkeypatch).advice


@pytest.mark.parametrize("kind", OURS)
def test_our_exercise_is_told_what_was_seen(kind):
    exercise, *edits, words = OURS[kind]
    source = reference(exercise)
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new, 1)
    failure = failure_of(exercise, solved(LESSON_OF[exercise], source))
    assert words in failure.advice
    assert failure.text().startswith(f"{failure.facts}\n{failure.advice}")


def test_a_game_need_not_strip_spaces():
    source = reference("play_one_hand").replace(ASK, "input('H/S? ').upper()")
    notebook = solved("04_terminal", source)
    assert [failure_of("play_one_hand", notebook, hidden) for hidden in (False, True)] == [None, None]


def test_every_exercise_with_an_input_has_generated_cases():
    for exercise in map(EXERCISES.__getitem__, LESSON_OF):
        assert exercise.cases == [()] or len(exercise.every_case) > len(exercise.cases), exercise.name


@pytest.mark.parametrize("cell", SYNTAX)
def test_a_syntax_error_is_explained_by_pythons_message(cell):
    error = syntax_error_in(cell)
    assert SYNTAX[cell] in explain_syntax(error).advice
    assert error.text.strip() in map(str.strip, cell.splitlines())
