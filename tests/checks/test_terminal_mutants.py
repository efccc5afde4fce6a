"""Small faults in lesson 4's answers. See test_mutants.py."""

import json
import random
import re
from itertools import cycle, product
from pathlib import Path

import pytest

from blackjack_helpers.game.cards import new_deck
from blackjack_helpers.runner import run
from tests.checks.mutants import assert_faults_are_caught, calls

DECKS = [random.Random(seed).sample(new_deck(), 52) for seed in range(60)]
ACE_RICH = [random.Random(seed).choices(["A♠", "A♥", "2♦", "4♣", "5♥", "6♠", "9♦", "K♣"], k=20) for seed in range(400)]
HANDS = [(cards[: 2 + number % 4],) for number, cards in enumerate(ACE_RICH)]
PROFILES = {"Émile": {"wins": 5}, "李": {}}


def profile(wins, losses, pushes):
    return {"wins": wins, "losses": losses, "pushes": pushes, "blackjacks": 1, "games": wins + losses + pushes}


def one_hand(function, notebook):
    for number, deck in enumerate(map(list, DECKS)):
        outcome = run(function, [deck], "h" * (number % 3) + "s")
        seen = re.findall(r"\w+ of \w+|\d+|[AJQK♠♥♦♣]\s|win|loss|push", outcome.dialogue)
        yield seen, len(outcome.turns), deck, outcome.result


def saving(function, notebook):
    run(function, [PROFILES, "mine.json"])
    yield json.loads(Path("mine.json").read_bytes())


def loading(function, notebook):
    for number, version in enumerate([0, 1, 2, "1"]):
        Path(f"{number}.json").write_text(json.dumps({"version": version, "profiles": PROFILES}), encoding="utf-8")
    for outcome in (run(function, [f"{number}.json"]) for number in range(5)):
        yield outcome.result, type(outcome.error)


def whole_game(function, notebook):
    outcomes, recorded = cycle([("push", True), ("win", False)]), []
    notebook["play_one_hand"] = lambda deck: next(outcomes)
    notebook["record_hand"] = lambda *arguments: recorded.append(arguments)
    yield run(function, answers=["Kim", "y", "?", "y", "n"]).returned, recorded


BEHAVIOUR = {
    "best_points": calls(*HANDS),
    "dealer_hits": calls(*HANDS),
    "card_rows": calls(*zip(new_deck())),
    "hand_rows": calls(*HANDS[:20]),
    "play_one_hand": one_hand,
    "update_profile": calls(*product([profile(5, 7, 2)], ["win", "loss", "push"], [False, True]), results=False),
    "profile_rank": calls(*((profile(*counts),) for counts in product(range(22), range(22), [0, 19]))),
    "save_profiles": saving,
    "load_profiles": loading,
    "terminal_game": whole_game,
}


@pytest.mark.slow
@pytest.mark.parametrize("exercise", BEHAVIOUR)
def test_every_fault_that_changes_behaviour_is_caught(exercise, share, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert_faults_are_caught(exercise, BEHAVIOUR[exercise], share)
