"""What the host can do, and nobody else."""

from contextlib import closing

import pytest

from blackjack_helpers.table_client.messages import HOST_FIELDS, Refusal
from blackjack_tools.table.ledger import Ledger
from tests.table.hosting import Guest, chips_at, host_key, hosted
from tests.table.room import PACE, Window, key_of

COMMANDS = {
    "rename": {"name": "Bob", "to": "Robert"},
    "remove": {"name": "Bob"},
    "free": {"name": "Bob"},
    "door": {"open": False},
    "new_game": {},
}


def play_out(*windows):
    for window in windows:
        window.move("stand")


def test_no_player_or_projector_can_do_what_the_host_does(tmp_path):
    assert {"host", *COMMANDS} == set(HOST_FIELDS)
    key = host_key(tmp_path)
    with hosted(tmp_path, shared=True) as link:
        ann, _bob, projector, host = Guest(link, "Ann"), Guest(link, "Bob"), Guest(link), Guest(link)
        projector.send(type="watch", table=1, room=link.room)
        for guest in (ann, projector):
            for kind, fields in COMMANDS.items():
                guest.send(type=kind, **fields)
                assert guest.until("refused")["reason"] == "Only the host can do that."
        for wrong in ("", link.room, key[:-1], "é"):
            (guest := Guest(link)).send(type="host", key=wrong)
            assert guest.until("refused")["about"] == "host"
        host.send(type="host", key=key)
        overview = host.until("overview")
        assert overview["open"]
        assert [(each["name"], each["free"]) for each in overview["players"]] == [("Ann", False), ("Bob", False)]


def test_a_player_renamed_in_mid_round_plays_on_and_the_old_name_is_gone(open_room):
    room = open_room()
    rude, bob = room.deal("Rude", "Bob")
    room.host().say("rename", name="rude", to="Ann")
    assert "Rude" not in bob.heard[-1] and bob.table["round"]["turn"] == "Ann"
    assert rude.seat["notice"] == "The host has renamed you Ann."
    play_out(rude, bob)
    room = open_room()
    assert room.leaders() == {"Bob": 1010, "Ann": 990}
    assert Window(room, "Rude").seat["name"] == "Ann"
    with pytest.raises(Refusal, match="out of use"):
        Window(room, "RUDE", key_of("someone else"))


@pytest.mark.parametrize(("name", "to", "reason"), [("Ann", "bob", "Another"), ("Ann", " ", "1 to"), ("X", "Y", "No")])
def test_a_renaming_that_cannot_be_changes_nothing(open_room, name, to, reason):
    room = open_room()
    room.deal("Ann", "Bob")
    with pytest.raises(Refusal, match=reason):
        room.host().say("rename", name=name, to=to)
    assert list(room.ledger.accounts) == ["ann", "bob"] and not room.ledger.retired


@pytest.mark.parametrize(("removed", "left"), [(0, {"Bob": 1010}), (1, {"Ann": 990})])
def test_the_others_finish_their_round_when_one_is_removed(open_room, removed, left):
    room = open_room()
    windows = room.deal("Ann", "Bob")
    gone = windows.pop(removed)
    room.host().say("remove", name=gone.name)
    assert "removed you" in gone.dismissed and gone.name not in windows[0].heard[-1]
    play_out(*windows)
    assert chips_at(windows[0].table) == left
    room = open_room()
    assert room.leaders() == left
    with pytest.raises(Refusal, match="out of use"):
        Window(room, gone.name)
    room.host().say("free", name=gone.name)
    assert Window(room, gone.name).seat["chips"] == 1000


def test_a_freed_name_goes_to_the_next_device_with_its_chips(open_room):
    room = open_room()
    ann, bob = room.deal("Ann", "Bob")
    play_out(ann, bob)
    room.host().say("free", name="Bob")
    assert "freed" in bob.dismissed
    assert Window(room, "Bob", key_of("new phone")).seat["chips"] == 1010
    with pytest.raises(Refusal, match="taken"):
        Window(room, "Bob")


def test_a_closed_door_stops_only_newcomers_and_outlasts_a_restart(open_room):
    room = open_room()
    Window(room, "Ann").say("leave")
    room.host().say("door", open=False)
    room = open_room()
    assert Window(room, "Ann").seat["here"]
    with pytest.raises(Refusal, match="closed the door"):
        Window(room, "Ann 2", key_of("Ann"))
    room.host().say("door", open=True)
    assert Window(room, "Cy").seat["here"]


def test_a_closed_door_stops_a_removed_player_under_any_name_until_they_are_let_in(open_room):
    room = open_room()
    for name, device in (("Earlier", "phone"), ("Rude", "phone"), ("Lost", "Lost")):
        Window(room, name, key_of(device)).say("leave")
    room.host().say("free", name="Lost")
    room.host().say("remove", name="Rude")
    room.host().say("door", open=False)
    room = open_room()
    for name in ("Earlier", "Lost"):
        with pytest.raises(Refusal, match="closed the door"):
            Window(room, name, key_of("phone"))
    for is_open in (True, False):
        room.host().say("door", open=is_open)
        assert Window(room, "Earlier", key_of("phone")).seat["here"]


def test_a_new_game_keeps_those_present_and_a_copy_of_the_last(open_room, tmp_path):
    room = open_room()
    ann, bob = room.deal("Ann", "Bob")
    play_out(ann, bob)
    room.lobby.disconnect(ann)
    bob.say("bet", amount=500)
    room.wait(PACE.result)
    room.host().say("new_game")
    assert (chips_at(bob.table), bob.table["round"]) == ({"Bob": 1000}, None) and "new game" in bob.seat["notice"]
    room.host().say("new_game")
    after = open_room()
    assert (after.leaders(), list(after.ledger.accounts), after.ledger.room) == ({}, ["bob"], room.ledger.room)
    with closing(Ledger(tmp_path / "table-game-1.sqlite3")) as copy:
        assert {account.name: account.chips for account in copy.accounts.values()} == {"Ann": 990, "Bob": 1010}
