"""The game's rules of conduct."""

import json
import random
import sqlite3
from contextlib import closing

import pytest

from blackjack_helpers.errors import UserError
from blackjack_helpers.game.round import MOVES, IllegalMove
from blackjack_helpers.table_client.messages import Refusal
from blackjack_tools.table import lobby as lobby_module
from blackjack_tools.table.ledger import Ledger
from tests.table.hosting import chips_at
from tests.table.room import PACE, TWO_HANDS, Window


def test_tables_open_as_people_come_up_to_a_limit(open_room, monkeypatch):
    monkeypatch.setattr(lobby_module, "MOST_TABLES", 2)
    room = open_room()
    assert [Window(room, f"P{n}").table["number"] for n in range(10)] == [1] * 5 + [2] * 5
    with pytest.raises(Refusal, match="Every seat is taken"):
        Window(room, "Late")


def test_the_hole_card_and_the_shoe_stay_secret(open_room):
    ann, bob = open_room().deal("Ann", "Bob")
    ann.move("stand")
    told = json.dumps([json.loads(text) for text in ann.heard + bob.heard], ensure_ascii=False)
    assert {card for card in TWO_HANDS.split() if card not in told} == {"7♣", "4♦", "K♠"}
    assert ann.table["round"]["dealer"]["total"] == 10
    bob.move("stand")
    assert ann.table["round"]["dealer"]["cards"] == ["10♦", "7♣"]
    assert chips_at(ann.table) == {"Ann": 990, "Bob": 1010}


def test_nobody_acts_for_another_out_of_turn_or_twice(open_room):
    room = open_room()
    ann, bob = room.deal("Ann", "Bob")
    with pytest.raises(IllegalMove, match="not your turn"):
        bob.move("hit")
    with pytest.raises(Refusal, match="Ann is taken"):
        Window(room, " ANN ", key="another key entirely")
    with pytest.raises(Refusal, match="already have a seat"):
        bob.say("join", name="Ann", key="k" * 16)
    with pytest.raises(IllegalMove, match="already placed"):
        ann.say("bet", amount=10)
    step = ann.table["step"]
    ann.move("hit")
    with pytest.raises(IllegalMove, match="moved on"):
        ann.say("move", move="hit", step=step)
    assert bob.table["round"]["seats"][0]["hands"][0]["cards"] == ["2♠", "3♥", "4♦"]


@pytest.mark.parametrize("amount", [0, -5, 1001, 10**100])
def test_nobody_bets_what_they_do_not_have(open_room, amount):
    with pytest.raises(IllegalMove, match="bet"):
        open_room().deal("Ann", bet=amount)


def test_an_idle_player_stands_and_a_spectator_is_waited_for_once(open_room):
    room = open_room()
    idler = Window(room, "Idler")
    ann, bob = room.deal("Ann", "Bob")
    assert (idler.table["round"], idler.table["seconds"]) == (None, PACE.betting)
    room.wait(PACE.betting)
    room.wait(PACE.turn - 1)
    assert (idler.table["round"]["turn"], idler.table["seconds"]) == ("Ann", PACE.turn)
    room.wait(1)
    bob.move("stand")
    for window in (ann, bob):
        window.say("bet", amount=10)
    assert (idler.table["round"]["phase"], idler.table["seconds"]) == ("over", PACE.result)


def test_a_bet_during_a_round_joins_the_next(open_room):
    room = open_room()
    room.deal("Ann", "Bob")
    (late,) = room.deal("Late", bet=25)
    for seconds in (PACE.turn, PACE.turn, PACE.betting):
        room.wait(seconds)
    assert [(seat["name"], seat["hands"][0]["bet"]) for seat in late.table["round"]["seats"]] == [("Late", 25)]


def test_a_dropped_player_gets_the_seat_back_until_it_is_given_up(open_room):
    room = open_room()
    ann, bob = room.deal("Ann", "Bob")
    room.lobby.disconnect(ann)
    assert not bob.table["seats"][0]["here"]
    ann = Window(room, "ann")
    ann.move("stand")
    bob.move("stand")
    room.lobby.disconnect(ann)
    room.wait(PACE.away)
    assert bob.table["seats"][0] is None
    assert chips_at(Window(room, "Ann").table)["Ann"] == 990


def test_leaving_does_not_hold_up_the_table_or_dodge_a_loss(open_room):
    room = open_room()
    ann, bob = room.deal("Ann", "Bob")
    ann.say("leave")
    bob.move("stand")
    assert chips_at(bob.table) == {"Bob": 1010}
    assert chips_at(Window(room, "Ann").table)["Ann"] == 990


def test_only_a_player_who_ran_out_starts_again(open_room):
    ann, bob = open_room().deal("Ann", "Bob", bet=1000)
    with pytest.raises(IllegalMove, match="run out"):
        ann.say("restart")
    ann.move("stand")
    bob.move("stand")
    ann.say("restart")
    assert chips_at(bob.table) == {"Ann": 1000, "Bob": 2000}


def test_a_fifth_window_closes_the_oldest(open_room):
    room = open_room()
    windows = [Window(room, "Ann") for _ in range(5)]
    assert [bool(window.dismissed) for window in windows] == [True, False, False, False, False]


def test_a_restart_keeps_balances_and_returns_the_bets_of_an_unfinished_round(open_room):
    room = open_room("A♠ 9♦ K♥ 7♣  8♠ 9♦ 8♥ 7♣ 2♦ 3♦")
    (ann,) = room.deal("Ann", bet=5)
    ann.say("bet", amount=100)
    room.wait(PACE.result)
    ann.move("split")
    assert chips_at(ann.table) == {"Ann": 807.5}
    after = open_room()
    assert chips_at(Window(after, "Ann").table) == {"Ann": 1007.5}
    assert after.ledger.room == room.ledger.room


def test_every_chip_is_accounted_for_whatever_people_do(open_room):
    room, chance = open_room(""), random.Random(1)
    witness, windows = Window(room, "Witness"), [Window(room, name) for name in "ABCD"]
    restarts = dict.fromkeys("ABCD", 0)
    for _ in range(6000):
        seat = chance.randrange(4)
        window, deed = windows[seat], chance.choice([*MOVES, "bet", "bet", "restart", "leave", "drop", "wait"])
        try:
            if window not in room.lobby.seated:
                windows[seat] = Window(room, window.name)
            elif deed in MOVES:
                window.move(deed)
            elif deed == "drop":
                room.lobby.disconnect(window)
            elif deed == "wait":
                room.wait(chance.choice([1, 5, 20, 700]))
            else:
                window.say(deed, amount=chance.choice([1, 5, 199, int(chips_at(window.table)[window.name])]))
                restarts[window.name] += deed == "restart"
        except IllegalMove:
            pass
    tables = [table for table in map(json.loads, witness.heard[1:]) if table["round"]]
    rounds = {table["deal"]: table["round"] for table in tables if table["round"]["phase"] == "over"}
    assert len(rounds) > 100 and any(restarts.values())
    assert min(chips for table in tables for chips in chips_at(table).values()) >= 0
    saved = open_room().ledger.accounts
    for name, count in restarts.items():
        net = sum(seat["net"] for game in rounds.values() for seat in game["seats"] if seat["name"] == name)
        assert saved[name.casefold()].chips == 1000 * (1 + count) + net


def test_play_goes_on_while_the_disk_refuses_and_is_saved_later(open_room, caplog):
    room = open_room()
    ann, bob = room.deal("Ann", "Bob")
    room.ledger._store.execute("PRAGMA query_only = ON")
    ann.move("stand")
    bob.move("stand")
    assert "could not be saved" in caplog.text
    room.ledger._store.execute("PRAGMA query_only = OFF")
    assert open_room().ledger.accounts["bob"].chips == 1010


def test_another_programs_database_is_not_called_damaged(tmp_path):
    path = tmp_path / "gradebook.db"
    with closing(sqlite3.connect(path)) as store:
        store.executescript("CREATE TABLE grade (score); PRAGMA user_version = 9")
    before = path.read_bytes()
    with pytest.raises(UserError, match="some other database.* the file you meant"):
        Ledger(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_a_second_server_cannot_share_the_file(open_room):
    with pytest.raises(UserError, match="another table"):
        Ledger(open_room().ledger.path)


@pytest.mark.parametrize(
    "damage",
    [
        b"x",
        b"name,chips\n" * 200,
        "PRAGMA user_version = 4",
        "PRAGMA application_id = 7",
        "DELETE FROM room",
        "INSERT INTO accounts VALUES ('Ann', '', 'many', 0, 0, NULL, '0', NULL, NULL)",
    ],
    ids=lambda damage: str(damage)[:24],
)
def test_an_unusable_file_is_refused_and_left_alone(tmp_path, damage):
    path = tmp_path / "table.sqlite3"
    Ledger(path).close()
    if isinstance(damage, bytes):
        path.write_bytes(damage)
    else:
        with closing(sqlite3.connect(path)) as store:
            store.executescript(damage)
    before = path.read_bytes()
    with pytest.raises(UserError, match="--balances"):
        Ledger(path)
    assert path.read_bytes() == before
