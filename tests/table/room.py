"""A lobby with no network, on a clock that the tests turn by hand."""

import json

import pytest

from blackjack_helpers.game.shoe import Shoe
from blackjack_helpers.table_client.messages import HOST_FIELDS
from blackjack_tools.table.dealer import Pace
from blackjack_tools.table.host import HostDesk
from blackjack_tools.table.ledger import Ledger
from blackjack_tools.table.lobby import Lobby

PACE = Pace()
TWO_HANDS = "2♠ 10♥ 10♦ 3♥ 9♥ 7♣ 4♦ K♠"  # Ann has 5 and Bob 19, against 17.


def key_of(name):
    return name.casefold().encode().hex().ljust(16, "0")


class Room:
    def __init__(self, path, cards):
        self.now, self.ledger = 0, Ledger(path)
        self.lobby = Lobby(self.ledger, PACE, lambda: Shoe(seed=0, stacked=cards.split()), lambda: self.now)
        self.desk = HostDesk(self.lobby)

    def wait(self, seconds):
        self.now += seconds
        self.lobby.keep_time()

    def deal(self, *names, bet=10):
        windows = [Window(self, name) for name in names]
        for window in windows:
            window.say("bet", amount=bet)
        return windows

    def host(self):
        window = Window(self)
        window.say("host", key=self.ledger.host_key)
        return window

    def leaders(self):
        watcher = Window(self)
        watcher.say("watch", table=1)
        self.lobby.post_leaderboard()
        return {leader["name"]: leader["chips"] for leader in watcher.last("leaderboard")["leaders"]}


class Window:
    def __init__(self, room, name=None, key=None, code=""):
        self.lobby, self.name, self.heard, self.dismissed = room.lobby, name, [], None
        self.desk = room.desk
        if name is not None:
            self.say("claim", name=name, key=key or key_of(name), code=code)

    def send(self, text):
        self.heard.append(text)

    def dismiss(self, about, reason):
        self.dismissed = reason
        self.lobby.disconnect(self)

    def say(self, kind, **fields):
        (self.desk if kind in HOST_FIELDS else self.lobby).receive(self, {"type": kind, **fields})

    def move(self, move):
        self.say("move", move=move, step=self.table["step"])

    def last(self, kind):
        return next(message for message in map(json.loads, reversed(self.heard)) if message["type"] == kind)

    @property
    def table(self):
        return self.last("table")

    @property
    def seat(self):
        return next(seat for seat in self.table["seats"] if seat and seat["name"] == self.last("seated")["name"])


@pytest.fixture
def open_room(tmp_path):
    rooms = []

    def open_room(cards=TWO_HANDS):
        for room in rooms:
            room.ledger.close()
        rooms[:] = [Room(tmp_path / "table.sqlite3", cards)]
        return rooms[0]

    yield open_room
    rooms[0].ledger.close()
