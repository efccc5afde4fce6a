"""The seat that `join` takes: the table's page in a frame, and a strategy that plays it."""

import asyncio
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from html import escape
from urllib.parse import urlencode

import ipywidgets

from blackjack_helpers.data_folder import data_folder
from blackjack_helpers.display import Misuse, in_notebook, present
from blackjack_helpers.errors import UserError
from blackjack_helpers.game.strategy import Strategy
from blackjack_helpers.pictures.panel import panel, prose
from blackjack_helpers.table_client.client import Robot, reserve_seat
from blackjack_helpers.table_client.links import Link
from blackjack_helpers.widgets.buttons import button, dim, row
from blackjack_helpers.widgets.sittings import Sitting, begin

# JupyterLab's bars and the Stop button take about 250px. The floor is for Colab, where vh follows the output.
FRAME_HEIGHT = "clamp(400px, 100vh - 250px, 680px)"


def take_seat(link: Link, name: str, strategy: Strategy | None, bet: int, rounds: int, code: str) -> None:
    try:
        with ThreadPoolExecutor() as elsewhere:  # A notebook's own thread is already running an event loop.
            name = elsewhere.submit(asyncio.run, reserve_seat(link, name, _key(), code)).result()
    except (UserError, ValueError) as problem:
        raise Misuse(str(problem)) from None
    # The key is in the widget alone, which is not saved with the notebook.
    page = f"{link.url()}#{urlencode({'name': name, 'key': _key()})}"
    if not in_notebook():
        print(f"Your seat is at {page}")
        if strategy is not None:
            print(asyncio.run(Robot(strategy, bet, rounds, print).play(link, name, _key())))
        return
    begin(sitting := Sitting(link, name, _key()))
    controls = [] if strategy is None else [_start_robot(sitting, strategy, bet, rounds)]
    present("No table here? Run this cell again in JupyterLab.", "", ipywidgets.VBox([*controls, _frame(page)]))


@cache
def _key() -> str:
    """The secret that makes a name yours. It is kept in a file, to outlive a restart of the kernel."""
    path, key = data_folder() / "table-key-1.txt", secrets.token_hex(16)
    with suppress(OSError, ValueError):
        if len(saved := bytes.fromhex(path.read_text(encoding="utf-8-sig"))) == 16:
            return saved.hex()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(key, encoding="utf-8")
    return key


def _frame(page: str) -> ipywidgets.HTML:
    return ipywidgets.HTML(
        f'<iframe title="The shared table" src="{escape(page)}" '
        f'style="width:100%;height:{FRAME_HEIGHT};border:0;border-radius:10px"></iframe>'
        f'<a href="{escape(page)}" target="_blank" rel="noreferrer" style="text-decoration:underline">'
        "Open the table in its own tab</a>"
    )


def _start_robot(sitting: Sitting, strategy: Strategy, bet: int, rounds: int) -> ipywidgets.HBox:
    """Play in the background, and return the status line with its Stop button."""
    status = ipywidgets.HTML()

    def report(news: str) -> None:
        status.value = panel(f'<p role="status">{prose(news)}</p>')

    def play() -> None:
        ending = "Your strategy stopped unexpectedly. Run this cell again."
        try:
            ending = asyncio.run(robot.play(sitting.link, sitting.name, sitting.key))
        finally:
            report(ending)
            dim(stop, True)

    robot = sitting.robot = Robot(strategy, bet, rounds, report)
    stop = button("Stop", robot.stop.set)
    threading.Thread(target=play, daemon=True).start()
    return row(stop, status)
