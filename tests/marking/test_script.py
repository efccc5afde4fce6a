"""blackjack script"""

import os
import subprocess
import sys

import pytest

from blackjack_helpers.errors import UserError
from blackjack_tools.cli import main
from blackjack_tools.marking.saved_work.script import script_of
from tests.marking.students import Work, assignment_of
from tests.marking.test_marking import HELPERS, TABLE

TERMINAL = "04_terminal"


def program_of(work):
    return script_of(work.notebook, assignment_of(work.notebook["metadata"]["blackjack"]["lesson"]))


def defined_by(work):
    exec(program_of(work), names := {"__name__": "mine"})
    return names


@pytest.mark.parametrize(
    ("lesson", "typed", "ending"),
    [
        ("01_lists", b"n\n", "points."),
        ("02_dictionaries", b"", "win"),
        ("03_dealer", b"n\n", "Dealer has"),
        ("04_terminal", b"Sam\ns\nn\n", "play again"),
    ],
)
def test_a_script_plays(lesson, typed, ending, tmp_path):
    path = Work(lesson).add("print('stray')\ninput()", after="setup").save(tmp_path / "mine.ipynb")
    assert main(["script", str(path)]) == 0
    utf8 = os.environ | {"PYTHONUTF8": "1"}
    played = subprocess.check_output([sys.executable, "mine.py"], input=typed, env=utf8, cwd=tmp_path).decode()
    assert ending in played and "stray" not in played


def test_a_script_brings_helpers_and_overwrites_nothing(tmp_path):
    work = Work().write("hand_points", "def hand_points(hand):\n    return twice(LUCKY)\nprint(hand_points([]))")
    work.add("import math\nLUCKY = 21\nUNUSED = 1\ndef twice(n):\n    return math.floor(2 * n)", after="setup")
    (tmp_path / "mine.py").write_bytes(b"# my own")
    assert main(["script", str(work.save(tmp_path / "mine.ipynb"))]) == 0
    assert (tmp_path / "mine.py").read_bytes() == b"# my own"
    program = (tmp_path / "mine_2.py").read_text(encoding="utf-8")
    assert "UNUSED" not in program and "blackjack_helpers" not in program and "print(hand_points([]))" not in program
    assert b"42 points" in subprocess.check_output([sys.executable, "-X", "utf8", tmp_path / "mine_2.py"], input=b"n\n")


def test_a_script_of_an_unfinished_game_is_refused(tmp_path, capsys):
    assert main(["script", str(Work().delete("deal_card").save(tmp_path / "mine.ipynb"))]) == 1
    assert "The program needs deal_card, which the saved file lacks" in capsys.readouterr().err


def unsaved(lesson, name):
    return Work(lesson).write(name, Work(lesson, solved=False)[name]["source"])


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (unsaved(TERMINAL, "terminal_game"), "needs terminal_game"),
        (Work(TERMINAL).delete("terminal_game"), "needs terminal_game"),
        (unsaved(TERMINAL, "terminal_game").append("terminal_game", "# soon"), "needs terminal_game"),
        (Work(TERMINAL).append("terminal_game", "    if:"), "cell of terminal_game has a syntax error"),
        (unsaved(TERMINAL, "card_rows"), "needs card_rows"),
        (Work(TERMINAL).append("profile_rank", "    if:"), "cell of profile_rank has a syntax error"),
        (Work().write("hand_points", "def hand_points(hand):\n    return add_up(hand)"), "needs add_up"),
        (Work().write("hand_points", TABLE), "needs VALUES"),
        (
            Work().write("hand_points", "def hand_points(h):\n    return add(h)").add("def add(h)", after="setup"),
            "cell of add has a syntax error",
        ),
        (Work("05_casino", solved=False), "needs double_down, settle_bet"),
    ],
)
def test_no_other_program_is_written_in_place_of_the_lessons_game(work, cause):
    with pytest.raises(UserError, match=cause):
        program_of(work)


def test_of_the_lessons_examples_it_takes_only_those_that_are_used():
    work = Work().write("hand_points", "def hand_points(hand):\n    return with_tip(0)").add("def mine(): pass", "play")
    names = defined_by(work)
    assert {"with_tip", "mine"} <= names.keys() and "count_sheep" not in names


def test_what_the_game_does_not_call_may_be_unfinished():
    work = Work("02_dictionaries").write("deal_random", "def deal_random(deck)").add("not Python at all", after="setup")
    assert program_of(work).endswith("\n    main()\n")


@pytest.mark.parametrize("setup", [each for each in HELPERS if "while True" not in each and "same" not in each])
def test_a_table_may_be_built_in_several_steps(setup):
    assert defined_by(Work().write("hand_points", TABLE).add(setup, after="setup"))["hand_points"](["A♠", "7♦"]) == 18


@pytest.mark.parametrize(
    "line",
    [
        "int = 3",
        "hand_points = hand_points(['A♠'])",
        "def hand_points(hand):\n    return 'an old try'",
        "points = play_blackjack_hand(shuffled_deck())",
        "play_blackjack_hand(shuffled_deck())",
        "import not_installed",
        "hand = [][0]",
    ],
)
def test_trying_things_out_does_not_spoil_the_program(line, capsys):
    assert defined_by(Work().add(line, after="play"))["hand_points"](["A♠", "7♦"]) == 18
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("lesson", ["05_casino", "06_strategy"])
def test_a_lesson_without_a_game_gives_its_functions(lesson):
    assert defined_by(Work(lesson)).keys() >= set(assignment_of(lesson).exercises.values())
