"""`blackjack table`."""

import argparse
import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

from blackjack_helpers.errors import UserError

if TYPE_CHECKING:
    from blackjack_tools.cli import Commands


def add_commands(commands: "Commands") -> None:
    table = commands.add_parser("table", help="serve the shared table, where a class plays together")
    table.add_argument("--host", default="127.0.0.1", metavar="H", help="0.0.0.0 lets a class in, with a room code")
    table.add_argument("--port", type=int, metavar="P", help="the port to listen on (8765); 0 picks a free one")
    table.add_argument("--balances", type=Path, metavar="FILE", help="where chips are kept; a new file starts afresh")
    table.add_argument("--turn", type=int, default=30, metavar="SECONDS", help="the time for a move (%(default)s)")
    table.add_argument("--new-host-link", action="store_true", help="if someone has seen the host's link, replace it")
    table.set_defaults(run=_table)


def _table(arguments: argparse.Namespace) -> None:
    import asyncio

    from blackjack_helpers.data_folder import data_folder
    from blackjack_helpers.table_client.links import DEFAULT_PORT
    from blackjack_tools.table.dealer import Pace
    from blackjack_tools.table.server import run_table

    port = DEFAULT_PORT if arguments.port is None else arguments.port
    if not 0 <= port <= 65_535:
        raise UserError(f"--port is a number from 0 to 65535, not {port}.")
    if not 1 <= arguments.turn <= 600:
        raise UserError(f"--turn is a number of seconds from 1 to 600, not {arguments.turn}.")
    balances = arguments.balances or data_folder() / "table.sqlite3"
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(run_table(arguments.host, port, balances, Pace(turn=arguments.turn), arguments.new_host_link))
    print("The table has stopped. Balances and seats are saved, and unfinished rounds have returned their bets.")
