"""The door's guards, the command, and join outside a notebook."""

import asyncio
import queue
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection

import psutil
import pytest
import websocket

from blackjack_helpers import join
from blackjack_helpers.display import Misuse
from blackjack_helpers.errors import UserError
from blackjack_helpers.table_client.client import Robot
from blackjack_helpers.table_client.links import Link, read_link
from tests.table.hosting import Guest, chips_at, hosted
from tests.table.room import key_of

MALFORMED = ["", "[]", "[" * 999, "x" * 5000, '{"type": []}', '{"type": "bet"}', '{"type": "ping", "seat": 2}']
MALFORMED += [f'{{"type": "bet", "amount": {amount}}}' for amount in ("true", "NaN", "1.5", '"10"')]


def test_bad_messages_are_refused_and_disturb_nobody(tmp_path):
    with hosted(tmp_path, "10♠ 9♦ 10♥ 9♣") as link:
        ann, clumsy, hasty, wordy = Guest(link, "Ann"), Guest(link, "Clumsy"), Guest(link), Guest(link)
        for text in MALFORMED:
            clumsy.socket.send(text)
            assert clumsy.until("refused")["about"] == "message"
        clumsy.send(type="leave")
        hasty.socket.sock.sendall(websocket.ABNF.create_frame('{"type": "ping"}', 1).format() * 100)
        assert "Too many" in hasty.until("refused")["reason"]
        wordy.socket.sock.sendall(websocket.ABNF.create_frame("x" * 70_000, 1).format()[:14])
        assert wordy.socket.recv_frame().data == (1009).to_bytes(2) + b"message too big"
        for name in (" ", "x" * 25, "Ann\u202e", "\ud800"):
            guest = Guest(link)
            guest.send(type="join", name=name, key="k" * 16, room="")
            assert guest.until("refused")["about"] == "name"
        ann.send(type="bet", amount=10)
        assert chips_at(ann.move("stand")) == {"Ann": 1010}


def test_another_site_cannot_reach_the_table(tmp_path):
    with hosted(tmp_path) as link:
        for headers in ({"origin": "http://a.example"}, {"origin": "http://a.example", "host": "a.example"}):
            with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
                Guest(link, **headers)


def test_a_shared_table_needs_its_room_code_everywhere(tmp_path):
    with hosted(tmp_path, shared=True) as link:
        watcher = Guest(link)
        watcher.send(type="watch", table=1, room="é")
        assert watcher.until("refused")["about"] == "room" and watcher.table is None
        with pytest.raises(Misuse, match="room code"):
            join(link._replace(room="").url(), "Ann")
        for path, status in (("/projector", 403), (f"/projector?room={link.room}", 200)):
            web = HTTPConnection(link.host, link.port)
            web.request("GET", path)
            assert web.getresponse().status == status
            web.close()


@contextmanager
def command_until_killed(folder, *options):
    """Run `blackjack table`, and give the players', the projector's and the host's links."""
    command = [sys.executable, "-m", "blackjack_tools", "table", "--port", "0", "--balances", folder / "class.db"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield [server.stdout.readline().split()[1] for _ in range(3)]
        finally:
            server.kill()


@pytest.mark.slow
def test_a_killed_command_keeps_names_and_returns_bets(tmp_path):
    settled = 1000
    for _ in range(2):
        with command_until_killed(tmp_path) as (players, _, _):
            link = read_link(players)
            ann = Guest(link, "Ann")
            assert (link.host, link.room, chips_at(ann.table)) == ("127.0.0.1", "", {"Ann": settled})
            ann.send(type="bet", amount=100)
            if ann.until("table")["round"]["phase"] == "over":
                settled = chips_at(ann.table)["Ann"]


@pytest.mark.slow
def test_the_hosts_link_stays_the_same_until_it_is_replaced(tmp_path):
    keys = []
    for options in ([], [], ["--new-host-link"], []):
        with command_until_killed(tmp_path, *options) as (players, _, private):
            keys.append(private.removeprefix(f"{players}host#"))
            (host := Guest(read_link(players))).send(type="host", key=keys[-1])
            assert host.until("overview")["players"] == []
    assert keys[0] == keys[1] != keys[2] == keys[3]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a running process's files")
def test_ctrl_c_on_a_full_disk_prints_the_balances_that_are_not_saved(tmp_path):
    command = [sys.executable, "-m", "blackjack_tools", "table", "--port", "0", "--balances", tmp_path / "class.db"]
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job ignores Ctrl+C.
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with psutil.Popen(command, **pipes, encoding="utf-8", preexec_fn=interruptible) as server:
        try:
            players, _, private = [server.stdout.readline().split()[1] for _ in range(3)]
            server.rlimit(psutil.RLIMIT_FSIZE, (0, 0))
            _ann, host = Guest(read_link(players), "Ann"), Guest(read_link(players))
            host.send(type="host", key=private.partition("#")[2])
            host.send(type="new_game")
            assert "no copy" in host.until("refused")["reason"]
        finally:
            server.send_signal(signal.SIGINT)
        said = server.stdout.read()
        assert server.wait() == 1
    assert "NOT saved" in said and "Ann: 1,000" in said and "are saved" not in said
    assert not list(tmp_path.glob("*game*"))


@pytest.mark.parametrize("typed", [" 127.0.0.2:8765/?room=abc234\n", "http://127.0.0.2/projector?ROOM=ABC234."])
def test_an_address_is_read_as_people_type_it(typed):
    assert read_link(typed) == Link("127.0.0.2", 8765, "ABC234")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("BLACKJACK_HOME", str(tmp_path))


def test_join_says_what_to_try(tmp_path):
    with hosted(tmp_path) as link:
        Guest(link, "Ann")
        for arguments, advice in [
            ((..., "Bob"), "Copy the whole address"),
            ((link.url(), {}), "name in quotes"),
            ((link.url(), "Ann"), "add an initial"),
            ((link.url(), "Bob", {("hard", 16, 10): "twist"}), "'twist', but a move is"),
        ]:
            with pytest.raises(Misuse, match=re.escape(advice)):
                join(*arguments)
    with pytest.raises(Misuse, match="run `blackjack table`"):
        join(link.url(), "Bob")


def test_a_strategy_plays_its_rounds_in_plain_python(tmp_path, capsys):
    with hosted(tmp_path, "5♠ 9♦ 6♥ 9♣ K♠  A♠ 9♦ K♥ 9♣") as link:
        join(link.url(), "Bot", {("hard", 11, 9): "double"}, bet=5, rounds=2)
    assert "Finished. Your strategy has played 2 of 2 rounds, and won 17.5 chips." in capsys.readouterr().out


@pytest.mark.slow
def test_a_strategy_plays_on_after_the_server_restarts(tmp_path):
    news = queue.Queue()
    robot = Robot({}, bet=10, rounds=1, report=news.put)
    with ThreadPoolExecutor() as background:
        try:
            with hosted(tmp_path) as link:
                _undecided = Guest(link, "Ann")
                ending = background.submit(asyncio.run, robot.play(link, "Bot", "k" * 16))
                news.get(timeout=20)
            while "Trying again" not in news.get(timeout=20):
                pass
            with hosted(tmp_path, "K♠ 9♦ K♥ 9♣", port=link.port):
                assert ending.result(20) == "Finished. Your strategy has played 1 of 1 rounds, and won 10 chips."
        finally:
            robot.stop.set()


def test_a_strategy_says_that_leaving_stopped_it(tmp_path):
    with hosted(tmp_path) as link, ThreadPoolExecutor() as background:
        _undecided, page = Guest(link, "Ann"), Guest(link, "bot")
        ending = background.submit(asyncio.run, Robot({}, 10, 1, print).play(link, "bot", key_of("bot")))
        page.sees(lambda table: chips_at(table)["bot"] == 990)
        page.send(type="leave")
        assert ending.result(20).startswith("Stopped. You have left the table. Your 1,000 chips are kept")


@pytest.mark.parametrize("words", ["paste the address here", "Ann", "J.Smith", "", None])
def test_plain_words_are_not_looked_up_as_a_host(words):
    with pytest.raises(UserError, match="not a table's address"):
        read_link(words)


@pytest.mark.parametrize("name", ["Ann", "Ann Lee", "J.Smith"])
@pytest.mark.parametrize("address", ["http://127.0.0.1:8765/?room=ABC234", "127.0.0.1", "localhost:8765"])
def test_a_swapped_name_and_address_reach_nobody(monkeypatch, name, address):
    monkeypatch.setattr("blackjack_helpers.widgets.seat.take_seat", lambda *_: pytest.fail("tried to connect"))
    with pytest.raises(Misuse, match="swapped"):
        join(name, address)
