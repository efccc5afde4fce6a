"""Questions on a student's own function. The functions here are model-written."""

import inspect
from random import Random

import pytest

from blackjack_helpers.checks.catalogue import exercise_called
from blackjack_helpers.checks.questions.inputs import Input, inputs_for
from blackjack_helpers.checks.questions.listing import listing_of
from blackjack_helpers.checks.questions.own_code import About, Question, questions_on
from blackjack_helpers.runner.origin import is_students
from tests.course import LESSON_OF, SAMPLES, Sample, reference, run_cell, solved
from tests.questions.second_opinion import answer_to

RIGHT = [Sample(name, "right", reference(name), f"master-{name}") for name in LESSON_OF]
RIGHT += [sample for sample in SAMPLES if sample.label == "right"]
EVERYDAY = {
    "recursion": "def f(n):\n    if n < 2:\n        return 1\n    rest = f(n - 1)\n    return n * rest",
    "strings": "def f(word):\n    out = ''\n    for letter in word:\n        out = letter + out\n    return out",
    "nested loops": "def f(rows):\n n = 0\n for row in rows:\n  for x in row[:2]:\n   n += x\n return n",
    "aliases": "def f(items):\n    same = items\n    other = items[:]\n    same.append(len(other))\n    return other",
    "a default": "def f(n, seen=[]):\n    seen.append(n + 1)\n    return len(seen)",
    "a global": "calls = [0]\ndef f(n):\n    calls[0] += n\n    return calls[0] * 2",
    "chance": "import random\ndef f(items):\n pile = items + [0]\n random.shuffle(pile)\n top = pile[0]\n return top",
    "own dice": "import random\ndef f(n):\n n = n + 1\n top = random.Random(1).randint(0, n)\n return top",
    "a tame set": "def f(words):\n seen = set()\n for word in words:\n  seen.add(word)\n return sorted(seen)",
    "a set": "def f(words):\n    n = len(words) + 1\n    first = list(set(words))[0]\n    return first",
    "typing": "def f():\n    n = int(input('How many?')) + 1\n    return n * 2",
    "caught": "def f(word):\n try:\n  n = int(word)\n except ValueError:\n  n = len(word)\n return n",
    "an import": "def f(word):\n import colorsys\n return word.upper()",
    "one line": "def f(numbers): return sum(n * n for n in numbers)",
}


def true_questions(notebook, name):
    """Every question on two inputs, each of which a second opinion has confirmed."""
    function, asked = notebook[name], []
    imported = {
        key: it for key, it in notebook.items() if inspect.ismodule(it) or (callable(it) and not is_students(it))
    }
    for given in inputs_for(function, exercise_called(name), Random(0))[:2]:
        shown = listing_of(function, given)
        for question in questions_on(function, given):
            assert answer_to(question.words, shown, imported) == question.answer, (shown, question)
            assert question.accepts(question.answer)
            asked.append(question)
    return asked


@pytest.mark.slow
@pytest.mark.parametrize("sample", RIGHT, ids=lambda sample: sample.where)
def test_every_question_on_a_right_answer_is_true(sample, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    asked = true_questions(sample.notebook(), sample.exercise)
    assert asked or sample.exercise == "save_profiles"  # All that some of those do is in their file.


@pytest.mark.parametrize("kind", EVERYDAY)
def test_any_function_that_runs_gets_true_questions(kind):
    assert true_questions(run_cell(EVERYDAY[kind], {"__name__": "__main__"}), "f")


@pytest.mark.parametrize("seed", range(1, 4))
def test_the_inputs_of_one_function_take_about_as_long_to_work_out(seed):
    function = solved("01_lists")["hand_points"]
    sizes = [len(each.arguments[0]) for each in inputs_for(function, exercise_called("hand_points"), Random(seed))]
    assert len(sizes) > 6 and 2 <= min(sizes) <= max(sizes) <= 6


def test_each_kind_of_question_is_asked_as_a_person_would_answer_it():
    code = "def f(deck):\n hand = []\n same = hand\n while deck:\n  hand.append(deck.pop())\n return same"
    function = run_cell(code, {"__name__": "__main__"})["f"]
    asked = {each.words: each.answer for each in questions_on(function, Input((["2♣", "K♥"],)))}
    assert {
        "What does `deck` hold just after line 5 has run for the first time?": "['2♣']",
        "The loop on line 4 repeats line 5. How often does that run in all?": "2",
        "Suppose that Python always skipped line 6. What would the call return?": "None",
        "What does the call return?": "['K♥', '2♣']",
    }.items() <= asked.items()
    assert any("same list as `same` just after line 3" in words and said == "hand" for words, said in asked.items())


@pytest.mark.parametrize(
    ("kind", "names"),
    [("chance", ["`top`", "return"]), ("own dice", ["`top`", "return"]), ("a set", ["`first`", "return"])],
)
def test_nothing_is_asked_that_the_code_does_not_settle(kind, names):
    asked = true_questions(run_cell(EVERYDAY[kind], {"__name__": "__main__"}), "f")
    assert not [each.words for each in asked if any(name in each.words for name in names)]


@pytest.mark.parametrize(
    ("answer", "accepted", "refused"),
    [
        (
            "['10♦', 'A♠']",
            ['["10♦","A♠"]', "[10D, AS]", " 10d  as ", "[‘10♦’, ‘A♠’]"],
            ["[AS, 10D]", "[10D, AH]", "10D"],
        ),  # noqa: RUF001
        ("['K♥']", ["[kh]", "[ 'KH' ]"], ["KH", "[]", "[[KH]]"]),
        ("'Ace of Spades'", ["Ace of Spades", '"Ace  of Spades"'], ["Ace", "ace of spades"]),
        ("{'a': 1, 'b': 2}", ["{b:2, a:1}", "a: 1, b: 2"], ["{a: 2, b: 1}", "{a: 1}"]),
        ("[1, 12]", ["[1,12]", "1 12"], ["[11, 2]", "112", "(1, 12)"]),
        ("-7.5", ["-7.50", "- 7.5"], ["7.5", "-75"]),
        ("21", [" 21 "], ["2 1", "210", "[21]", ""]),
        ("True", ["true"], ["False", "1"]),
        ("[]", ["[ ]"], ["None", ""]),
    ],
)
def test_an_answer_is_read_kindly_but_no_other_value_passes(answer, accepted, refused):
    question = Question(About.VALUE, "", answer, 0)
    assert [typed for typed in accepted + refused if question.accepts(typed)] == accepted


def test_names_may_come_in_any_order():
    question = Question(About.NAMES, "", "my_deck, same", 0)
    typed = ["same and my_deck", "`my_deck`,same", "same", "none", "same, my_deck, other"]
    assert list(filter(question.accepts, typed)) == typed[:2]
