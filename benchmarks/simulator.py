"""Rounds per CPU second of the simulator, Gymnasium and OpenSpiel, each hitting on 16 or less and else standing.

Needs the peers: pip install gymnasium open_spiel
"""

import argparse
import platform
import random
import time
from importlib.metadata import version
from statistics import fmean

import gymnasium
import pyspiel

from blackjack_helpers.game.rules import Rules
from blackjack_helpers.game.shoe import Shoe
from blackjack_helpers.game.simulator import simulate

EVEN_MONEY = Rules(blackjack_pays=1)  # As in both peers.


def infinite_shoe(rounds: int) -> list[float]:
    return simulate({}, rounds, EVEN_MONEY, seed=1).results


def six_decks(rounds: int) -> list[float]:
    return simulate({}, rounds, EVEN_MONEY, shoe=Shoe(decks=6, seed=1)).results


def gymnasium_rounds(rounds: int) -> list[float]:
    table = gymnasium.make("Blackjack-v1").unwrapped  # Without its checking wrappers, which only slow it.
    table.reset(seed=1)
    results = []
    for _ in range(rounds):
        seen, over = table.reset()[0], False
        while not over:
            seen, reward, over, _, _ = table.step(int(seen[0] <= 16))
        results.append(reward)
    return results


def open_spiel_rounds(rounds: int) -> list[float]:
    game, chance, hit, stand = pyspiel.load_game("blackjack"), random.Random(1), 0, 1
    results = []
    for _ in range(rounds):
        state, deck = game.new_initial_state(), list(range(52))
        while not state.is_terminal():
            if state.is_chance_node():
                # Keeping our own deck is faster than asking the state for its chance outcomes.
                state.apply_action(deck.pop(int(chance.random() * len(deck))))
            else:
                state.apply_action(hit if state.get_best_player_total(0) <= 16 else stand)
        results.append(state.returns()[0])
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    players = {
        "simulator, infinite shoe": infinite_shoe,
        "simulator, six decks": six_decks,
        f"Gymnasium {version('gymnasium')}": gymnasium_rounds,
        f"OpenSpiel {version('open_spiel')}": open_spiel_rounds,
    }
    seconds, edges = {name: [] for name in players}, {}
    for _ in range(arguments.repeats):
        for name, play in players.items():
            start = time.process_time()
            results = play(arguments.rounds)
            seconds[name].append(time.process_time() - start)
            edges[name] = -fmean(results)
    fastest_peer = min(min(times) for name, times in seconds.items() if not name.startswith("simulator"))
    print(f"Python {platform.python_version()}, {arguments.rounds:,} rounds, best of {arguments.repeats}")
    print(f"{'':26}{'CPU s':>8}{'rounds/s':>10}{'x faster peer':>15}{'edge':>8}")
    for name, times in seconds.items():
        best = min(times)
        print(f"{name:26}{best:8.2f}{arguments.rounds / best:10,.0f}{fastest_peer / best:15.2f}{edges[name]:8.1%}")


if __name__ == "__main__":
    main()
