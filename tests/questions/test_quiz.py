"""`quiz` and `practice`, used carelessly."""

import re
from random import Random

import pytest

from blackjack_helpers.checks.catalogue import exercise_called
from blackjack_helpers.checks.questions.inputs import Input, inputs_for
from blackjack_helpers.display import Misuse
from blackjack_helpers.widgets.quiz_box import QuizBox
from tests.course import run_cell, solved


def box_for(notebook, name):
    return QuizBox(notebook[name], inputs_for(notebook[name], exercise_called(name), Random(0)))


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("quiz('deal_crad')", 'Did you mean "deal_card"?'),
        ("quiz(make_deck())", "with no brackets after it"),
        ("quiz(len)", "len is not one"),
        ("del deal_card\nquiz('deal_card')", "Write it, and run its cell"),
        ("def deal_card(deck, hand):\n    raise NotImplementedError()\nquiz('deal_card')", 'run check("deal_card")'),
        ("def deal_card(deck, hand):\n    while True: pass\nquiz('deal_card')", "did not run to its end"),
        ("def f(thing):\n    return thing.size\nquiz('f')", 'Give it arguments: quiz("f", ...)'),
        ("quiz('deal_card', [], [])", "IndexError"),
        ("def f():\n    pass\nquiz(f)", "nothing short and certain"),
        ("practice('1')", "There is no lesson called '1'"),
    ],
)
def test_a_slip_gets_a_plain_message(cell, said):
    with pytest.raises(Misuse, match=re.escape(said)):
        solved("01_lists", cell)


def test_a_wrong_answer_opens_step_at_that_line_and_an_empty_one_is_ignored():
    box = box_for(solved("01_lists"), "hand_points")
    kinds = set()
    for _ in range(6):
        box.answer()
        assert box.reply.value == ""
        box.typed.value = "no idea"
        box.answer()
        question, [stepper] = box.asked[-1].question, box.walk.children
        if line := re.search(r"line (\d+)", question.words):
            assert re.search(rf"<mark>\S +{line[1]} ", "".join(getattr(it, "value", "") for it in stepper.children))
        kinds.add(question.about)
        box.ask()
    assert len(kinds) >= 4 and box.right == 0


def test_it_touches_no_file_and_no_variable(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (saved := tmp_path / "profiles.json").write_text("mine", encoding="utf-8")
    code = (
        "log = []\ndef f(n):\n    log.append(n)\n    size = open('profiles.json', 'w').write('x' * n)\n    return size"
    )
    notebook = run_cell(code, {"__name__": "__main__"})
    box = QuizBox(notebook["f"], [Input((2,))])
    box.typed.value = "no idea"
    box.answer()
    assert box.walk.children and notebook["log"] == [] and saved.read_text(encoding="utf-8") == "mine"
