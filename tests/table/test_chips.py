"""A player is told what happens to their chips."""

import asyncio

from blackjack_helpers.table_client.client import Robot
from tests.table.room import PACE, Window


def test_a_missed_result_outlasts_the_seat_and_a_restart_but_not_the_game(open_room):
    room = open_room()
    ann, bob = room.deal("Ann", "Bob")
    room.wait(PACE.turn)
    bob.move("stand")
    room.lobby.disconnect(ann)
    room.wait(PACE.away)
    room = open_room()
    back = Window(room, "Ann")
    assert back.seat["last"] == {"deal": bob.table["deal"], "net": -10, "forced": "stand"}
    room.host().say("new_game")
    assert back.seat["last"] is None
    assert Window(room, "Bob").seat["notice"] == "You start this game with 1,000 chips."


def test_changing_tables_says_that_the_bet_came_back(open_room):
    room = open_room()
    Window(room, "Undecided")
    (ann,) = room.deal("Ann")
    ann.say("sit", table=2)
    assert ann.seat["notice"] == "Your bet of 10 was returned when you left table 1."


class Replay:
    """A connection on which a strategy hears these tables."""

    def __init__(self, name, *tables):
        self.name, self.tables = name, iter(tables)

    async def receive(self):
        return next(self.tables)


def test_a_strategy_counts_a_round_that_it_missed(open_room):
    room = open_room()
    bob, bot = room.deal("Bob", "Bot")
    before, news = bot.table, []
    room.lobby.disconnect(bot)
    bob.move("stand")
    room.wait(PACE.turn)
    bob.say("bet", amount=10)
    room.wait(PACE.result)
    asyncio.run(Robot({}, 10, 1, news.append)._play_on(Replay("Bot", before, Window(room, "Bot").table)))
    assert news[0].endswith("the table made one. Your strategy has played 1 of 1 rounds, and won 10 chips.")
