import io
import os
import subprocess
import sys
from unittest.mock import Mock

import pytest

from blackjack_helpers.game.record import Record
from blackjack_tools.terminal.play import play
from blackjack_tools.terminal.profiles import load_records
from tests.game.stacking import stacked

PLAY = [sys.executable, "-m", "blackjack_tools", "play"]
# Whichever question comes, one of these answers it and the other is asked again.
STAND_AND_GO_ON = b"s\ny\n"


@pytest.fixture
def transcript(monkeypatch, capsys):
    def run(typed, shoe, name="Ann"):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        play(name, shoe)
        return capsys.readouterr().out

    return run


def test_a_hand_against_a_dealer_who_hits_soft_17(transcript, store):
    text = transcript("\n Ann \nmaybe\n  H \nSTAND\nq\n N\n", stacked("10 2", "A 6", "8 4"), name=None)
    told = ["A name has", "Dealer drew an Ace of Spades", "Your total is 12", "Please type h", "You drew an 8 of"]
    told += ["turns over a 6", "Dealer drew a 4", "Dealer's total is 21", "Dealer wins.", "Please type y", "Games: 1"]
    places = [text.index(words) for words in told]
    assert places == sorted(places)
    assert "│ 6" not in text[: text.index("turns over")]
    assert "\x1b" not in text
    assert load_records(store) == {"Ann": Record(losses=1)}


@pytest.mark.parametrize(
    ("player", "dealer", "typed", "words", "record"),
    [
        ("A K", "9 9", "", "Blackjack! You win.", Record(wins=1, blackjacks=1)),
        ("A K", "A Q", "", "Push.", Record(pushes=1, blackjacks=1)),
        ("9 9", "A Q", "", "Dealer has blackjack.", Record(losses=1)),
        ("9 9", "9 7", "s\n", "Dealer busts.", Record(wins=1)),
        ("9 9", "9 7", "h\n", "You bust.", Record(losses=1)),
        ("9 9", "9 7", "", "Goodbye.", Record()),
    ],
)
def test_a_finished_hand_is_saved_though_input_ends(transcript, store, player, dealer, typed, words, record):
    assert words in transcript(typed, stacked(player, dealer, "K"))
    assert load_records(store) == {"Ann": record}


def test_ctrl_c_leaves_politely(transcript, monkeypatch):
    monkeypatch.setattr("builtins.input", Mock(side_effect=KeyboardInterrupt))
    assert "Goodbye." in transcript("", stacked("9 9", "9 7"))


@pytest.mark.parametrize(("encoding", "corner"), [("utf-8", "┌"), ("cp1252", "+-"), ("cp437", "+-")])
def test_a_pipe_in_any_encoding_and_width(store, encoding, corner):
    environment = os.environ | {"PYTHONIOENCODING": encoding, "COLUMNS": "10"}
    typed = "Zoë\r\n".encode("utf-8-sig" if encoding == "utf-8" else encoding) + b"\x81\rs\nn\r\n"
    run = subprocess.run([*PLAY, "--seed", "3"], input=typed, capture_output=True, env=environment, check=True)
    assert {len(line) for line in run.stdout.decode(encoding).splitlines() if line.startswith(corner)} == {9}
    assert load_records(store)["Zoë"].games == 1


@pytest.mark.slow
def test_games_at_once_lose_no_result(store, tmp_path):
    answers = tmp_path / "answers"
    answers.write_bytes(STAND_AND_GO_ON * 25)
    logs, games = [tmp_path / f"{number}.log" for number in range(3)], []
    for log in logs:
        with answers.open("rb") as stdin, log.open("wb") as stdout:
            games.append(subprocess.Popen([*PLAY, "--name", "Ann"], stdin=stdin, stdout=stdout))
    assert [game.wait(60) for game in games] == [0, 0, 0]
    assert load_records(store)["Ann"].games == sum(log.read_bytes().count(b"Your record") for log in logs) >= 75


def test_a_kill_loses_no_result_that_was_shown(store):
    with subprocess.Popen([*PLAY, "--name", "Ann"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as game:
        game.stdin.write(STAND_AND_GO_ON * 200)
        game.stdin.flush()
        shown = 0
        for line in game.stdout:
            shown += b"Your record" in line
            if shown == 5:
                game.kill()
    assert 5 <= shown <= load_records(store)["Ann"].games <= shown + 1


def test_the_game_starts_without_jupyter():
    run = subprocess.run([sys.executable, "-X", "importtime", *PLAY[1:]], input=b"", capture_output=True, check=True)
    imported = {line.split(b"|")[-1].strip() for line in run.stderr.splitlines()}
    assert b"sqlite3" in imported
    assert not imported & {b"IPython", b"ipywidgets", b"nbformat", b"nbgrader", b"tornado"}
    assert b"chardet" not in imported
