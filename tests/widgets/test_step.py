import pytest

from blackjack_helpers.widgets.step import MAX_STEPS, moments_of
from tests.course import run_cell, solved


def test_a_card_is_seen_to_move_and_the_real_lists_stay(capsys):
    notebook = solved("01_lists", "cards, mine = ['2♣', '7♥'], []", "step(deal_card, cards, mine)")
    first, *_, last = capsys.readouterr().out.strip().split("\n\n")
    assert "the caller: cards → list #1 ['2♣', '7♥']" in first
    assert "inside deal_card: deck → the same list #1" in first
    assert "the caller: mine → list #2 ['7♥']" in last
    assert (notebook["cards"], notebook["mine"]) == (["2♣", "7♥"], [])


def test_it_follows_the_students_other_functions_and_types_answers():
    moments = moments_of(solved("01_lists")["play_blackjack_hand"], [["2♣", "3♣", "4♣"]], {}, {}, "yn")
    assert any("inside deal_card" in moment.text() for moment in moments)
    assert moments[-1].printed.endswith("You have 9 points.\n")


def test_an_endless_loop_gives_a_walk_that_ends():
    moments = moments_of(run_cell("def f():\n    while True:\n        x = 1", {})["f"], [], {}, {}, "")
    assert len(moments) == MAX_STEPS + 1
    assert "A loop never ends" in moments[-1].caption


def test_an_error_marks_its_line():
    last = moments_of(run_cell("def f(deck):\n    x = 1\n    deck.pop()", {})["f"], [[]], {}, {}, "")[-1]
    assert "<mark>▶  3     deck.pop()</mark>" in last.html(1, 1)


def test_too_few_answers_are_told_from_none(capsys):
    solved("01_lists", "def f():\n    while input() == 'y': pass", "step(f, answers='yyyy')")
    assert "has used the 4 answers that you gave" in capsys.readouterr().out


def test_arguments_may_be_given_by_keyword(capsys):
    solved("01_lists", "mine = []", "step(deal_card, hand=mine, deck=['2♣'])")
    assert "mine → list #1 ['2♣']" in capsys.readouterr().out.strip().split("\n\n")[-1]


def test_a_lent_function_is_said_to_be_lent():
    with pytest.raises(AssertionError, match="deal_card is lent to you"):
        solved("03_dealer", "step(deal_card, ['2♣'], [])")
