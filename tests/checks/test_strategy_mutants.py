"""Every small fault in lesson 6's answers that changes their behaviour must fail the check."""

import random

import pytest

from blackjack_helpers.game.cards import new_deck
from blackjack_helpers.game.odds import house_edge
from blackjack_helpers.game.simulator import dealer_hands
from blackjack_helpers.runner import run
from tests.checks.mutants import assert_faults_are_caught, calls

SEEDS = range(1, 30)


def reaches_the_goal(function, notebook):
    """Any strategy below the goal is right, so that is all there is to observe."""
    yield house_edge(strategy=run(function).result) < 0.015


BEHAVIOUR = {
    "count_outcomes": calls(*((random.Random(seed).choices("abcd", k=seed),) for seed in SEEDS)),
    "bust_rates": calls(*((dealer_hands(3 * seed, seed=seed),) for seed in SEEDS)),
    "make_strategy": calls(*((random.Random(seed).sample(range(2, 12), seed % 11),) for seed in SEEDS)),
    "my_strategy": reaches_the_goal,
    "insurance_profit": calls(*((random.Random(seed).sample(new_deck(), seed),) for seed in SEEDS)),
}


@pytest.mark.slow
@pytest.mark.parametrize("exercise", BEHAVIOUR)
def test_every_fault_that_changes_behaviour_is_caught(exercise, share):
    assert_faults_are_caught(exercise, BEHAVIOUR[exercise], share)
