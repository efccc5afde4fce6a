"""A seat played by a strategy, on the student's own computer. Only its bets and moves reach the server."""

import asyncio
import json
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass

from tornado import httpclient, iostream, websocket

from blackjack_helpers.errors import UserError
from blackjack_helpers.game.strategy import Strategy, pick_move
from blackjack_helpers.table_client.links import THIS_COMPUTER, Link
from blackjack_helpers.table_client.messages import Message

SECONDS_TO_CONNECT = 5
SECONDS_OF_SILENCE = 5
SECONDS_TO_RETRY = 60
SECONDS_TO_THINK = 0.7  # So that the people at the table can follow the play.
WITHOUT_YOU = "If your bet is in, the round may go on without you, and your hand then stands."


class Unreachable(UserError):
    """The table does not answer, or has stopped answering."""


@dataclass
class Line:
    """One connection to a seat."""

    socket: websocket.WebSocketClientConnection
    name: str

    @classmethod
    async def open(cls, link: Link, name: str, key: str, code: str = "") -> "Line":
        """Take the seat, or raise a UserError that says what to try."""
        try:
            connecting = websocket.websocket_connect(link.url("socket", "ws"), connect_timeout=SECONDS_TO_CONNECT)
            line = cls(await asyncio.wait_for(connecting, SECONDS_TO_CONNECT + 1), name)
        except (OSError, httpclient.HTTPClientError, websocket.WebSocketError) as problem:
            raise Unreachable(_advice(link, problem)) from None
        try:
            greeting = {"type": "claim", "code": code} if code else {"type": "join"}
            line.send(**greeting, name=name, key=key, room=link.room)
            answer = await line.receive()
            if answer["type"] != "seated":
                raise UserError(answer.get("reason", "That is not a blackjack table. Check the address."))
        except UserError:
            line.socket.close()
            raise
        return line

    def send(self, **message: object) -> None:
        try:
            self.socket.write_message(json.dumps(message)).add_done_callback(lambda w: w.cancelled() or w.exception())
        except (websocket.WebSocketClosedError, iostream.StreamClosedError):
            raise Unreachable("The connection was lost. Check your network, and run the cell again.") from None

    async def receive(self) -> Message:
        """The next message. A quiet table is pinged, since a lost network is quiet too."""
        reading = asyncio.ensure_future(self.socket.read_message())
        if not (await asyncio.wait([reading], timeout=SECONDS_OF_SILENCE))[0]:
            self.send(type="ping")
            await asyncio.wait([reading], timeout=SECONDS_OF_SILENCE)
        if not reading.done() or (text := reading.result()) is None:
            raise Unreachable("The table stopped answering. Check that it is running, and run the cell again.")
        message: Message = json.loads(text)
        if message["type"] == "refused" and message["final"]:
            raise UserError(message["reason"])
        if message["type"] == "seated":
            self.name = message["name"]
        return message


def _advice(link: Link, problem: Exception) -> str:
    if isinstance(problem, websocket.WebSocketError) or getattr(problem, "code", 599) != 599:
        return f"Something answers at {link.url()}, but it is not a blackjack table. Check the number after the colon."
    if link.host in THIS_COMPUTER:
        return (
            f"No table answers at {link.url()}, which is your own computer. To join a class, use the address on the "
            "projector. To play alone, first run `blackjack table` in a terminal."
        )
    return (
        f"No table answers at {link.url()}. Compare the address with the projector's, and check that you are on the "
        "same network as your instructor, with no VPN."
    )


async def reserve_seat(link: Link, name: str, key: str, code: str = "") -> str:
    """Find out now whether the address, the room code and the name are good. Gives the name as the table has it."""
    line = await Line.open(link, name, key, code)
    line.socket.close()
    return line.name


async def give_up_seat(link: Link, name: str, key: str, unless_called: set[str]) -> None:
    """Leaves the table. The host may have changed the name, so the table is asked what the seat is called."""
    with suppress(UserError):  # The table's last word is a refusal, and a table that has gone holds no seat.
        line = await Line.open(link, name, key)
        with closing(line.socket):
            if line.name in unless_called:
                return
            line.send(type="leave")
            while True:
                await line.receive()


class Robot:
    """Bets and plays until it has had its rounds, or `stop` is set. `report` hears how it is going."""

    def __init__(self, strategy: Strategy, bet: int, rounds: int, report: Callable[[str], None]) -> None:
        self.strategy, self.bet, self.rounds, self.report = dict(strategy), bet, rounds, report
        self.stop = threading.Event()
        self.played, self.won = 0, 0.0
        self._counted_deal: int | None = None
        self._notice = ""

    async def play(self, link: Link, name: str, key: str) -> str:
        """Play, and return why it ended."""
        playing = asyncio.create_task(self._keep_playing(link, name, key))
        while not playing.done() and not self.stop.is_set():
            await asyncio.wait([playing], timeout=0.05)
        playing.cancel()
        try:
            ending = await playing
        except asyncio.CancelledError:
            ending = "Stopped. If your bet is already in, play that hand yourself, or it will stand."
        except UserError as problem:
            ending = f"Stopped. {problem}"
        return f"{ending} {self._score()}"

    def _score(self) -> str:
        result = f"{'won' if self.won >= 0 else 'lost'} {abs(self.won):,.12g}"
        score = f"Your strategy has played {self.played} of {self.rounds} rounds, and {result} chips."
        return f"{self._notice} {score}".strip()

    async def _keep_playing(self, link: Link, name: str, key: str) -> str:
        lost_at = None
        while True:
            try:
                line = await Line.open(link, name, key)
                lost_at = None
                try:
                    self.report(self._score())
                    return await self._play_on(line)
                finally:
                    line.socket.close()
            except Unreachable:
                lost_at = lost_at or time.monotonic()
                if time.monotonic() - lost_at >= SECONDS_TO_RETRY:
                    raise
                self.report(f"The connection was lost. Trying again... {WITHOUT_YOU}")
                await asyncio.sleep(1)

    async def _play_on(self, line: Line) -> str:
        answered = None
        while True:
            table = await line.receive()
            if table["type"] != "table":
                continue
            game = table["round"] or {"seats": [], "turn": None}
            mine = next((seat for seat in game["seats"] if seat["name"] == line.name), None)
            me = next(seat for seat in table["seats"] if seat and seat["name"] == line.name)
            self._count(me["last"])
            if me.get("notice"):
                self._notice = me["notice"]
                self.report(self._score())
            if table["step"] == answered:
                continue
            if mine and game["turn"] == line.name:
                cards = next(hand["cards"] for hand in mine["hands"] if hand["active"])
                move = pick_move(self.strategy, cards, game["dealer"]["cards"][0], game["moves"])
                await asyncio.sleep(SECONDS_TO_THINK)
                line.send(type="move", move=move, step=table["step"])
                answered = table["step"]
            elif not me["bet"] and not (mine and game["turn"]):
                if self.played >= self.rounds:
                    return "Finished."
                if me["chips"] < 1:
                    return "You are out of chips. Press Start again on the table's page, then run the cell again."
                line.send(type="bet", amount=min(self.bet, int(me["chips"])))
                answered = table["step"]

    def _count(self, last: Message | None) -> None:
        """Count each finished round once, but not one that ended before this robot sat down."""
        if self._counted_deal is None:
            self._counted_deal = last["deal"] if last else 0
        elif last and last["deal"] != self._counted_deal:
            self._counted_deal = last["deal"]
            self._notice = "No move came in time, so the table made one." if last["forced"] else ""
            self.played += 1
            self.won += last["net"]
            self.report(self._score())
