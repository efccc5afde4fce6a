import pytest

from blackjack_helpers.checks.diagnosis import near_miss
from blackjack_helpers.checks.diagnosis.near_miss import LOOK_AT
from tests.course import LESSON_OF, failure_of, reference, solved

# An exercise, the text to replace in the master's answer, and what takes its place on the line at fault.
PROVOKED_BY = {
    "parameter_order": ("deal_card", "(deck, hand)", "(hand, deck)"),
    "separate_if": ("hand_points", "elif rank in", "if rank in"),
    "if_or_while": ("dealer_turn", "while hand_points", "if hand_points"),
    "indentation": ("play_against_dealer", "        deal_card(deck, dealer)", "    deal_card(deck, dealer)"),
    "and_or": ("update_hand_value", "card and hand", "card or hand"),
    "comparison": ("dealer_turn", "< 17", "<= 17"),
    "value_order": ("main", "winner(hand1, hand2)", "winner(hand2, hand1)"),
    "number": ("create_deck", "range(2, 11)", "range(2, 10)"),
    "arithmetic": ("hand_points", "points + 10", "points - 10"),
    "result_kept": ("hand_points", "rank = card[:-1]", "rank = card; card.rstrip('♠♥♦♣')"),
    "line_order": ("shuffled_deck", "random.shuffle(deck)\n    return deck", "return deck\n    random.shuffle(deck)"),
    "wrong_variable": ("play_blackjack_hand", "hand_points(hand)", "hand_points(deck)"),
    "extra_line": ("make_deck", "    return deck", "    deck.pop()\n    return deck"),
}


@pytest.mark.parametrize("kind", LOOK_AT)
def test_the_line_at_fault_is_found(kind):
    exercise, old, new = PROVOKED_BY[kind]
    failure = failure_of(exercise, solved(LESSON_OF[exercise], reference(exercise).replace(old, new)))
    pointer = failure.advice.splitlines()[-1]
    assert pointer.endswith(f"look at {LOOK_AT[kind]}.")
    assert new.strip().splitlines()[0] in pointer


@pytest.mark.slow
@pytest.mark.parametrize(("most_work", "is_found"), [(near_miss.MAX_WORK, True), (100, False)])
def test_work_and_not_the_clock_ends_the_search(most_work, is_found, monkeypatch):
    monkeypatch.setattr(near_miss, "MAX_CPU_SECONDS", float("inf"))
    monkeypatch.setattr(near_miss, "MAX_WORK", most_work)
    source = reference("play_against_dealer").replace("dealer_turn(deck, dealer)", "dealer_turn(deck, player)")
    assert ("small change" in failure_of("play_against_dealer", solved("03_dealer", source)).advice) is is_found


def test_no_line_is_named_when_a_change_to_either_of_two_would_do():
    source = "def update_hand_value(hand, value, card):\n    limit = 21\n    if value == 1 and hand + 11 < limit:\n"
    source += "        return hand + 11\n    return hand + value"
    assert "small change" not in failure_of("update_hand_value", solved("02_dictionaries", source)).advice
    source = source.replace("limit = 21", "pass").replace("< limit", "< 21")
    assert "On line 3" in failure_of("update_hand_value", solved("02_dictionaries", source)).advice


def test_two_faults_get_no_promise_of_one_change():
    source = reference("hand_points").replace("+ 11", "+ 1").replace("+ 10", "+ 5")
    assert "small change" not in failure_of("hand_points", solved("01_lists", source)).advice


def test_code_that_touches_files_is_never_run_in_a_changed_form():
    source = reference("dealer_turn").replace("< 17", "<= 17").replace("print('Dealer hits.')", "print(open)")
    assert "small change" not in failure_of("dealer_turn", solved("03_dealer", source)).advice


LOGGERS = {
    "open": "def log():\n    with open('log.txt', 'a') as file:\n        file.write('x')",
    "a helper's helper": "import pathlib\ndef deep():\n    with pathlib.Path('log.txt').open('a') as file:\n"
    "        file.write('x')\nlog = lambda: deep()",
    "a method that hides errors": "class Log:\n    def __call__(self):\n        try:\n"
    "            with open('log.txt', 'a') as file:\n                file.write('x')\n"
    "        except:\n            pass\nlog = Log()",
    "a file left open": "file = open('log.txt', 'a')\ndef log():\n    print('x', end='', file=file, flush=True)",
}


@pytest.mark.parametrize("logger", LOGGERS.values(), ids=LOGGERS)
def test_the_search_writes_no_file_through_a_helper(logger, tmp_path, monkeypatch):
    def written(grading):
        (tmp_path / grading).mkdir()
        monkeypatch.chdir(tmp_path / grading)
        monkeypatch.setenv("NBGRADER_EXECUTION", grading)
        source = reference("dealer_turn").replace("< 17", "<= 17").replace("print('Dealer hits.')", "log()")
        assert failure_of("dealer_turn", solved("03_dealer", logger, source)).mistake == "stops_on_another_total"
        return (tmp_path / grading / "log.txt").read_bytes()

    assert written("with-the-search") == written("autograde") != b""


def test_a_changed_copy_cannot_reach_a_helper_that_the_answer_never_calls(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").touch()
    helper = "from os import remove as delete\ndef tidy():\n    delete('notes.txt')"
    source = "def who_won(player, dealer):\n    if player < 0:\n        tidy()\n    return 'Push.'"
    assert failure_of("who_won", solved("03_dealer", helper, source)) is not None
    assert (tmp_path / "notes.txt").exists()
