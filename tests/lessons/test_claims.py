"""What lesson 6 says of its experiments holds for other seeds than the one that it prints."""

import pytest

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
