"""Lesson 4: a terminal game with saved profiles. An ace scores 11 or 1, whichever is best now."""

import sys
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

from blackjack_helpers import lent
from blackjack_helpers.checks.call import Call, FailedCall, Student, same
from blackjack_helpers.checks.lesson import Kind, Lesson, Mistake
from blackjack_helpers.checks.lessons.terminal import drawings, drawn_game, saved_files
from blackjack_helpers.checks.lessons.terminal.drawn_game import letter
from blackjack_helpers.checks.lessons.terminal.saved_files import close_files, contents, file_text, parsed, start_with
from blackjack_helpers.checks.shared_rules import against_dealer, hit_or_stand
from blackjack_helpers.checks.shared_rules.chance import cards_of, deck_of, played, players_hand
from blackjack_helpers.checks.shared_rules.endings import GAMES
from blackjack_helpers.checks.stand_ins import imitating
from blackjack_helpers.game.cards import Card, high_total, new_deck, rank_of, value_of
from blackjack_helpers.game.record import GAMES_FOR_A_RANK, LOWEST_RATIOS, Record
from blackjack_helpers.game.scoring import best_total, is_blackjack, is_soft, score
from blackjack_helpers.pictures.text_cards import card_lines
from blackjack_helpers.pictures.values import brief, counted
from blackjack_helpers.runner import Console, Stop, ending

TOOLS = ("print_hand", "in_words", "ask_letter", "record_hand", "print_profile")
lesson = Lesson("04_terminal", opens_files=True, tools=TOOLS)

Profile = dict[str, int]

RESULTS = ("win", "loss", "push")
NAMES = ["sam", "Sam", "Zoë", "McKay", "Ada Mae", "version"]
PATHS = ["club.json", "my game.json", "record.txt"]
MOST_HANDS = 50
A_HAND = "(a hand is played)"
PROFILES_FILE = "profiles.json"
OUTCOMES = [("win", True), ("loss", False), ("push", False)]


def hands(*texts: str) -> list[list[Card]]:
    return [text.split() for text in texts]


def aces_in(hand: Sequence[Card]) -> int:
    return list(map(rank_of, hand)).count("A")


def must_hit(hand: Sequence[Card]) -> bool:
    return best_total(hand) < 17 or score(hand) == (17, True)


def rows_of(hand: Sequence[Card]) -> list[str]:
    return list(map("".join, zip(*map(card_lines, hand), strict=True)))


def profile_of(record: Record) -> Profile:
    return record._asdict() | {"games": record.games}


def after_hand(profile: Profile, result: str, blackjack: bool) -> Profile:
    gained = profile_of(Record(result == "win", result == "loss", result == "push", blackjack))
    return {key: count + gained[key] for key, count in profile.items()}


def working_update(profile: Profile, result: str, blackjack: bool) -> None:
    profile |= after_hand(profile, result, blackjack)


def working_rank(profile: Profile) -> str:
    return Record(*map(profile.__getitem__, Record._fields)).rank or "-"


lesson.prediction(
    "what_if_card",
    """
    hand = ['A♠', '6♦']
    imagined = hand
    imagined.append('10♣')
    print(len(hand))
    """,
    {
        "2": "This would need `imagined` to be a copy. Line 2 only gives the same list a second name.",
        "3": "Both names point to one list, so the real hand got the ten.",
        "None": "`append` does return None, but nothing stores that in `hand`.",
    },
)
lesson.prediction(
    "rows_in_a_loop",
    """
    rows = ['a', 'b']
    for row in rows:
        row = row + 'x'
    print(rows)
    """,
    {
        "['ax', 'bx']": "`row + 'x'` makes a new string, and `=` points only the name `row` at it.",
        "['a', 'b']": "Only the name `row` moved. Nothing was stored in the list.",
        "['a', 'b', 'x', 'x']": "That would be `rows.append('x')`. Here `+` joins two strings.",
    },
)
lesson.prediction(
    "inner_dictionary",
    """
    profiles = {'Sam': {'wins': 3}}
    profile = profiles['Sam']
    profile['wins'] = 4
    print(profiles)
    """,
    {
        "{'Sam': {'wins': 3}}": "This would need line 2 to copy. A look-up gives you the inner dictionary itself.",
        "{'Sam': {'wins': 4}}": "`profile` and `profiles['Sam']` are one dictionary, and line 3 changes it in place.",
        "{'Sam': {'wins': 3}, 'wins': 4}": "Line 3 stores in `profile`, the inner dictionary, not in the outer one.",
    },
)
lesson.prediction(
    "saved_text",
    """
    import json
    profile = {'wins': 3}
    text = json.dumps(profile)
    profile['wins'] = 4
    print(json.loads(text)['wins'])
    """,
    {
        "4": "This would need `text` to follow the dictionary. It is a string, and strings never change.",
        "3": "The text is a copy, made on line 3. To keep a later change, you must save again.",
        "TypeError": "`text['wins']` would fail, but `json.loads` makes a new dictionary from the text first.",
    },
)


@lesson.exercise(
    "hand",
    cases=[
        *hands("2♣ 5♥", "10♦ K♠", "Q♥ J♠", "A♠ 5♦", "K♦ A♣", "K♥ Q♠ 4♦", "9♥ 8♠ 5♦", "5♦ 10♣ A♠", "A♠ 5♦ 10♣"),
        *hands("9♣ A♥ 2♦", "K♣ Q♦ A♥", "K♣ A♦ 9♥ 5♠", "A♠ A♥", "A♦ 9♣ A♥", "A♦ A♥ K♣", "A♠ A♥ A♦ A♣"),
        *hands("A♠ A♥ 9♦ A♣ 8♠", "A♣ K♦ A♠ Q♥", "7♣ 6♠ 4♦ 3♥"),
    ],
    generate=lambda chance: cards_of(chance, 2, 7),
    uses={"hand_points": lent.hand_points},
    hints=[
        "Start from what `hand_points` gives, where every ace is 11. How much less is an ace that scores 1?",
        "Each ace is like a coupon in the example, and can be spent once. So count the aces first.",
        "An outline:\nget the total with every ace as 11\ncount the aces\nwhile bust, with an ace still at 11\n"
        "    turn one ace into a 1\nreturn the total",
    ],
)
def best_points(student: Student, hand: list[Card]) -> None:
    student(hand, should_return=best_total(hand)).should_change_nothing()


def low_total(hand: Sequence[Card]) -> int:
    return sum(map(value_of, hand))


def settled_when_dealt(hand: Sequence[Card]) -> int:
    total = 0
    for value in map(value_of, hand):
        total += 11 if value == 1 and total <= 10 else value
    return total


def lowered_if_bust(hand: Sequence[Card], aces: int) -> int:
    total = high_total(hand)
    return total - 10 * aces if total > 21 else total


def ace_dropped_wrongly(call: FailedCall) -> str | None:
    if call.problem != Kind.RESULT or not aces_in(call.before[0]):
        return None
    if call.result == call.expected - 10:
        return f"An ace dropped to 1, though {call.expected} is not bust. Look at the test that lets an ace drop."
    if call.result == high_total(call.before[0]) - 11:
        return "Eleven points came off, so the ace scores nothing. What should it still score?"
    if call.result == high_total(call.before[0]):
        return "No ace dropped here, though the hand is bust."
    return None


best_points.mistakes += [
    Mistake("another_ace_rule", acts_like=high_total,
            say="No ace ever drops to 1, even when the hand is bust."),
    Mistake("another_ace_rule", acts_like=low_total,
            say="Every ace scores 1, even where 11 fits. When should one drop?"),
    Mistake("another_ace_rule", acts_like=settled_when_dealt,
            say="That is lesson 2's ace, settled as it is dealt. Decide after adding up all the cards."),
    Mistake("another_ace_rule", acts_like=lambda hand: lowered_if_bust(hand, min(1, aces_in(hand))),
            say="Only one ace ever drops to 1. What if the hand is still bust after that?"),
    Mistake("another_ace_rule", acts_like=lambda hand: lowered_if_bust(hand, aces_in(hand)),
            say="All the aces drop together. Look at the total again after each one."),
    Mistake("lowered_without_an_ace", on=Kind.RESULT,
            when=lambda call: call.expected > 21 and call.result in (call.expected - 10, call.expected - 20),
            say="Ten points came off with no ace left to drop. Do you count the aces, and count down as you use them?"),
    ace_dropped_wrongly,
]  # fmt: skip


@lesson.exercise(
    "hand",
    cases=[
        *hands("2♣ 3♥", "K♠ 6♦", "10♠ 7♦", "K♠ 8♦", "K♠ Q♦", "9♠ 7♦ 8♣", "5♠ 4♦ 8♣", "A♠ 5♦", "A♠ 6♦", "A♠ 7♦"),
        *hands("K♥ A♦", "A♠ A♦", "2♠ 4♦ A♣", "A♠ 6♦ K♣", "9♥ 7♦ A♣", "A♠ 5♦ K♣", "A♠ A♥ 5♦", "A♠ A♥ 5♦ K♣"),
        *hands("A♠ A♥ 6♦", "K♣ 7♦ A♥", "A♥ 9♣ K♦ 7♠"),
    ],
    generate=lambda chance: played(deck_of(chance), lambda hand: best_total(hand) < chance.randint(12, 18)),
    uses={"hand_points": lent.hand_points, "best_points": best_total},
    hints=[
        "Get the total from `best_points`. Only a total of exactly 17 needs more thought.",
        "Work out a soft 17 with one more ten, and then a hard 17 with one more ten. How do the totals differ?",
        "An outline:\nbelow 17, hit\nabove 17, stand\non 17, hit if an imagined ten leaves the total as it was",
    ],
)
def dealer_hits(student: Student, hand: list[Card]) -> None:
    call = student(hand)
    call.should_change_nothing()
    call.should_return(must_hit(hand))


dealer_hits.mistakes += [
    Mistake("not_true_or_false", on=Kind.RESULT, when=lambda call: type(call.result) in (str, int),
            say="It should return `True` or `False`, with no quotes. A comparison gives you one of those."),
    Mistake("another_dealers_rule", acts_like=lambda hand: best_total(hand) < 17,
            say="This dealer stands on a soft 17 too."),
    Mistake("another_dealers_rule", acts_like=lambda hand: must_hit(hand) and best_total(hand) != 16,
            say="This dealer stands on 16. Look at your comparison."),
    Mistake("another_dealers_rule", acts_like=lambda hand: best_total(hand) <= 17,
            say="This dealer hits on every 17."),
    Mistake("another_dealers_rule", acts_like=lambda hand: best_total(hand) < (18 if aces_in(hand) else 17),
            say="Any ace makes your 17 soft. Does the ace in this hand still score 11?"),
    Mistake("another_dealers_rule", acts_like=lambda hand: best_total(hand) < 17 or is_soft(hand),
            say="This dealer hits every soft hand. Which total does that rule apply to?"),
    Mistake("another_dealers_rule", acts_like=lambda hand: not must_hit(hand),
            say="Every answer is the wrong way round. `True` means that the dealer takes a card."),
    Mistake("second_ace_overlooked", only_when=lambda hand: aces_in(hand) and high_total(hand) > 21,
            say="It goes wrong only when an ace has dropped to 1, which `hand_points` never lets it do."),
]  # fmt: skip


@lesson.exercise(
    "card",
    cases=["A♠", "7♥", "K♣", "10♦", "##", *new_deck()[::3]],
    generate=lambda chance: chance.choice(new_deck()),
    mistakes=drawings.MISTAKES,
    hints=[
        "Only three rows depend on the card. Start by slicing it into its rank and its suit.",
        "The rank's two rows are built just like the two middle rows of the label above.",
        "An outline:\nslice out the rank and the suit\nbuild the rank's two rows, and the suit's\n"
        "return all seven rows in a list, from the top down",
    ],
)
def card_rows(student: Student, card: Card) -> None:
    drawings.should_draw(student(card), card_lines(card))


@lesson.exercise(
    "hand",
    cases=hands("A♠ 10♦", "K♣", "Q♣ ##", "9♥ 2♠ 7♦", "5♣ 5♣", "4♠ A♥ 3♦ 2♣ 6♥ J♠"),
    generate=lambda chance: cards_of(chance, 1, 8),
    generated=20,
    uses={"card_rows": card_lines},
    hints=[
        "However many cards there are, the picture has seven rows. Start with seven empty strings.",
        "`widen` in the example adds one picture to the right of another. You need that once for each card.",
        "An outline:\nstart with a list of seven empty strings\nfor each card\n    get its rows\n"
        "    for each position\n        store the longer row at that position\nreturn the list",
    ],
)
def hand_rows(student: Student, hand: list[Card]) -> None:
    drawings.should_draw(student(hand), rows_of(hand))


hand_rows.mistakes += [
    Mistake("cards_stacked", on="height",
            when=lambda call: len(call.came) in (len(call.before[0]), 7 * len(call.before[0])),
            say="Each card adds to the list, so the cards come one below another. A card should make each row longer."),
    Mistake("rows_never_stored", on="height", when=lambda call: not call.came,
            say="The list is empty, so it has no rows to make longer. How many strings should it start with?"),
    Mistake("rows_never_stored", on="row", when=lambda call: call.came == "" and call.result[0],
            say="One row was never filled. Which positions does your loop reach? `range` stops before its end."),
    Mistake("rows_never_stored", on="row", when=lambda call: call.came == "",
            say="The rows are still empty. Which line stores a string in the list?"),
    Mistake("other_cards_drawn", when=lambda call: call.result == rows_of(call.before[0][-1:]),
            say="Only the last card is drawn. Does each card add to a row, or replace it?"),
    Mistake("other_cards_drawn", when=lambda call: call.result == rows_of(call.before[0][::-1]),
            say="The cards are in reverse order. On which side of the `+` is the new card's row?"),
    Mistake("other_cards_drawn", when=lambda call: call.result == rows_of(call.before[0][:1] + call.before[0]),
            say="The first card is drawn twice. Do the rows start with it, and does the loop add it again?"),
    Mistake("two_cards_assumed", only_when=lambda hand: len(hand) != 2,
            say=lambda call: (
                f"It works for two cards, but this hand has {len(call.before[0])}. Does a loop visit each card once?"
            )),
    *drawings.MISTAKES,
]  # fmt: skip


def answers_for(hand: Sequence[Card]) -> str:
    return ",".join("H" * (len(hand) - 2) + "S" * (best_total(hand) < 21))


def hands_and_answers(chance: Random) -> tuple[str, str, str]:
    deck = deck_of(chance)
    player, dealer = players_hand(chance, deck, best_total), played(deck, must_hit)
    return " ".join(player), " ".join(dealer), chance.choice([str.upper, str.lower])(answers_for(player))


def tools_cell_not_run(call: FailedCall) -> str | None:
    if missing := [name for name in TOOLS if call.raised(NameError, f"'{name}'")]:
        return f"`{missing[0]}` comes from a cell above this exercise. Run the cell with `def {missing[0]}`."
    return None


@lesson.exercise(
    "deck",
    cases=[
        ("9♣ K♥", "8♦ J♠", "S"),
        ("2♣ 3♥ 9♦", "K♦ 7♠", "H,S"),
        ("K♣ 8♥", "5♦ 9♠ 4♣", "S"),
        ("7♣ 5♥", "Q♦ 6♠ 9♥", "S"),
        ("2♣ 4♥ 3♦ 5♠ 6♥", "3♠ 2♦ 4♠ 10♦", "H,H,H,S"),
        ("6♣ 10♥ 8♦", "5♦ 9♠ 4♣", "H"),
        ("6♣ 5♥ K♦", "10♦ 9♠", "H"),
        ("A♣ K♥", "6♦ J♠ 5♣", ""),
        ("A♠ 5♦ 9♣", "Q♣ 8♠", "H,S"),
        ("10♣ 8♥", "A♦ 6♠ 3♣", "S"),
        ("J♣ 9♥", "5♠ A♥ K♦ 2♣", "S"),
        ("Q♥ 10♠", "A♣ J♦", "S"),
        ("A♥ Q♠", "K♠ A♦", ""),
        ("4♣ 3♥ 8♦", "J♥ 9♠", "h,s"),
        *((player, dealer, answers_for(player.split())) for player, dealer in GAMES),
    ],
    generate=hands_and_answers,
    generated=30,
    uses={
        **against_dealer.LENT,
        "hand_result": lent.hand_result,
        "best_points": best_total,
        "dealer_hits": must_hit,
        "card_rows": card_lines,
        "hand_rows": rows_of,
    },
    mistakes=[
        tools_cell_not_run,
        *against_dealer.MISTAKES,
        *drawn_game.MISTAKES,
        hit_or_stand.deck_replaced,
        hit_or_stand.never_asks,
    ],
    hints=[
        "Start from your lesson 3 game. Put `print_hand`, `best_points` and `ask_letter` in place of its old parts.",
        "Test for a blackjack straight after the deal, and keep the answer. The dealer needs a `while` of its own.",
        "An outline:\ndeal, and note whether it is a blackjack\nname and draw the dealer's first card\n"
        "draw the player's hand, with its total\nwhile below 21 and the player says H\n    deal, and draw it again\n"
        "while the dealer must hit\n    deal to the dealer\ndraw the dealer's hand, with its total\n"
        "print the result, and return both things",
    ],
)
def play_one_hand(student: Student, player_cards: str, dealer_cards: str, answers: str) -> None:
    """A case is each side's cards in the order dealt, and what the player types, with commas between."""
    player, dealer = hands(player_cards, dealer_cards)
    typed = answers.split(",") if answers else []
    call = student(against_dealer.deck_for(student, player, dealer, "HS"), answers=typed or ["S"])
    if files := [file.name for file in Path().iterdir()]:
        call.fail(Kind.SAVED, f"wrote to {files[0]}, but should touch no file.", about="file")
    drawn_game.should_follow_the_player(call, player, dealer, typed)
    against_dealer.should_hide_second_card(call, player, dealer)
    drawn_game.should_introduce_the_dealer(call, dealer)
    is_settled = best_total(player) > 21 or is_blackjack(player)
    if not is_settled:
        drawn_game.should_show(call, len(call.run.turns) - 1, dealer, "dealer's")
    outcome = lent.hand_result(player, dealer), is_blackjack(player)
    if not same(call.result, list(outcome)):
        call.should_return(outcome)
    drawn_game.should_announce(call, outcome[0])
    if is_settled:  # The dealer may then draw or not.
        hit_or_stand.should_deal(call, len(player) + len(dealer), len(player) + 2)
    else:
        hit_or_stand.should_deal(call, len(player) + len(dealer))


def counts_and_outcome(chance: Random) -> tuple[list[int], str, bool]:
    wins, losses, pushes = chance.choices([0, 0, 1, 2, 9, 19, 40], k=3)
    result = chance.choice(RESULTS)
    return [wins, losses, pushes, chance.randint(0, wins)], result, result != "loss" and chance.random() < 0.5


@lesson.exercise(
    "profile",
    "result",
    "blackjack",
    cases=[
        *(((3, 2, 1, 0), result, False) for result in RESULTS),
        ((3, 2, 1, 0), "win", True),
        ((9, 12, 4, 2), "push", True),
        ((0, 0, 0, 0), "loss", False),
    ],
    generate=counts_and_outcome,
    generated=40,
    hints=[
        "To add one to a count, look it up, add one, and store it under the same key.",
        "The result is `'loss'`, but its key is `'losses'`. Use `if` and `elif`, or a small dictionary, to choose.",
        "An outline:\nadd one to the games\nadd one to the count for this result\n"
        "whatever the result, if it was a blackjack\n    add one to the blackjacks",
    ],
)
def update_profile(student: Student, counts: Sequence[int], result: str, blackjack: bool) -> None:
    """`counts` are the wins, losses, pushes and blackjacks so far."""
    profile = profile_of(Record(*counts))
    student(profile, result, blackjack).should_leave(after_hand(profile, result, blackjack), result, blackjack)


update_profile.mistakes += [
    Mistake("result_used_as_key",
            when=lambda call: call.raised(KeyError) or call.after[0].keys() - call.before[0].keys(),
            say=lambda call: (
                f"The keys are {', '.join(map(repr, call.before[0]))}. Compare them with the keys that you use."
            )),
]  # fmt: skip


@lesson.exercise(
    "profile",
    cases=[
        *((wins, 20, 3) for wins in (25, 18, 14, 10, 3, 0, 20, 19, 16, 15, 12, 11, 8, 7)),
        *[(10, 9, 0), (10, 10, 0), (7, 9, 4), (2, 1, 17), (0, 1, 19), (3, 0, 1), (0, 0, 0)],
        *[(20, 0, 0), (1, 0, 19), (0, 0, 20), (249, 250, 0), (199, 250, 0), (149, 250, 0), (99, 250, 0)],
    ],
    generate=lambda chance: (chance.randint(0, 20), chance.randint(0, 25), chance.randint(0, 12)),
    hints=[
        "Follow the table from the top, with one test for each row.",
        "Deal with too few games, and with no losses, before you divide.",
        "An outline:\ntoo few games: return the dash\nno losses: return one of two letters\nwork out the ratio\n"
        "test it against each limit, from the highest down",
    ],
)
def profile_rank(student: Student, wins: int, losses: int, pushes: int) -> None:
    profile = profile_of(Record(wins, losses, pushes))
    student(profile, should_return=working_rank(profile)).should_change_nothing()


profile_rank.mistakes += [
    Mistake("no_losses_mishandled", on=Kind.RESULT,
            when=lambda call: not call.before[0]["losses"] and "-" not in (call.result, call.expected),
            say="This player has no losses. Look at that row of the table: it has two answers."),
    Mistake("games_miscounted", on=Kind.RESULT,
            when=lambda call: isinstance(call.result, str) and "-" in (call.result, call.expected),
            say=f"A rank starts at exactly {GAMES_FOR_A_RANK} games, pushes included. Is that your first test?"),
    Mistake("limit_itself_left_out", only_when=lambda *counts: Record(*counts).ratio in LOWEST_RATIOS.values(),
            say="It goes wrong only when the ratio is exactly on a limit. Look at your comparisons."),
]  # fmt: skip


@profile_rank.mistake
def ratio_or_order_wrong(call: FailedCall) -> str | None:
    profile = call.before[0]
    if call.problem == Kind.RESULT and profile["losses"] and call.result in list(LOWEST_RATIOS):
        return f"The ratio of wins to losses here is {profile['wins'] / profile['losses']:g}."
    return None


def some_profiles(chance: Random) -> dict[str, Profile]:
    return {
        name: profile_of(Record(*chance.choices(range(4), k=3))) for name in chance.sample(NAMES, chance.randint(1, 3))
    }


@lesson.exercise(
    "profiles",
    "path",
    cases=[
        ({"Sam": {"wins": 3}}, "club.json"),
        ({"Zoë": {"wins": 3}}, "club.json"),
        ({"Łucja": profile_of(Record(4, 2)), 'O\'Neil "Ace"': profile_of(Record())}, "friends.json"),
        ({}, "nobody.json"),
    ],
    generate=lambda chance: (some_profiles(chance), chance.choice(PATHS)),
    generated=6,
    mistakes=saved_files.SAVING_MISTAKES,
    hints=[
        "First build a new dictionary with two keys, as in the example. The profiles are one of its values.",
        "`json.dumps` turns that into text. `write_note` shows how to write text, but yours goes to `path`.",
        "An outline:\nmake a dictionary of the version and the profiles\nturn it into JSON text\n"
        "open the path for writing, in UTF-8\n    write the text",
    ],
)
def save_profiles(student: Student, profiles: dict[str, Profile], path: str) -> None:
    expected = file_text(profiles)
    for old_text in (None, file_text({"Earlier": profile_of(Record())})):
        start_with(path, old_text)
        call = close_files(student(profiles, path))
        call.should_change_nothing()
        if not same(parsed(contents(path)), parsed(expected)):
            text = contents(path).decode(errors="replace")
            about = "old text" if "Earlier" in text else "encoding" if "\ufffd" in text else "file"
            wrote = f"`{text[:200]}`" if text else "nothing"
            call.fail(
                Kind.SAVED, f"left {wrote} in {path}, but should write `{expected}`.", text, expected, about=about
            )


@lesson.exercise(
    "path",
    cases=[
        ("club.json", file_text({"Sam": {"wins": 3}})),
        ("club.json", None),
        ("club.json", file_text({"Zoë": {"wins": 3}})),
        ("friends.json", file_text({"Łucja": profile_of(Record(4, 2)), "Sam": profile_of(Record())})),
        ("nobody.json", file_text({})),
        ("newer.json", '{"version": 2, "profiles": {"Sam": [3, 1]}}'),
        ("older.json", '{"version": 0, "profiles": {}}'),
        ("damaged.json", '{"version": 1, "profiles": {"Sa'),
    ],
    generate=lambda chance: (chance.choice(PATHS), file_text(some_profiles(chance))),
    generated=6,
    mistakes=saved_files.LOADING_MISTAKES,
    hints=[
        "`read_note` has the right shape. Change what it returns for a missing file, and what it tests afterwards.",
        "`json.loads` turns the text into a dictionary with two keys. Test one of them, and return the other's value.",
        "An outline:\ntry to read the text, in UTF-8\nif there is no such file, return an empty dictionary\n"
        "turn the text into a dictionary\nif its version is not 1, raise the error\nreturn its profiles",
    ],
)
def load_profiles(student: Student, path: str, text: str | None) -> None:
    """`text` is what the file holds, or None if there is no file."""
    start_with(path, text)
    saved = parsed(text or file_text({}))
    is_good = saved is not None and saved["version"] == saved_files.VERSION
    call = close_files(student(path) if is_good else student.attempt(path))
    situation = "There was no such file." if text is None else f"The file held `{text}`."
    if text is not None and contents(path) != text.encode():
        facts = f"changed the file, but should only read it. {situation}"
        call.fail(Kind.SAVED, facts, contents(path).decode(errors="replace"), text, about="changed")
    if is_good and not same(call.result, saved["profiles"]):
        facts = f"returned {brief(call.result)}, but should return {brief(saved['profiles'])}. {situation}"
        call.fail(Kind.RESULT, facts, call.result, saved["profiles"])
    if not is_good and not call.raised(ValueError):
        came = f"returned {brief(call.result)}" if call.run.returned else ending(call.run).removesuffix(".")
        call.fail(Kind.SAVED, f"{came}, but should raise a ValueError. {situation}", text, about="accepted")


@lesson.exercise(
    cases=[("Sam", "N"), ("Zoë", "Y,N"), ("Sam", "Y,Y,Y,N"), ("Ada Mae", "y,maybe,, Y ,n")],
    generate=lambda chance: (chance.choice(NAMES), ",".join([*chance.choices("Yy", k=chance.randint(0, 4)), "n"])),
    generated=3,
    uses={
        "shuffled_deck": lent.shuffled_deck,
        "update_profile": working_update,
        "profile_rank": working_rank,
        "save_profiles": saved_files.working_save,
        "load_profiles": saved_files.working_load,
    },
    mistakes=[tools_cell_not_run],
    hints=[
        "Your other functions do nearly all the work. This one needs a question, and then a loop of three steps.",
        "Keep what `play_one_hand` returns, and pass it on whole. `ask_letter` works in capitals.",
        "An outline:\nask for the name\nrepeat\n    play a hand from a new deck\n    record it under the name\n"
        "    ask whether to go on",
    ],
)
def terminal_game(student: Student, name: str, answers: str) -> None:
    """A case is the name, then the answers to playing again. The hands are ours, so that their results are known."""
    typed = answers.split(",")
    call, _ = game_on(student, [name, *typed])
    if call.run.stopped:
        facts = "asked again, but should end after the answer n."
        call.fail(Kind.TURNS, facts, about="asked again", turn=len(typed) + 1)
    for count in range(len(typed) + 1):  # Stopping at each question shows that no hand waits to be saved.
        call, decks = game_on(student, [name, *typed[:count]])
        wanted, turn = 1 + list(map(letter, typed[:count])).count("Y"), len(call.run.turns) - 1
        if len(decks) != wanted:
            facts = f"played {counted(len(decks), 'hand')}, but should have played {wanted} by now."
            call.fail(Kind.TURNS, facts, len(decks), wanted, about="hands", turn=turn)
        if count < len(typed) and not call.run.stopped:
            call.fail(Kind.TURNS, "ended, but should ask whether to play again.", about="ended", turn=turn)
        if any(sorted(deck) != sorted(new_deck()) for deck in decks) or len(set(map(tuple, decks))) < len(decks):
            call.fail(Kind.REPEATED, "should give each hand a full, newly shuffled deck.", about="deck", turn=turn)
        expected = profile_of(Record())
        for outcome in islice(cycle(OUTCOMES), wanted):
            working_update(expected, *outcome)
        saved = parsed(contents(PROFILES_FILE)) or {}
        if not same(came := saved.get("profiles", {}), {name: expected}):
            facts = f"had saved {brief(came)} by now, but should have saved {brief({name: expected})}."
            call.fail(Kind.SAVED, facts, file_text(came), file_text({name: expected}), about="record", turn=turn)


def game_on(student: Student, typed: Sequence[str]) -> tuple[Call, list[list[Card]]]:
    """The game on these answers, and the deck that it gave to each hand."""
    decks: list[list[Card]] = []
    outcomes = cycle(OUTCOMES)

    def known_hand(deck: Any) -> tuple[str, bool]:
        decks.append(list(deck))
        del deck[-4:]
        print(A_HAND)
        if len(decks) > MOST_HANDS and isinstance(sys.stdout, Console):  # Each one would write a file.
            sys.stdout.watchdog.stop(Stop.LOOP)
        return next(outcomes)

    start_with(PROFILES_FILE, None)
    stand_in = imitating(student.snapshot.names.get("play_one_hand"), known_hand, student.snapshot)
    return close_files(student(answers=typed, given={"play_one_hand": stand_in})), decks


def asks_for_the_name_twice(call: Call) -> bool:
    first, *later = [turn.prompt for turn in call.run.turns]
    comes_before_any_hand = A_HAND not in call.run.turns[0].printed and bool(set(later) - {first, None})
    return first is not None and first in later and ("name" in first.lower() or comes_before_any_hand)


def last_answer(call: FailedCall) -> str:
    return letter(call.run.turns[call.turn - 1].answer or "")


def saves_under_another_name(call: FailedCall) -> bool:
    came, expected = (parsed(text)["profiles"] for text in (call.came, call.expected))
    return list(came.values()) == list(expected.values())


terminal_game.mistakes += [
    Mistake("deck_used_again", on="deck",
            say="Each hand takes cards out of its deck, so one deck would run dry. Where do you call `shuffled_deck`?"),
    Mistake("hand_not_recorded", on="record", when=saves_under_another_name,
            say="The record is saved under another name than the one typed. Follow the name: does any line change it?"),
    Mistake("hand_not_recorded", on="record",
            say="A player may leave at any question. Is `record_hand` called once after each hand, with their name?"),
    Mistake("hand_played_twice", on="hands", when=lambda call: call.turn == 1 and call.expected == 1 and call.came > 1,
            say="Each call of `play_one_hand` plays another hand. Call it once in the loop, and keep what it returns."),
    Mistake("name_asked_again", when=asks_for_the_name_twice,
            say="The name should be asked for only once. Is that question in the part that repeats?"),
    Mistake("again_misread", on=("hands", "ended"),
            when=lambda call: call.turn > 1 and last_answer(call) not in ("Y", "N"),
            say="That answer was neither y nor n, so the question should be asked again. Which tool does that?"),
]  # fmt: skip
