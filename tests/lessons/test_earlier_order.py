"""Some students' copies of lesson 2 have `deal_random` below `main`, which calls it."""

import pytest

from blackjack_helpers.ipynb import read_notebook
from blackjack_tools.cli import main
from blackjack_tools.lab.merge import merged
from tests.course import ROOT
from tests.marking.students import Work

LESSON = "02_dictionaries"


def with_deal_random_below_main():
    work = Work(LESSON)
    work.write("main", work["main"]["source"].replace("deck.popitem()", "deal_random(deck)"))
    moved = [work["deal_random"], work["test_deal_random"]]
    work.delete("deal_random", "test_deal_random")
    place = work.cells.index(work["last-game"])
    work.cells[place:place] = moved
    return work


@pytest.mark.slow
def test_such_a_copy_earns_every_mark(tmp_path, capsys):
    path = with_deal_random_below_main().save(tmp_path / f"{LESSON}.ipynb")
    assert main(["check", str(path)]) == 0
    assert "5 of 5 checks pass" in capsys.readouterr().out


def test_an_update_puts_deal_random_first():
    release = read_notebook(ROOT / "notebooks" / LESSON / f"{LESSON}.ipynb")
    cells = {cell["id"]: cell["source"] for cell in merged(with_deal_random_below_main().notebook, release)["cells"]}
    assert "deal_random(deck)" in cells["main"]
    assert list(cells).index("deal_random") < list(cells).index("main")
