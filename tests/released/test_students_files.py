"""What students and players saved with the first release."""

import shutil
from contextlib import closing

import nbformat
import pytest

from blackjack_helpers.table_client.messages import Refusal
from tests.released.using import FROZEN, ROOT, blackjack, sources
from tests.table.hosting import Guest, chips_at, hosted
from tests.table.room import Window


def test_an_update_keeps_every_answer_and_the_students_own_cell(tmp_path):
    newest = shutil.copytree(ROOT / "notebooks" / "01_lists", tmp_path / "notebooks" / "01_lists") / "01_lists.ipynb"
    lesson = nbformat.read(newest, 4)
    lesson.cells[0].source = "Corrected"
    lesson.metadata.blackjack.release = "newer"
    nbformat.write(lesson, newest)
    own = tmp_path / "my-work" / "01_lists" / "01_lists.ipynb"
    own.parent.mkdir(parents=True)
    shutil.copy(FROZEN / "half_done.ipynb", own)

    blackjack("lab", "--update", "--no-open", cwd=tmp_path)

    before = sources(FROZEN / "half_done.ipynb")
    work = {name: before[name] for name in ("make_deck", "5f0c2a9e", "deal_card", "explain_dealing", "hand_points")}
    assert work["explain_dealing"] == "Both names point at one list."
    assert sources(own) == sources(newest) | work
    [backup] = (tmp_path / "my-work" / "backups").iterdir()
    assert backup.read_bytes() == (FROZEN / "half_done.ipynb").read_bytes()


def test_stats_shows_the_terminals_profiles(tmp_path):
    shutil.copy(FROZEN / "profiles.sqlite3", tmp_path)
    figures = "Games: 41\nWins: 16\nLosses: 23\nPushes: 2\nBlackjacks: 2\nRatio: 0.69\nRank: B\n"
    assert figures in blackjack("stats", "régulier", cwd=tmp_path)
    assert "Games: 3\nWins: 1\nLosses: 2\n" in blackjack("stats", "newcomer", cwd=tmp_path)


def test_the_table_keeps_its_room_code_names_chips_and_restarts(tmp_path):
    shutil.copy(FROZEN / "table.sqlite3", tmp_path)
    with hosted(tmp_path, shared=True) as link:
        assert link.room == "BCJQKJ"
        player, watcher = Guest(link, "Lucky"), Guest(link)
        with closing(player.socket), closing(watcher.socket):
            assert chips_at(player.table) == {"Lucky": 1007.5}
            watcher.send(type="watch", table=1, room=link.room)
            assert watcher.until("leaderboard")["leaders"] == [
                {"name": "Lucky", "chips": 1007.5, "restarts": 0},
                {"name": "Broke", "chips": 1000, "restarts": 1},
            ]


def test_the_table_keeps_its_seats_bets_and_the_hosts_decisions(tmp_path, open_room):
    shutil.copy(FROZEN / "table_format_2.sqlite3", tmp_path / "table.sqlite3")
    room = open_room()
    assert (room.ledger.room, room.ledger.host_key) == ("489F7W", "PMWY3WB5RNZX5PBR")
    assert room.leaders() == {"Lucky": 1007.5, "Zoë": 995}
    assert list(chips_at(Window(room, "Rude").table)) == ["Lucky", "Zoë"]
    assert "bet of 100 was returned" in Window(room, "Lucky").seat["notice"]
    for name, reason in (("Gone", "out of use"), ("New", "closed the door")):
        with pytest.raises(Refusal, match=reason):
            Window(room, name)


def test_lesson_4_loads_its_saved_game():
    answer = {}
    exec(sources(ROOT / "solutions" / "04_terminal" / "04_terminal.ipynb")["load_profiles"], answer)
    profile = {"games": 4, "wins": 2, "losses": 1, "pushes": 1, "blackjacks": 1}
    assert answer["load_profiles"](str(FROZEN / "profiles.json")) == {"régulier": profile}
