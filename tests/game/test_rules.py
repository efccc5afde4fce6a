import pytest

from blackjack_helpers.game.record import Record
from blackjack_helpers.game.rules import Rules
from blackjack_helpers.game.scoring import score
from tests.game.stacking import spades

BAD_VALUES = {
    "decks": [0, 101, 1.5, True, "6"],
    "max_hands": [0, 13, None],
    "hit_soft_17": ["no", 1],
    "blackjack_pays": ["3:2", -1, float("nan"), True, 101],
}


@pytest.mark.parametrize(("field", "value"), [(field, value) for field in BAD_VALUES for value in BAD_VALUES[field]])
def test_a_bad_rule_is_named(field, value):
    with pytest.raises(ValueError, match=f"^{field} must be"):
        Rules(**{field: value})


@pytest.mark.parametrize(
    ("ranks", "total", "soft"),
    [("", 0, False), ("A 5 10", 16, False), ("A A", 12, True), ("A K A", 12, False), ("K Q A A", 22, False)],
)
def test_an_ace_is_whatever_is_best_now(ranks, total, soft):
    assert score(spades(ranks)) == (total, soft)


@pytest.mark.parametrize(
    ("wins", "rank"), [(100, "S"), (99, "A"), (80, "A"), (79, "B"), (60, "B"), (59, "C"), (40, "C"), (39, "D")]
)
def test_rank_by_ratio(wins, rank):
    assert Record(wins, losses=100).rank == rank


def test_rank_without_a_loss():
    assert [Record(19).rank, Record(1, pushes=19).rank, Record(pushes=20).rank] == [None, "S", "D"]
