"""What each side of a game really holds, by the student's own lists."""

from dataclasses import replace
from typing import Any

from blackjack_helpers.checks.call import Call, Student
from blackjack_helpers.runner import Run
from blackjack_helpers.runner.hands import TRIAL_CARDS, hands_in, stacked
from blackjack_helpers.runner.state import Snapshot


def trial_of(student: Student, hit_and_stand: str = "yn") -> Run:
    """One game with one hit, which tells the lists apart. It is played once, and leaves no trace."""
    if "trial" not in student.learnt:
        with Snapshot(student.snapshot.namespace):
            student.learnt["trial"] = replace(student).attempt(stacked(TRIAL_CARDS), answers=hit_and_stand).run
        student.work += student.learnt["trial"].work
    trial: Run = student.learnt["trial"]
    return trial


def players_list(call: Call, turn: int = -1) -> list[Any]:
    """The player's list of cards. Empty if the game keeps no such list."""
    return hands_in(trial_of(call.student)).player.at(call.run, turn) or []


def dealers_list(call: Call, turn: int = -1) -> list[Any]:
    return hands_in(trial_of(call.student)).dealer.at(call.run, turn) or []
