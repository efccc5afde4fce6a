"""What lesson 6 says is true, and of its experiments for other seeds than the one that it prints."""

import re

import pytest

from blackjack_helpers.game.strategy import completed
from tests.course import run_cell, solved
from tests.lessons.reading import source_of

LESSON = "06_strategy"


@pytest.mark.slow
@pytest.mark.share(1)
@pytest.mark.parametrize("seed", range(1, 7))
def test_doubling_after_a_loss_ruins_most_in_the_long_run_and_loses_on_average(seed):
    cells = [source_of(LESSON, cell) for cell in ("doubling-plot", "average-demo")]
    assert all("seed=1)" in cell for cell in cells)
    notebook = solved(LESSON)
    for cell in cells:
        run_cell(cell.replace("seed=1)", f"seed={seed})"), notebook)
    ends = notebook["ends"]
    assert notebook["broke"] > len(notebook["players"]) / 2 and notebook["most"] > 3000
    assert notebook["ahead"] > len(ends) / 2
    assert round(sum(ends) / len(ends)) < 1000


def test_a_missing_pair_follows_its_total():
    assert "A missing pair follows the square for its total" in source_of(LESSON, "chart")
    chart = completed({("hard", 16, 6): "stand"})
    assert (chart["pair", 8, 6], completed({})["pair", 8, 6]) == ("stand", "hit")


def test_each_players_house_edge_comes_under_a_label(capsys):
    run_cell(source_of(LESSON, "bankroll-plot"), run_cell(source_of(LESSON, "setup"), {}))
    assert re.findall(r"(.*)\nHouse edge", capsys.readouterr().out) == ["My strategy:", "Perfect play:"]
