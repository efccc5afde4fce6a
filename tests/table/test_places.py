"""A player keeps their name, seat and chips, and the leaderboard is earned."""

import pytest

from blackjack_helpers.game.round import IllegalMove
from blackjack_helpers.table_client.messages import Refusal
from blackjack_helpers.table_client.names import tidy_name
from blackjack_tools.table.register import CODE_MINUTES
from tests.table.hosting import chips_at
from tests.table.room import PACE, Window, key_of


def place(window):
    return window.table["number"], window.table["seats"].index(window.seat)


def test_everyone_has_the_same_seat_after_a_restart_in_whatever_order_they_return(open_room):
    room = open_room()
    windows = [Window(room, f"P{number}") for number in range(8)]
    windows.pop(1).say("leave")
    windows[0].say("sit", table=2)
    before = {window.name: place(window) for window in windows}
    room = open_room()
    newcomer = Window(room, "Newcomer")
    assert {name: place(Window(room, name)) for name in reversed(before)} == before
    assert place(newcomer) == (1, 0)


def test_a_returned_bet_is_told_to_its_owner_however_many_restarts_they_missed(open_room):
    room = open_room("8♠ 9♦ 8♥ 7♣ 2♦ 3♦")
    (ann,) = room.deal("Ann", bet=100)
    ann.move("split")
    room.deal("Waiting", bet=25)
    Window(room, "Watching")
    open_room()
    room = open_room()
    notices = [Window(room, name).seat["notice"] for name in ("Ann", "Waiting", "Watching")]
    assert notices == [f"The table was restarted, so your bet of {bet} was returned." for bet in (200, 25)] + [""]
    assert Window(open_room(), "Ann").seat["notice"] == ""


def test_friends_can_sit_together_between_rounds(open_room):
    room = open_room()
    ann, *_, fay = [Window(room, name) for name in ("Ann", "B", "C", "D", "E", "Fay")]
    fay.say("tables")
    assert [(table["number"], len(table["names"])) for table in fay.last("tables")["tables"]] == [
        (1, 5),
        (2, 1),
        (3, 0),
    ]
    for number, reason in ((1, "full"), (0, "no such"), (10**9, "no such")):
        with pytest.raises(IllegalMove, match=reason):
            fay.say("sit", table=number)
    ann.say("bet", amount=50)
    ann.say("sit", table=2)
    assert chips_at(fay.table) == {"Fay": 1000, "Ann": 1000}
    for window in (ann, fay):
        window.say("bet", amount=10)
    with pytest.raises(IllegalMove, match="round is over"):
        ann.say("sit", table=1)


def test_a_code_brings_a_name_to_one_more_device_for_a_while(open_room):
    room = open_room()
    ann, phone = room.deal("Ann", "Bob")
    ann.move("stand")
    phone.move("stand")
    phone.say("invite")
    code = phone.last("invitation")["code"]
    assert code not in "".join(ann.heard)
    for name, typed in (("Ann", code), ("Bob", "WRONG1")):
        with pytest.raises(Refusal, match="code is wrong"):
            Window(room, name, key_of("thief"), typed)
    assert Window(room, "bob", key_of("notebook"), f" {code.lower()} ").seat["chips"] == 1010
    with pytest.raises(Refusal, match="used"):
        Window(room, "Bob", key_of("thief"), code)
    phone.say("invite")
    room.wait(60 * CODE_MINUTES)
    with pytest.raises(Refusal, match="too old"):
        Window(room, "Bob", key_of("thief"), phone.last("invitation")["code"])
    room = open_room()
    assert [Window(room, "Bob", key_of(device)).seat["chips"] for device in ("Bob", "notebook")] == [1010, 1010]


def test_new_names_do_not_fill_the_leaderboard(open_room):
    room = open_room("10♠ 10♥ 9♦ 8♣ " * 12)
    Window(room, "Never played").say("leave")
    assert room.leaders() == {}
    for name, device in [("Ann", "Ann"), *((f"Again {number}", "one phone") for number in range(11))]:
        window = Window(room, name, key_of(device))
        window.say("bet", amount=10)
        room.wait(PACE.result)
        window.move("stand")
        window.say("leave")
    assert room.leaders() == open_room().leaders() == {"Ann": 1010, "Again 10": 1010}


@pytest.mark.parametrize(
    "name",
    [
        "Dealer",
        " DEALER ",
        "The dealer",
        "dealer.",
        "D e a l e r",
        "Ｄｅａｌｅｒ",
        "Dеаlеr",
        "Dea1er",
        "DeaIer",
        "Déaler",
    ]  # noqa: RUF001
    + ["D e a l e r", "", "\u00a0", "\u200b", "\u200d", "\u3164", "\u2800", "\u115f\u1160", "\ufe0f", "\u0301", "."],
    ids=ascii,
)
def test_the_dealers_name_and_blank_names_are_refused(name):
    with pytest.raises(Refusal):
        tidy_name(name)


@pytest.mark.parametrize(
    "name", ["Dale", "Dealer's Friend", "李雷", "علی\u200cرضا", "O'Neil", "7", ":)", "🦊", "Zoë"], ids=ascii
)
def test_real_names_are_welcome(name):
    assert tidy_name(name) == name
