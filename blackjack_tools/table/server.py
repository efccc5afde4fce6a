"""Serves the page, its drawings and the WebSocket, and guards the door."""

import asyncio
import contextlib
import json
import logging
import socket
import sys
import time
from collections.abc import AsyncIterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import segno
from tornado import httpserver, ioloop, netutil, web, websocket

from blackjack_helpers.errors import UserError
from blackjack_helpers.game.cards import new_deck
from blackjack_helpers.game.round import IllegalMove
from blackjack_helpers.pictures.cards import large_print_svg
from blackjack_helpers.pictures.chips import chips_svg
from blackjack_helpers.table_client.links import THIS_COMPUTER, Link
from blackjack_helpers.table_client.messages import HOST_FIELDS, RateLimit, Refusal, is_code, parsed
from blackjack_tools.table.addresses import EVERY_NETWORK, reachable_hosts
from blackjack_tools.table.dealer import Pace
from blackjack_tools.table.host import HostDesk
from blackjack_tools.table.ledger import Ledger, new_host_key
from blackjack_tools.table.lobby import Lobby

PAGE = Path(__file__).with_name("page")
LARGEST_FRAME = 65_536
SECONDS_TO_GREET = 10
# On Windows, Tornado waits with select(), which takes 512 sockets at most.
MOST_CONNECTIONS = 400 if sys.platform == "win32" else 3_000
WRONG_ROOM = "The room code is missing or wrong. It is at the end of the address on the projector."


class Guarded(web.RequestHandler):
    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", f"default-src 'self'; connect-src 'self' ws://{self.request.host}")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-cache")

    def prepare(self) -> None:
        # With no room code to stop it, a web site could point its own name at 127.0.0.1 and pass the origin check.
        if not self.settings["links"][0].room and self.request.host_name.strip("[]") not in THIS_COMPUTER:
            self.turn_away("This table answers only at localhost. To share it, start it with --host 0.0.0.0.")

    def knows_room(self, typed: str) -> bool:
        room = self.settings["links"][0].room
        return not room or is_code(typed, room)

    def turn_away(self, reason: str) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        raise web.Finish(reason)


class PageFiles(Guarded, web.StaticFileHandler):
    def get_content_type(self) -> str:
        """The file's type. Windows' registry may call a script plain text, which a browser then refuses to run."""
        kinds = {".js": "javascript", ".css": "css", ".html": "html"}
        return f"text/{kinds[Path(str(self.absolute_path)).suffix]}; charset=utf-8"


class Cards(Guarded):
    def get(self) -> None:
        drawings = {card or "back": large_print_svg(card) for card in [*new_deck(), None]}
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.write(f"export default {json.dumps(drawings)};")


class Chips(Guarded):
    def get(self, amount: str) -> None:
        self.set_header("Content-Type", "image/svg+xml; charset=utf-8")
        self.set_header("Cache-Control", "max-age=86400")
        self.write(chips_svg(Decimal(amount)))


class Projector(Guarded):
    def get(self) -> None:
        if not self.knows_room(self.get_argument("room", "")):
            self.turn_away(
                "The room code is missing or wrong. Use the projector's link that `blackjack table` printed."
            )
        links: list[Link] = self.settings["links"]
        link = next((link for link in links if link.host == self.request.host_name), links[0])
        code = segno.make_qr(link.url(), error="m").svg_inline(omitsize=True, light="#fff", border=3)
        self.render(str(PAGE / "projector.html"), link=link.url(), qr=code, private=not link.room)


class HostPage(Guarded):
    def get(self) -> None:
        """Serves the page, which holds nothing private. The key that follows the # in its link opens the socket."""
        self.render(str(PAGE / "host.html"))


class Connection(Guarded, websocket.WebSocketHandler):
    """One client's socket. Tornado itself refuses a browser whose origin is not this server."""

    def initialize(self, desk: HostDesk, everyone: set["Connection"]) -> None:
        self.desk, self.lobby, self.everyone = desk, desk.lobby, everyone

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        self.rate_limit = RateLimit(time.monotonic())
        self.everyone.add(self)
        asyncio.get_running_loop().call_later(SECONDS_TO_GREET, self._dismiss_if_silent)
        if len(self.everyone) > MOST_CONNECTIONS:
            self.dismiss("full", "The table has all the connections it can take. Try again in a few minutes.")

    def on_message(self, message: str | bytes) -> None:
        if self not in self.everyone:
            return
        try:
            self.rate_limit.spend(time.monotonic())
            request = parsed(message)
            if "room" in request and not self.knows_room(request["room"]):
                raise Refusal("room", WRONG_ROOM)
            (self.desk if request["type"] in HOST_FIELDS else self.lobby).receive(self, request)
        except IllegalMove as refusal:
            self._refuse("move", str(refusal), final=False)
        except Refusal as refusal:
            if refusal.about in ("message", "change"):
                self._refuse(refusal.about, str(refusal), final=False)
            else:
                self.dismiss(refusal.about, str(refusal))

    def on_close(self) -> None:
        self.everyone.discard(self)
        self.desk.hosts.pop(self, None)
        self.lobby.disconnect(self)

    def send(self, text: str) -> None:
        with contextlib.suppress(websocket.WebSocketClosedError):
            # A write to a vanished phone fails later. Fetching the error keeps it out of the instructor's terminal.
            self.write_message(text).add_done_callback(lambda write: write.cancelled() or write.exception())

    def dismiss(self, about: str, reason: str) -> None:
        self._refuse(about, reason, final=True)
        self.close(1000 if about == "left" else 1008, about)
        self.on_close()

    def _refuse(self, about: str, reason: str, final: bool) -> None:
        self.send(json.dumps({"type": "refused", "about": about, "reason": reason, "final": final}))

    def _dismiss_if_silent(self) -> None:
        greeted = self in self.lobby.seated or self in self.lobby.watching or self in self.desk.hosts
        if self in self.everyone and not greeted:
            self.dismiss("silence", f"Join or watch within {SECONDS_TO_GREET} seconds of connecting.")


def listen(host: str, port: int) -> list[socket.socket]:
    try:
        return netutil.bind_sockets(port, host, backlog=1_024)
    except (OSError, OverflowError, UnicodeError) as problem:
        raise UserError(
            f"Cannot listen on {host}, port {port}: {problem}. If a table is already running, use it or try another "
            "--port. To let a class in, use --host 0.0.0.0."
        ) from problem


@contextlib.asynccontextmanager
async def serving(lobby: Lobby, host: str, sockets: list[socket.socket]) -> AsyncIterator[list[Link]]:
    """Run the table, and give the links to it."""
    room = "" if host in THIS_COMPUTER else lobby.ledger.room
    links = [Link(each, sockets[0].getsockname()[1], room) for each in reachable_hosts(host)]
    everyone: set[Connection] = set()
    desk = HostDesk(lobby)
    routes: list[Any] = [
        (r"/socket", Connection, {"desk": desk, "everyone": everyone}),
        (r"/projector", Projector),
        (r"/host", HostPage),
        (r"/cards\.js", Cards),
        (r"/chips/([0-9]{1,18}(?:\.5)?)\.svg", Chips),
        (r"/(|\w+\.js|\w+\.css)", PageFiles, {"path": str(PAGE), "default_filename": "index.html"}),
    ]
    application = web.Application(
        routes,
        links=links,
        compress_response=True,
        websocket_max_message_size=LARGEST_FRAME,
        websocket_ping_interval=15,
    )
    server = httpserver.HTTPServer(application, max_body_size=LARGEST_FRAME, idle_connection_timeout=5, body_timeout=5)
    server.add_sockets(sockets)
    chores = {lobby.keep_time: 100, lobby.post_leaderboard: 1_000, desk.post_overview: 1_000}
    clocks = [ioloop.PeriodicCallback(chore, milliseconds) for chore, milliseconds in chores.items()]
    for clock in clocks:
        clock.start()
    try:
        yield links
    finally:
        server.stop()
        for clock in clocks:
            clock.stop()
        for connection in list(everyone):
            connection.close(1001, "The table has stopped.")
        await server.close_all_connections()


async def run_table(host: str, port: int, balances: Path, pace: Pace, new_host_link: bool = False) -> None:
    """Serve until interrupted."""
    logging.getLogger("tornado.access").setLevel(logging.ERROR)
    allow_many_sockets()
    sockets = listen(host, port)
    with contextlib.closing(Ledger(balances)) as ledger:
        if new_host_link:
            ledger.host_key = new_host_key()
            ledger.save_all()
        async with serving(Lobby(ledger, pace), host, sockets) as links:
            for link in links:
                print(f"Players:   {link.url()}\nProjector: {link.url('projector')}")
                print(f"Host:      {link._replace(room='').url('host')}#{ledger.host_key}")
            print("The host's link is for you alone. Keep it off the projector.")
            if host in THIS_COMPUTER:
                print("Only this computer can join. To let a class in, add --host 0.0.0.0.")
            elif host in EVERY_NETWORK and len(links) > 1:
                print("This computer is on several networks. Use the links that a student's phone can open.")
            print(f"Balances are kept in {balances}. Press Ctrl+C to stop.", flush=True)
            await asyncio.Event().wait()


def allow_many_sockets() -> None:
    """Raises the limit on open files, which macOS starts at 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4_096), hard))
