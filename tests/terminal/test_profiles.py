import sqlite3
from contextlib import closing

import pytest

from blackjack_helpers.errors import UserError
from blackjack_helpers.game.record import Record
from blackjack_tools.cli import main
from blackjack_tools.terminal import profiles
from blackjack_tools.terminal.profiles import add_to_record, clean_name


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as store:
        store.execute(statement)


DAMAGE = {
    "text": (lambda path: path.write_bytes(b"wins: 3\n" * 100), "damaged"),
    "one byte": (lambda path: path.write_bytes(b"x"), "damaged"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
    "zeroed page": (lambda path: path.write_bytes(path.read_bytes()[:-4096] + bytes(4096)), "damaged"),
    "no table": (lambda path: run_sql(path, "DROP TABLE profiles"), "damaged"),
    "bad count": (lambda path: run_sql(path, "UPDATE profiles SET wins = 'many'"), "damaged"),
    "foreign": (lambda path: run_sql(path, "PRAGMA application_id = 7"), "some other database"),
    "newer": (lambda path: run_sql(path, "PRAGMA user_version = 2"), "newer format"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_or_newer_store_is_reported_and_untouched(store, capsys, kind):
    damage, words = DAMAGE[kind]
    add_to_record(store, "Ann", Record(1))
    damage(store)
    before = store.read_bytes()
    for command in (["stats"], ["play", "--name", "Ann"]):
        assert main(command) == 1
        assert words in capsys.readouterr().err
    with pytest.raises(UserError, match=words):
        add_to_record(store, "Ann", Record(1))
    assert [path.read_bytes() for path in store.parent.iterdir()] == [before]


def test_a_locked_store_is_not_called_damaged(store, monkeypatch):
    add_to_record(store, "Ann", Record())
    monkeypatch.setattr(profiles, "SECONDS_TO_WAIT", 0)
    with closing(sqlite3.connect(store)) as other, pytest.raises(UserError, match="Close the program"):
        other.execute("BEGIN EXCLUSIVE")
        add_to_record(store, "Ann", Record())


@pytest.mark.parametrize("name", ["Zoë", 'O\'Neil "Ace"', "'); DROP TABLE profiles;--", "../李 雷", "007", "100%"])
def test_any_name_works(store, capsys, name):
    add_to_record(store, clean_name(name), Record(wins=12, losses=15, pushes=4, blackjacks=2))
    assert main(["stats", name]) == 0
    figures = "Games: 31\nWins: 12\nLosses: 15\nPushes: 4\nBlackjacks: 2\nRatio: 0.80\nRank: A\n"
    assert capsys.readouterr().out == f"Name: {name}\n{figures}"


def test_an_accent_typed_either_way_is_one_name():
    assert clean_name(" Zoe\u0308  B") == clean_name("Zo\udcc3\udcab B") == "Zoë B"


@pytest.mark.parametrize("name", [" ", "x" * 201, "\x1b[2J", "Zo\udceb"])
def test_what_cannot_be_shown_is_no_name(name):
    with pytest.raises(UserError, match="name"):
        clean_name(name)


def test_the_leaderboard_puts_ranked_players_first(store, capsys):
    records = {"New": Record(2), "Low": Record(799, 1000), "Top": Record(20), "Even": Record(10, 10), "Idle": Record()}
    for name, record in records.items():
        add_to_record(store, name, record)
    main(["stats"])
    rows = [" ".join(line.split()[-3:]) for line in capsys.readouterr().out.splitlines()]
    assert rows == ["Ratio Rank Name", "- S Top", "1.00 S Even", "0.79 B Low", "- - New", "- - Idle"]


def test_stats_creates_nothing_and_suggests_a_name(store, capsys):
    assert main(["stats"]) == 0
    assert "no profiles yet" in capsys.readouterr().out
    assert not store.parent.exists()
    add_to_record(store, "Annie", Record())
    assert main(["stats", "annie"]) == 1
    assert "Did you mean 'Annie'?" in capsys.readouterr().err
