from blackjack_helpers.widgets.step import MAX_STEPS, record
from tests.course import run_cell, solved


def test_a_card_is_seen_to_move_and_the_real_lists_stay(capsys):
    notebook = solved("01_lists", "cards, mine = ['2♣', '7♥'], []", "step(deal_card, cards, mine)")
    first, *_, last = capsys.readouterr().out.strip().split("\n\n")
    assert "the caller: cards → list #1 ['2♣', '7♥']" in first
    assert "inside deal_card: deck → the same list #1" in first
    assert "the caller: mine → list #2 ['7♥']" in last
    assert (notebook["cards"], notebook["mine"]) == (["2♣", "7♥"], [])


def test_it_follows_the_students_other_functions_and_types_answers():
    moments = record(solved("01_lists")["play_blackjack_hand"], [["2♣", "3♣", "4♣"]], {}, "yn")
    assert any("inside deal_card" in moment.text() for moment in moments)
    assert moments[-1].printed.endswith("You have 9 points.\n")


def test_an_endless_loop_gives_a_walk_that_ends():
    moments = record(run_cell("def f():\n    while True:\n        x = 1", {})["f"], [], {}, "")
    assert len(moments) == MAX_STEPS + 1
    assert "A loop never ends" in moments[-1].caption


def test_an_error_marks_its_line():
    last = record(run_cell("def f(deck):\n    x = 1\n    deck.pop()", {})["f"], [[]], {}, "")[-1]
    assert "<mark>▶  3     deck.pop()</mark>" in last.html(1, 1)
