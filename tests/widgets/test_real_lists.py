"""The table draws the student's lists, whatever the game prints."""

import html
import re

import pytest

from blackjack_helpers.checks.shared_rules.stacking import stacked
from blackjack_helpers.game.cards import name_of
from blackjack_helpers.widgets.game_table import Table
from tests.course import reference, solved

CARDS = ["5♦", "2♣", "Q♠", "9♥", "8♦", "4♠"]


def table_after(hits, source, stand=False):
    lesson = "03_dealer" if "play_against_dealer" in source else "01_lists"
    function = solved(lesson, source)[re.findall(r"def (play_\w+)", source)[-1]]
    table = Table(function, stacked(CARDS), "y", "n", None)
    for control in [table.hit] * hits + [table.stand] * stand:
        control.click()
    return table


def seats_after(*game, **options):
    """Each row under its label, with '##' for a card that is face down."""
    card_named = {name_of(card): card for card in stacked([])} | {"face-down card": "##"}
    felt = table_after(*game, **options).felt.value.partition("<pre>")[0].partition('<div class="bj-deck">')[0]
    seats = {}
    for seat in re.split(r'<div class="bj-seat ', felt)[1:]:
        found = re.findall(r'aria-label="([^"]*)"|bj-no-card">([^<]*)', seat)
        label, *items = (html.unescape("".join(each)) for each in found)
        seats[label] = " ".join(card_named.get(item, item) for item in items)
    return seats


def lesson_3(*edits):
    return lesson_1(*edits, exercise="play_against_dealer")


def lesson_1(*edits, exercise="play_blackjack_hand"):
    source = reference(exercise)
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return source


HIT = "            deal_card(deck, hand)"


def test_the_bust_card_is_there_though_it_was_never_printed():
    source = lesson_1(("while answer == 'y'", "while answer == 'y' and hand_points(hand) <= 21"))
    assert seats_after(2, source) == {"hand": "5♦ 2♣ Q♠ 9♥"}


@pytest.mark.parametrize("words", ["You were dealt", "The dealer deals"])
def test_a_line_about_the_new_card_adds_no_card_and_no_dealer(words):
    assert seats_after(1, lesson_1((HIT, f"{HIT}\n            print('{words}', hand[-1])"))) == {"hand": "5♦ 2♣ Q♠"}


@pytest.mark.parametrize("hit", ["hand = hand + [deck.pop()]", "hand = [*hand, deck.pop()]"])
def test_a_list_that_replaces_the_hand_is_the_hand(hit):
    assert seats_after(2, lesson_1((HIT, f"            {hit}"))) == {"hand": "5♦ 2♣ Q♠ 9♥"}


def test_a_hand_that_is_emptied_in_the_loop_is_seen_to_lose_its_cards():
    assert seats_after(2, lesson_1((HIT, f"            hand = []\n{HIT}"))) == {"hand": "9♥"}


def test_printing_only_turns_the_dealers_card_over():
    source = reference("play_against_dealer").replace("'Your Hand:'", "'Hand:'")
    assert seats_after(1, source) == {"player": "5♦ Q♠ 8♦", "dealer": "2♣ ##"}
    assert seats_after(0, source, stand=True) == {"player": "5♦ Q♠", "dealer": "2♣ 9♥ 8♦"}


def test_hands_are_found_in_a_dictionary_and_behind_a_helper():
    source = """
def turn(deck, cards):
    while input(f'{cards}?') == 'y':
        cards.append(deck.pop())
def play_against_dealer(deck):
    seats = {'bank': [deck.pop(), deck.pop()], 'me': [deck.pop(), deck.pop()]}
    print(seats['bank'][0])
    turn(deck, seats['me'])
"""
    assert seats_after(1, source) == {"seats['bank']": "5♦ ##", "seats['me'] = cards": "Q♠ 9♥ 8♦"}


@pytest.mark.parametrize(
    ("source", "hits", "seats"),
    [
        (lesson_3(("'Your Hand:', player", "'Your Hand:', dealer")), 1, {"player": "## ## ##", "dealer": "2♣ 9♥"}),
        (lesson_3(("player = []\n    dealer = []", "player = dealer = []")), 0, {"player = dealer": "5♦ 2♣ Q♠ 9♥"}),
        (lesson_1((HIT, HIT.replace("deal_card", "hand = deal_card"))), 1, {"hand": "None"}),
        (lesson_1(("'Your Hand:', hand", "'Your Hand: ' + hand")), 0, {"hand": "5♦ 2♣"}),
        (lesson_1(("hand = []", "hand = [[deck.pop(), deck.pop()]]")), 0, {"hand": "['5♦', '2♣'] Q♠ 9♥"}),
        (lesson_1(("hand = []", "hand = []; hand.append([deck.pop(), deck.pop()]); input()")), 0,
         {"hand": "['5♦', '2♣']"}),
        (lesson_1(("deal_card(deck, hand)", "hand += deck.pop()")), 0, {"hand": "'5' '♦' '2' '♣'"}),
        (lesson_1(("hand = []", "hand = ['<b>']; cards = deck[:]")), 0, {"hand": "'<b>' 5♦ 2♣"}),
        (lesson_1(("deal_card(deck, hand)", "hand.append(deck.pop)")), 0,
         {"hand": " ".join(["<built-in method pop of list object>"] * 2)}),
        (lesson_1(("hand = []", "global hand; hand = []")), 0, {"hand": "5♦ 2♣"}),
    ],
)  # fmt: skip
def test_wrong_code_is_drawn_as_it_is(source, hits, seats):
    assert seats_after(hits, source) == seats


def test_a_game_that_calls_itself_or_leaves_the_work_to_a_helper_shows_its_last_hand():
    source = """
def turn(deck, cards):
    if input(cards) == 'y':
        turn(deck, cards + [deck.pop()])
def play_blackjack_hand(deck):
    turn(deck, [deck.pop(), deck.pop()])
"""
    assert seats_after(1, source) == seats_after(1, source, stand=True) == {"cards": "5♦ 2♣ Q♠"}


def test_no_game_is_played_unseen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "log = open('wins.txt', 'a')\n" + lesson_1(
        ("'points.')", "'points.')\n    print('win', file=log, flush=True)")
    )
    assert seats_after(1, source, stand=True) == {"hand": "5♦ 2♣ Q♠"}
    assert (tmp_path / "wins.txt").read_text(encoding="utf-8") == "win\n"


def test_an_error_inside_a_working_helper_is_laid_at_the_line_that_called_it():
    trouble = table_after(0, lesson_1(("hand_points(hand)", "hand_points(len(hand))")), stand=True).trouble.value
    assert "Line 14, " in trouble and "called <code>hand_points</code> when <code>len(hand)</code>" in trouble


def test_a_profiles_file_from_a_wrong_answer_is_named_and_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "profiles.json").write_text("{'Sam': {}}", encoding="utf-8")
    notebook = solved("04_terminal", "def record(outcome):\n    record_hand('Sam', outcome)")
    table = Table(notebook["play_one_hand"], stacked(CARDS), "H", "S", notebook["record"])
    table.new_hand.click()
    table.stand.click()
    assert "An earlier version of your code may have written it" in table.trouble.value
    assert (tmp_path / "profiles.json").read_text(encoding="utf-8") == "{'Sam': {}}"
