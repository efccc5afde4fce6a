"""Which cell holds which seat. Running a cell again removes its Stop button, so that must end its strategy too."""

import asyncio
import threading
from dataclasses import dataclass

from IPython import get_ipython
from IPython.core.interactiveshell import ExecutionResult

from blackjack_helpers.table_client.client import Robot, give_up_seat
from blackjack_helpers.table_client.links import Link


@dataclass(eq=False)
class Sitting:
    link: Link
    name: str
    key: str
    robot: Robot | None = None

    def stop_strategy(self) -> None:
        if self.robot:
            self.robot.stop.set()


_in_this_run: list[Sitting] = []
_by_cell: dict[str | None, list[Sitting]] = {}


def begin(sitting: Sitting) -> None:
    """Starts this sitting, and ends any other at its seat, which has one strategy at most."""
    for sittings in [_in_this_run, *_by_cell.values()]:
        for earlier in [each for each in sittings if (each.link, each.name) == (sitting.link, sitting.name)]:
            earlier.stop_strategy()
            sittings.remove(earlier)
    _in_this_run.append(sitting)
    if shell := get_ipython():
        shell.events.register("post_run_cell", _after_cell)  # Registering twice counts as once.


def _after_cell(result: ExecutionResult) -> None:
    cell = result.info.cell_id if result.info else None
    if cell is None and not _in_this_run:  # Without ids, only a new join shows that the cell was run again.
        return
    earlier = _by_cell.get(cell, [])
    for sitting in earlier:
        sitting.stop_strategy()
    if _in_this_run:
        names = {sitting.name for sitting in _in_this_run}
        for sitting in earlier:
            leaving = give_up_seat(sitting.link, sitting.name, sitting.key, unless_called=names)
            threading.Thread(target=asyncio.run, args=[leaving], daemon=True).start()
        _by_cell[cell] = _in_this_run.copy()
        _in_this_run.clear()
