"""Own exercises that have nothing to do with cards. The masters and the answers are model-written."""

import json
import re

import pytest

from blackjack_helpers import example
from blackjack_helpers.checks.catalogue import EXERCISES
from blackjack_helpers.checks.own.agreement import agree
from blackjack_helpers.checks.own.observe import observe
from blackjack_helpers.checks.own.recording import call_with
from blackjack_helpers.checks.verbs import CheckFailed
from blackjack_helpers.display import Misuse
from tests.course import run_cell
from tests.released.using import FROZEN

PASSED = "passed"


@pytest.fixture(autouse=True)
def no_exercise_is_left(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    yield
    for name in [name for name, exercise in EXERCISES.data.items() if exercise.lesson.startswith("07")]:
        del EXERCISES.data[name]


def notebook(code, tools="check"):
    return run_cell(f"import random\nfrom blackjack_helpers import {tools}\n{code}", {"__name__": "__main__"})


def released(master, examples, cases=(), name="f", **more):
    records = [observe(name, notebook(master), "07_own", examples, **more)]
    records += [observe(name, notebook(master), "07_own", cases, hidden=True)] if cases else []
    question = agree(name, records)
    return question or "\n".join(call_with(name, record) for record in records)


def told(test, answer, tools="check"):
    try:
        run_cell(test, notebook(answer, tools) if isinstance(answer, str) else answer)
    except CheckFailed as failed:
        return failed.verdict.text()
    return PASSED


SORTS_AND_RETURNS = "def f(items):\n    items.sort()\n    return items[0]"


def test_a_master_that_returns_and_changes_is_asked_about_even_if_only_a_hidden_case_shows_it():
    question = released(SORTS_AND_RETURNS, [[1, 2]], [[4, 3]])
    assert "f([4, 3]) also changes `items`" in question and '"as mine"' in question and '"any"' in question


@pytest.mark.parametrize(
    ("body", "as_mine", "any_way"),
    [
        ("items.sort()\n    return items[0]", PASSED, PASSED),
        ("return min(items)", "did not leave items", PASSED),
        ("items.sort(reverse=True)\n    return items.pop()", "did not leave items", PASSED),
        ("return max(items)", "should return 1", "should return 1"),
    ],
)
def test_the_author_says_whether_a_change_is_part_of_the_task(body, as_mine, any_way):
    for arguments, said in [("as mine", as_mine), ("any", any_way)]:
        test = released(SORTS_AND_RETURNS, [[2, 1]], [[4, 3, 5]], arguments=arguments)
        assert said in told(test, f"def f(items):\n    {body}")


def test_a_task_may_leave_open_whether_the_list_is_a_new_one():
    master, in_place = "def f(items):\n    return sorted(items)", "def f(items):\n    items.sort()\n    return items"
    assert told(released(master, [[1], [2, 1]], arguments="any"), in_place) == PASSED
    assert "the very list" in told(released(master, [[1], [2, 1]]), in_place)


def test_a_notebook_of_format_1_keeps_its_meaning_and_as_mine_writes_the_same():
    cells = json.loads((FROZEN / "recorded_examples.ipynb").read_text(encoding="utf-8"))["cells"]
    serve, announce = ("".join(cell["source"]) for cell in cells if cell["id"].startswith("test_"))
    master = "def serve(queue):\n    return queue.pop(0)"
    assert told(serve, master) == PASSED
    assert "did not leave queue" in told(serve, "def serve(queue):\n    return queue[0]")
    assert told(announce, "def announce(queue):\n    print(f'{len(queue)} waiting')") == PASSED
    again = released(master, [["tea"], ["tea", "jam"]], name="serve", hints="Take from the front.", arguments="as mine")
    assert again.replace("07_own", "07_queues") == serve.strip()


def test_a_newer_format_is_refused():
    test = released("def f(n):\n    return n", [1], arguments="any")
    with pytest.raises(Misuse, match="newer version"):
        told(test.replace("'format': 2", "'format': 3"), "def f(n):\n    return n")


MEAN = "def f(items):\n    return sum(items) / len(items) if items else {}".format


@pytest.mark.parametrize(
    ("zero", "said"), [("0", PASSED), ("0.0", PASSED), ("False", "return 0."), ("0.1", "return 0.")]
)
def test_numbers_count_by_value_where_the_master_returns_both_kinds(zero, said):
    assert said in told(released(MEAN(0), [[1, 2]], [[]]), MEAN(zero))
    assert said in told(released(MEAN(0), [[]], [[1, 2]]), MEAN(zero))


def test_that_holds_inside_a_result_but_not_for_a_master_that_returns_only_ints():
    pair = "def f(n):\n    return {{'halves': [n / 2, {}]}}".format
    assert told(released(pair("n // 2"), [4]), pair("float(n // 2)")) == PASSED
    assert "should be an int" in told(released("def f(n):\n    return n // 2", [4]), "def f(n):\n    return n / 2")


ASKS = "def f():\n    age = {0}\n    while not age.isdigit():\n        print('Digits only')\n        age = {0}\n"
ASKS += "    return int(age)"
REPLIES = [example(answers=["7"]), example(answers=["x", "12", "spare"])]


@pytest.mark.parametrize("question", ["input('How old? ')", "input()", "print('Your age:') or input('> ')"])
def test_a_question_may_be_worded_and_shown_in_any_way(question):
    assert told(released(ASKS.format("input('Age? ')"), REPLIES), ASKS.format(question)) == PASSED


def test_a_question_that_the_master_prints_may_be_given_to_input():
    assert told(released(ASKS.format("print('Age?') or input()"), REPLIES), ASKS.format("input('Age? ')")) == PASSED


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("def f():\n    return int(input())", "f(), with 'x' and '12' typed, stopped with an error (ValueError"),
        ("def f():\n    return 7", "called input() 0 times, but should read 1 line"),
        ("def f():\n    input()\n    return int(input())", "asked for more input"),
        (ASKS.format("input('Age?')").replace("print('Digits only')", "pass"), "should print `'Digits only'`"),
    ],
)
def test_a_wrong_dialogue_is_told_with_what_was_typed(answer, said):
    assert said in told(released(ASKS.format("input('Age? ')"), REPLIES), answer)


ROOT_OF = "def f(n):\n    if n < 0:\n        {}\n    return n ** 0.5".format


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("raise ValueError('other words')", PASSED),
        ("raise UnicodeError", PASSED),
        ("raise TypeError", "(TypeError). It should raise ValueError."),
        ("return ValueError", "but should raise ValueError"),
        ("while n: pass", "still running"),
    ],
)
def test_an_example_can_expect_an_error(line, said):
    assert said in told(released(ROOT_OF("raise ValueError"), [4, example(-1, raises=ValueError)]), ROOT_OF(line))


def test_a_stub_does_not_count_as_raising():
    test = released(ROOT_OF("raise RuntimeError"), [example(-1, raises=RuntimeError)])
    assert "not started" in told(test, "def f(n):\n    raise NotImplementedError()")


def test_an_example_can_fix_the_seed():
    roll = "def f(count):\n    return [random.{} for _ in range(count)]".format
    test = released(roll("randint(1, 6)"), [example(5, seed=1), example(5, seed=2)])
    assert told(test, roll("choice(range(1, 7))")) == PASSED
    said = told(test, roll("randint(0, 6)"), "check, step")
    assert said.startswith("f(5), after `random.seed(1)`, returned") and "step(" not in said


@pytest.mark.parametrize(
    ("body", "examples", "more", "said"),
    [
        ("return input()", lambda: [1], {}, "answers=["),
        ("return random.random()", lambda: [1], {}, "seed=1"),
        ("return 1 / n", lambda: [0], {}, "raises=ZeroDivisionError"),
        ("return n", lambda: [example(1, raises=KeyError)], {}, "should raise KeyError, but returned 1"),
        ("return n", lambda: [example(1, raises="KeyError")], {}, "a type of error"),
        ("return n", lambda: [example(1, answers="12")], {}, "a list of strings"),
        ("return n", lambda: [example(1, answers=[12])], {}, "a list of strings"),
        ("return n", lambda: [example(1, seed=1.5)], {}, "a whole number"),
        ("return n", lambda: [1], {"arguments": "mine"}, 'should be "as mine" or "any"'),
        ("n.sort()", lambda: [[2, 1]], {"arguments": "any"}, "an empty answer would pass"),
    ],
)
def test_a_refusal_says_what_to_write(body, examples, more, said):
    with pytest.raises(Misuse, match=re.escape(said)):
        released(f"def f(n):\n    {body}", examples(), **more)


VOWEL = "def is_vowel(letter):\n    return letter in '{}'\n".format
COUNT = "def f(word):\n    return sum(map(is_vowel, word))\n"


@pytest.mark.parametrize(
    "helper", [VOWEL("xyz"), VOWEL("aei"), "", "def is_vowel(c):\n    raise NotImplementedError()\n"]
)
def test_a_failure_that_comes_from_another_exercise_says_so(helper):
    student = notebook(helper + COUNT)
    assert told(released(VOWEL("aeiou"), ["a", "b"], ["u"], name="is_vowel"), student) != PASSED
    assert "relies on your is_vowel" in told(released(VOWEL("aeiou") + COUNT, ["tuba"]), student)


@pytest.mark.parametrize(
    "code", [VOWEL("aeiou") + COUNT.replace("sum", "max"), VOWEL("x") + "def f(word):\n    return 0"]
)
def test_no_other_exercise_is_blamed_that_works_or_is_not_called(code):
    told(released(VOWEL("aeiou"), ["a", "b"], name="is_vowel"), student := notebook(code))
    said = told(released(VOWEL("aeiou") + COUNT, ["tuba"]), student)
    assert "should return 2" in said and "is_vowel, which" not in said


@pytest.mark.parametrize(
    ("tools", "named"), [("check", []), ("check, hint", ["hint"]), ("check, hint, step", ["step"])]
)
def test_advice_names_only_tools_that_are_imported(tools, named):
    said = told(released("def f(word):\n    return word * 2", ["ab"], hints="Twice."), "def f(w):\n    return w", tools)
    assert re.findall(r"run `(\w+)\(", said) == named


@pytest.mark.parametrize(
    "body", ["return [].pop()", "return word[9]", "print(word * 2)", "return word", "while word: pass", "return [word]"]
)
def test_advice_on_strings_speaks_of_no_deck(body):
    master = "def f(word):\n    return word * 2"
    with pytest.raises(CheckFailed) as failed:
        run_cell(released(master, [""], ["ab"]), notebook(f"def f(word):\n    if not word: return ''\n    {body}"))
    said = " ".join([str(failed.value), *failed.value._render_traceback_(), failed.value.verdict.mistake or ""])
    assert not re.search(r"deck|card|player|game", said)
