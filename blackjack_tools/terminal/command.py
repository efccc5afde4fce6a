"""`blackjack play` and `blackjack stats`."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blackjack_tools.cli import Commands


def add_commands(commands: "Commands") -> None:
    play = commands.add_parser("play", help="play blackjack in this terminal")
    play.add_argument("--name", help="the profile that keeps your record (asked for if left out)")
    play.add_argument("--seed", type=int, metavar="N", help="shuffle the same way every time")
    play.set_defaults(run=_play)

    stats = commands.add_parser("stats", help="show a profile's record, or the leaderboard")
    stats.add_argument("name", nargs="?", metavar="NAME", help="leave out for the leaderboard")
    stats.set_defaults(run=_stats)


def _play(arguments: argparse.Namespace) -> None:
    from blackjack_helpers.game.shoe import Shoe
    from blackjack_tools.terminal.play import RULES, play

    play(arguments.name, Shoe(RULES.decks, arguments.seed))


def _stats(arguments: argparse.Namespace) -> None:
    from blackjack_tools.terminal.stats import show_stats

    show_stats(arguments.name)
