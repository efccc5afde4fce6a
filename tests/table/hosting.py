"""A real server on a loopback port, in a thread, and a plain client for it."""

import asyncio
import json
import threading
import time
from concurrent.futures import Future
from contextlib import closing, contextmanager

import websocket

from blackjack_helpers.game.shoe import Shoe
from blackjack_tools.table.dealer import Pace
from blackjack_tools.table.ledger import Ledger
from blackjack_tools.table.lobby import Lobby
from blackjack_tools.table.server import listen, serving

PATIENT = Pace(turn=600, betting=600, result=0)


@contextmanager
def hosted(folder, cards="", pace=PATIENT, port=0, shared=False):
    """Give the link to a table whose shoes start with these cards. A shared table asks for the room code."""
    started, stop = Future(), threading.Event()

    async def serve():
        with closing(Ledger(folder / "table.sqlite3")) as ledger:
            lobby = Lobby(ledger, pace, lambda: Shoe(seed=0, stacked=cards.split()))
            # The socket is on 127.0.0.1 either way, since macOS has no other loopback address.
            async with serving(lobby, "127.0.0.2" if shared else "127.0.0.1", listen("127.0.0.1", port)) as links:
                started.set_result(links[0]._replace(host="127.0.0.1"))
                await asyncio.to_thread(stop.wait)

    thread = threading.Thread(target=lambda: asyncio.run(serve()))
    thread.start()
    try:
        yield started.result(20)
    finally:
        stop.set()
        thread.join()


def host_key(folder):
    """Read before the table starts, since a running one holds the file."""
    with closing(Ledger(folder / "table.sqlite3")) as ledger:
        return ledger.host_key


class Guest:
    def __init__(self, link, name=None, **options):
        self.socket = websocket.create_connection(link.url("socket", "ws"), timeout=20, **options)
        self.name, self.table = name, None
        if name:
            self.send(type="join", name=name, key=name.encode().hex().ljust(16, "0"), room=link.room)
            self.until("table")

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def until(self, kind, wanted=lambda message: True):
        deadline = time.monotonic() + 60  # The server's pings keep the socket from timing out.
        while time.monotonic() < deadline:
            opcode, data = self.socket.recv_data(control_frame=True)
            if opcode == websocket.ABNF.OPCODE_PING:
                continue
            message = json.loads(data)
            if message["type"] == "table":
                self.table = message
            if message["type"] == kind and wanted(message):
                return message
            assert message["type"] != "refused", message
        raise TimeoutError(f"No such {kind} message came. The table is {self.table}")

    def sees(self, wanted):
        return self.table if wanted(self.table) else self.until("table", wanted)

    def move(self, move):
        """Wait for the turn, make the move, and wait for its result."""
        step = self.sees(lambda table: table["round"] and table["round"]["turn"] == self.name)["step"]
        self.send(type="move", move=move, step=step)
        return self.until("table", lambda table: table["step"] != step)


def chips_at(table):
    return {seat["name"]: seat["chips"] for seat in table["seats"] if seat}
