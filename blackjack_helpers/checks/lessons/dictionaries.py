"""Lesson 2: two virtual players. An ace is settled when it is dealt."""

import ast
import operator
import random
import re
from collections.abc import Callable, Sequence
from random import Random

from blackjack_helpers.checks.call import Call, FailedCall, Student, same
from blackjack_helpers.checks.diagnosis.seen.words import because, cite, values
from blackjack_helpers.checks.lesson import Kind, Lesson, Mistake
from blackjack_helpers.checks.shared_rules import decks
from blackjack_helpers.checks.shared_rules.chance import cards_of
from blackjack_helpers.game.cards import Card, name_of, new_deck, value_of
from blackjack_helpers.pictures.values import brief, either
from blackjack_helpers.runner.reading import cards_in, line_about_the_result, remarks, results_said, squeezed

lesson = Lesson("02_dictionaries")

MOST_DEALS = 24
ENTRIES = {card: (name_of(card), value_of(card)) for card in new_deck()}
RESULTS = {(False, True): "Player 1 wins", (True, False): "Player 2 wins", (True, True): "There is no winner"}


def named(cards: Sequence[Card]) -> dict[str, int]:
    return dict(map(ENTRIES.__getitem__, cards))


def settled(total: int, value: int) -> int:
    return total + (11 if value == 1 and total <= 10 else value)


def result_of(first: int, second: int) -> str | None:
    return RESULTS.get((first > 21, second > 21))


def draw(deck: dict[str, int]) -> tuple[str, int]:
    [(name, _)] = random.sample(list(deck.items()), 1)
    return name, deck.pop(name)


lesson.prediction(
    "same_key_twice",
    """
    deck = {}
    deck['King'] = 13
    deck['King'] = 10
    print(deck)
    """,
    {
        "{'King': 13, 'King': 10}": "This is how `append` treats a list. A dictionary holds each key only once.",
        "{'King': 13}": "The first value is not protected. Assigning to a key always stores the new value.",
        "{'King': 10}": "A key appears once. Assigning to it again replaces its value.",
    },
)
lesson.prediction(
    "number_inside",
    """
    def add_five(total):
        total = total + 5

    mine = 10
    add_five(mine)
    print(mine)
    """,
    {
        "15": "This would need the function to change the number, as `append` changes a list. Numbers never change.",
        "10": "Only the name `total` moved to 15. To get the new number out, return it and store it.",
        "None": "The function does return None, but nothing stores that in `mine`.",
    },
)
lesson.prediction(
    "popitem_order",
    """
    deck = {'Ace': 1, 'King': 10, 'Two': 2}
    print(deck.popitem())
    """,
    {
        "('Ace', 1)": "That is the card that went in first. `popitem` works from the other end, like a list's `pop`.",
        "2": "`deck.pop('Two')` would give the value alone. `popitem` gives the key too.",
        "('Two', 2)": "`popitem` removes the card that went in last, and returns both key and value. It is not random.",
    },
)


@lesson.exercise(
    cases=[()],
    hints=[
        "Each key is a rank, then ' of ', then a suit. `deck[key] = value` adds one card.",
        "For each suit you need the numbers 2 to 10 and the four named cards. `str(7)` turns a number into text.",
        "An outline:\nfor each suit\n    for each number from 2 to 10\n        store its name, with that number\n"
        "    for each named card\n        store its name, with its value",
    ],
)
def create_deck(student: Student) -> None:
    first = student()
    second = decks.should_be_new_each_time(student, first) if isinstance(first.result, dict) else first
    deck = named(new_deck())
    for call in (first, second):
        call.should_return_a(dict, "a dictionary of the 52 cards")
        decks.should_hold(call, list(deck))
        if wrong := {name: call.result[name] for name in deck if not same(call.result[name], deck[name])}:
            name = next(iter(wrong))
            facts = f"gave {name!r} the value {brief(wrong[name])}, but it should be {deck[name]}."
            call.fail(Kind.PART, facts, wrong, {name: deck[name] for name in wrong}, about="values")


def names_differ(call: FailedCall) -> str | None:
    wanted = {squeezed(name): name for name in call.expected} if call.problem == "cards" else {}
    if wanted and call.came and all(squeezed(name) in wanted for name in call.came):
        return f"Compare {call.came[0]!r} with {wanted[squeezed(call.came[0])]!r}, and look at the spaces and capitals."
    return None


create_deck.mistakes += [
    Mistake("key_not_a_name", on="item", when=lambda call: isinstance(call.came, int),
            say="A key here is a number. In `deck[key] = value`, which of the two should be the card's name?"),
    Mistake("key_not_a_name", on="item", when=lambda call: isinstance(call.came, tuple),
            say="Commas make a tuple and not a string. Which operator joins strings?"),
    Mistake("keys_overwritten", on="cards",
            when=lambda call: call.came and len(call.result) <= 13 and not cards_in(" ".join(call.came)),
            say="Storing to a key that exists replaces it. Does each key hold both this card's rank and its suit?"),
    names_differ,
    *decks.MISTAKES,
    decks.card_misspelt,
]  # fmt: skip


@create_deck.mistake
def wrong_values(call: FailedCall) -> str | None:
    if call.problem != "values":
        return None
    ranks = {name.split()[0] for name in call.came}
    if all(isinstance(value, str) for value in call.came.values()):
        return "That value is a string, and cannot be added to a total. Look at where a number became text."
    low_cards = [call.result[f"{number} of Clubs"] for number in (2, 3, 4)]
    if low_cards in ([1, 2, 3], [3, 4, 5], [0, 1, 2]):
        return "The values are shifted along from their cards. Look at the number that your counting starts from."
    if ranks == {"Ace"}:
        return (
            "Only the aces are wrong. Their 11 is decided later, when one is dealt. Look again at the table of values."
        )
    if ranks <= {"Ace", "Jack", "Queen", "King"}:
        return "The number cards are right, and some of the named ones are not."
    return "A number card should be worth its own number."


def total_and_card(chance: Random) -> tuple[int, int, str]:
    card = chance.choice([chance.choice(new_deck()), "A" + chance.choice("♠♥♦♣")])
    return chance.choice([0, *range(2, 22)]), value_of(card), name_of(card)


@lesson.exercise(
    "hand",
    "value",
    "card",
    cases=[
        *((total, 1, name_of(ace)) for total in (0, 9, 10, 11, 12, 20, 21) for ace in ("A♠", "A♥", "A♦", "A♣")),
        *(
            (total, value_of(card), name_of(card))
            for total in (0, 10, 11, 19)
            for card in new_deck()[1::4]
            if card[0] != "A"
        ),
    ],
    generate=total_and_card,
    hints=[
        "Most cards just add their value. Only an ace needs a decision.",
        "`card` is a whole name such as 'Ace of Spades'. `in` tests for a word inside a string.",
        "An outline:\nif the card is an ace, and 11 more would not go past 21\n    return the total with 11 added\n"
        "otherwise\n    return the total with the value added",
    ],
)
def update_hand_value(student: Student, hand: int, value: int, card: str) -> None:
    student(hand, value, card, should_return=settled(hand, value))


def seven_and_a_five(call: Call) -> object:
    return call.student.result(7, 5, "5 of Clubs")


def ace_misjudged(call: FailedCall) -> str | None:
    if call.problem != Kind.RESULT or call.before[1] != 1:
        return None
    results = [call.student.result(total, 1, call.before[2]) for total in range(21)]
    if not all(isinstance(result, int) for result in results):
        return None
    added = [result - total for total, result in enumerate(results)]
    if results[5] in (1, 11):
        return "For an ace, only its own value comes back. Look at where `hand`, the old total, comes in."
    if set(added) == {1} and 11 in [call.student.result(0, 1, name_of(ace)) for ace in new_deck()[::13]]:
        return "Only some suits' aces can score 11. Look at your test for an ace: it should not depend on the suit."
    if set(added) == {1}:
        return "An ace always scores 1 here. Is your test for an ace ever true, and is its 11 kept?"
    if set(added) == {11}:
        return "An ace always scores 11 here. What should happen when that takes the total past 21?"
    if added == [11] * 11 + [1] * 10:
        return None
    if not set(added) <= {1, 11}:
        return f"An ace added {next(n for n in added if n not in (1, 11))}."
    if added[0] == 1:
        return "The ace's two values are the wrong way round. Look at the direction of your comparison."
    return f"Your ace scores 11 on totals up to {added.index(1) - 1}. What is the highest total that has room for 11?"


update_hand_value.mistakes += [
    Mistake("total_not_updated", on=Kind.RESULT,
            when=lambda call: isinstance(call.result, int) and seven_and_a_five(call) == 7,
            say="The old total comes back unchanged. Where does the result of your addition go?"),
    Mistake("total_not_updated", on=Kind.RESULT,
            when=lambda call: isinstance(call.result, int) and seven_and_a_five(call) == 5,
            say="Only the card's value comes back. Look at where `hand`, the old total, comes in."),


    ace_misjudged,
    Mistake("bust_hidden", on=Kind.RESULT, only_when=lambda hand, value, card: hand + value > 21,
            say="It goes wrong only past 21. A card that is no ace always adds its value. Look at what you do there."),
]  # fmt: skip


@lesson.exercise(
    "hand1",
    "hand2",
    cases=[
        pair for bust in (22, 23, 30) for other in (4, 18, 20, 21, 22, 25) for pair in ((bust, other), (other, bust))
    ],
    generate=lambda chance: tuple(chance.sample([chance.randint(22, 31), chance.randint(6, 31)], 2)),
    hints=[
        "Going past 21 loses. There are three endings, and each returns one string.",
        "Test for both being past 21 first. Otherwise a test of one player alone would catch that case.",
        "An outline:\nif both are past 21\n    nobody wins\notherwise, if player 1 is past 21\n    the other wins\n"
        "otherwise\n    player 1 wins",
    ],
)
def winner(student: Student, hand1: int, hand2: int) -> None:
    student(hand1, hand2, should_return=result_of(hand1, hand2))


winner.mistakes += [
    Mistake("not_one_of_the_endings", on=Kind.RESULT, when=lambda call: isinstance(call.result, tuple),
            say="Commas on a `return` line make a tuple and not one string. Which operator joins strings?"),
    Mistake("not_one_of_the_endings", on=Kind.RESULT, when=lambda call: call.result not in (None, *RESULTS.values()),
            say="It must return one of three exact strings. Compare yours with those in the exercise."),
    Mistake("bust_player_wins",
            when=lambda call: call.student.result(25, 18) == "Player 1 wins"
                and call.student.result(18, 25) == "Player 2 wins",
            say="The player who went past 21 is named as the winner. Who should win then?"),
    Mistake("both_bust_missed", only_when=lambda *hands: min(hands) > 21,
            say="It goes wrong only when both are past 21. Is there a test for that, and does it get the last word?"),
    Mistake("limit_misplaced", only_when=lambda *hands: 21 in hands,
            say="It goes wrong only on exactly 21. Is 21 past 21? Look at your comparisons."),
    Mistake("limit_misplaced", only_when=lambda *hands: 22 in hands,
            say="It goes wrong only on exactly 22, which is already past 21. Look at your comparisons."),
]  # fmt: skip


@lesson.exercise(
    cases=[
        "K♠ 2♠ Q♠ 3♠ 5♠ 4♠",
        "2♠ K♠ 3♠ Q♠ 4♠ 2♥",
        "K♠ 9♠ Q♠ 8♠ 5♠ 7♠",
        "9♠ 7♠ 8♠ 6♠ 4♠ 2♠ 3♠ 3♥",
        "7♠ 9♠ 6♠ 8♠ 2♠ 4♠ 3♠ 3♥",
        "A♠ 2♠ 9♠ 3♠ 2♥ 4♠",
        "2♠ A♠ 3♠ 9♠ 4♠ 2♥",
        "K♠ 9♠ A♠ 2♠ 2♥ A♥ 3♠ 4♠",
        "9♠ K♠ 2♠ A♠ A♥ 2♥ 4♠ 3♠",
        "A♠ 2♠ A♥ 3♠ 9♠ 4♠ 5♠ 6♠",
        "2♠ A♠ 3♠ A♥ 4♠ 9♠ 6♠ 5♠",
    ],
    generate=lambda chance: " ".join(cards_of(chance, 8, 8)),
    generated=15,
    uses={
        "create_deck": lambda: named(new_deck()),
        "update_hand_value": lambda hand, value, card: settled(hand, 1) if card[:3] == "Ace" else hand + value,
        "winner": lambda hand1, hand2: result_of(hand1, hand2) or NotImplemented,
        "deal_random": draw,
    },
    hints=[
        "Each pass of the loop is one round: a card for player 1, then a card for player 2.",
        "`update_hand_value` returns the new total, so store it. The loop goes on while neither total is past 21.",
        "An outline:\nwhile both totals are 21 or less\n    for player 1: take a card, print it, update the total\n"
        "    the same for player 2\nprint what winner returns",
    ],
)
def main(student: Student, cards: str) -> None:
    """A case is the first cards dealt. Students may deal from either end of the dict, or in an order of their own."""
    top = cards.split()
    rest = [card for card in new_deck() if card not in top]
    Random(cards).shuffle(rest)
    games = [two_player_game(student, order) for order in ((top + rest)[::-1], top + rest)]
    if games[0] == games[1]:  # Sorted, say. Only a smaller deck can steer that.
        for size in (16, 20, 24):
            two_player_game(student, rest[:size])
    elif all(game[:4] != top[:4] for game in games):
        for _ in range(6):
            two_player_game(student, top + rest)


def two_player_game(student: Student, order: Sequence[Card]) -> list[Card]:
    """Judge one game by its own account of the cards dealt, and return those cards."""
    made: list[dict[str, int]] = []

    def stacked_deck() -> dict[str, int]:
        made.append(named(order))
        return made[-1]

    call = student.attempt(given={"create_deck": stacked_deck})
    if not call.run.returned and len(deals_in(call)) > MOST_DEALS:  # Its first wrong step came long before its end.
        totals_after_whole_rounds(call)
    call.should_end_well()
    call.should_borrow_nothing()
    if not made:
        call.fail(Kind.OTHER, "never called create_deck(), but should get its deck there.", about="no deck")
    cards = [card for _, card in deals_in(call)]
    should_announce_each_deal(call, [card for card in order if name_of(card) not in made[-1] and card not in cards])
    for number, card in enumerate(cards):
        if card in cards[:number] or card not in order:
            facts = f"dealt {name_of(card)}, which was not in the deck by then."
            if len(made) > 1:
                call.fail(Kind.REPEATED, facts, made, about="repeat", turn=0, at=name_of(card))
            call.fail(Kind.PRINTED, facts, [card], [], about="repeat", turn=0, at=name_of(card))
    first, second = totals_after_whole_rounds(call)
    if max(first, second) <= 21:
        facts = f"stopped when the totals were {first} and {second}, but nobody is past 21."
        call.fail(Kind.TURNS, facts, about="stopped", turn=0)
    should_name_the_winner(call, (first, second), cards[-1])
    return cards


def should_announce_each_deal(call: Call, unread: Sequence[Card]) -> None:
    """`unread` are the cards that left the deck, and that no line was read as dealing."""
    for line in call.run.dialogue.splitlines():
        if printed := [card for card in cards_in(line) if card in unread or f"dealt ('{name_of(card)}" in line]:
            wanted = f"Player 1 was dealt {name_of(printed[0])}"
            facts = f"printed {brief(line.strip())}, but should give each card a line of this form: {wanted!r}."
            call.fail(Kind.PRINTED, facts, printed, [], about="wording", turn=0, at=line.strip())
    if not deals_in(call):
        facts = "printed no line such as 'Player 1 was dealt Ace of Spades'."
        call.fail(Kind.PRINTED, facts, unread, [], about="silent", turn=0)


def totals_after_whole_rounds(call: Call) -> tuple[int, int]:
    """Fails unless each round deals a card to both players, and the rounds end as soon as a total is past 21."""
    deals, first, second = deals_in(call), 0, 0
    for number in range(0, len(deals), 2):
        dealt, at = dict(deals[number : number + 2]), name_of(deals[number][1])
        if max(first, second) > 21:
            facts = f"dealt on when the totals were {first} and {second}, but should stop."
            call.fail(Kind.TURNS, facts, about="went on", turn=0, at=at)
        if len(dealt) < 2:
            kind, at = (Kind.PRINTED, name_of(deals[number + 1][1])) if deals[number + 1 :] else (Kind.TURNS, "")
            call.fail(kind, "should deal one card to each player in every round.", about="uneven", turn=0, at=at)
        first, second = settled(first, value_of(dealt[1])), settled(second, value_of(dealt[2]))
    return first, second


def should_name_the_winner(call: Call, totals: tuple[int, int], last_card: Card) -> None:
    expected, printed = result_of(*totals), call.run.dialogue
    ending = printed[printed.lower().rfind(name_of(last_card).lower()) + 1 :]
    if (said := results_said(printed, RESULTS.values(), ending)) != [expected]:
        line = said[0] if said else line_about_the_result(ending)
        announced = " and ".join(map(repr, said or [line])) if line else "no result"
        facts = f"announced {announced}, but {totals[0]} and {totals[1]} mean {expected!r}."
        if line and not said:
            facts += f" It should print one of these lines: {either(RESULTS.values())}."
        call.fail(Kind.PRINTED, facts, said, [expected], about="winner", turn=0, at=line)


def deals_in(call: Call) -> list[tuple[int, Card]]:
    """Each card that the game says it dealt, after the number of the player who got it."""
    said = remarks(call.run.dialogue)
    about = [remark for remark in said if re.match("Player [12]", remark.owner) and len(remark.cards) == 1]
    announced = [remark for remark in about if "dealt" in squeezed(remark.text)]
    return [(int(remark.owner[-1]), remark.cards[0]) for remark in announced or about]


def totals_by_round(call: Call, add: Callable[[int, int], int] = settled) -> list[list[int]]:
    """Both totals after every second card, if they are kept this way."""
    totals, history = [0, 0], []
    for player, card in deals_in(call):
        totals[player - 1] = add(totals[player - 1], value_of(card))
        history.append(list(totals))
    return history[1::2]


def stops_as_if_an_ace_were_fixed(call: FailedCall) -> bool:
    """Whether the game would have stopped just where it did, had every ace scored 1, or every ace 11."""
    deals = deals_in(call)
    if call.problem not in ("went on", "stopped") or len(deals) % 2 or not any(card[0] == "A" for _, card in deals):
        return False
    for add in (operator.add, lambda total, value: total + (11 if value == 1 else value)):
        *earlier, last = [max(totals) > 21 for totals in totals_by_round(call, add)]
        if last and not any(earlier):
            return True
    return False


def total_kept_wrongly(call: FailedCall) -> str | None:
    """The first total that the game should have reached, and that no part of any line ever gave."""
    record = call.run.record
    if call.problem not in ("went on", "stopped", "winner") or not record.is_whole or not record.steps:
        return None
    scenes = [step.after for step in record.steps if step.code.co_name not in call.student.exercise.uses]
    held = {number for scene in scenes for value in scene.scopes[-1].variables.values() for number in numbers_of(value)}
    totals = {1: 0, 2: 0}
    for player, card in deals_in(call):
        if max(totals.values()) > 21 and player == 1:
            break
        totals[player] = settled(totals[player], value_of(card))
        if totals[player] not in held:
            facts = f"After the {name_of(card)}, player {player} has {totals[player]}, but no variable ever held that."
            return f"{facts}\n{update_for(call, card)}".strip()
    return None


def update_for(call: Call, card: Card) -> str:
    """The line that gave this card to `update_hand_value`."""
    for step in call.run.record.steps:
        for node in step.values:
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "update_hand_value":
                if name_of(card) in [step.values[each].value for each in node.args if each in step.values]:
                    return f"{cite(step)} ran for that card{because(values(step, [*node.args[:2], node]))}"
    return ""


def numbers_of(value: object) -> list[int]:
    """A total may stand alone, in a list, or in a dictionary with one for each player."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return [item for item in items if type(item) is int] if len(items) <= 2 else []


main.mistakes += [
    Mistake("deck_from_elsewhere", on="no deck", say="Look at where `deck` comes from. Each game needs a new one."),
    Mistake("deals_in_other_words", on="wording",
            say="The check follows the game by those lines, so it needs one for each card as it is dealt."),
    Mistake("deals_not_announced", on="silent", when=lambda call: call.came,
            say="Cards leave the deck, but their names are never printed. Which of your variables holds the name?"),
    Mistake("card_dealt_twice", on="repeat", when=lambda call: call.kind is Kind.REPEATED,
            say="`create_deck()` was called more than once, which brings dealt cards back. Look at where that call "
                "is."),
    Mistake("card_dealt_twice", on="repeat",
            say="One card was announced twice. Does each player get a card of their own, and does it leave the deck?"),
    Mistake("round_unfinished", on="uneven", when=lambda call: len({player for player, _ in deals_in(call)}) == 1,
            say="Only one player's cards are announced. Does each player have a `print`, with their own number?"),
    Mistake("round_unfinished", on="uneven", when=lambda call: deals_in(call)[0][0] == deals_in(call)[1][0],
            say="One player got two cards in a row. The players take turns, a card each. What does one pass do?"),
    Mistake("stops_on_21", on="stopped", when=lambda call: 21 in totals_by_round(call)[-1],
            say="Exactly 21 is not past 21. Look at each comparison that can end the game."),
    Mistake("ace_not_settled", when=stops_as_if_an_ace_were_fixed,
            say="An ace seems to have had the wrong value. Is each total kept by `update_hand_value`, with the "
                "card's name?"),
    total_kept_wrongly,
    Mistake("result_in_other_words", on="winner", when=lambda call: not call.came and call.quoted,
            say="The check reads only those three lines. `winner` returns them, so print what it gives you."),
    Mistake("result_misreported", on="winner", when=lambda call: len(call.came) > 1,
            say="More than one result is printed, but a game has only one."),
]  # fmt: skip


@lesson.exercise(
    "deck",
    cases=["A♠ 7♥ K♦", "5♣ 10♥ Q♠ 2♦", "9♦", " ".join(new_deck())],
    generate=lambda chance: " ".join(cards_of(chance, 6, 9)),
    generated=5,
    hints=[
        "`random.choice` picks from a list, and `list(deck)` is a list of the keys.",
        "`deck.pop(key)` removes one card and returns its value.",
        "An outline:\nchoose one name from a list of the keys\nremove that card, keeping its value\nreturn both",
    ],
)
def deal_random(student: Student, cards: str) -> None:
    """A case is the cards in the deck. One of four goes undrawn in 60 fair tries once in eight million."""
    deck, drawn = named(cards.split()), set()
    for _ in range(60 if 1 < len(deck) <= 4 else 8):
        call = student(deck)
        if not any(same(call.result, pair) for pair in deck.items()):
            example = next(iter(deck.items()))
            facts = f"returned {brief(call.result)}, but should return one card's name and value, such as {example}."
            call.fail(Kind.RESULT, facts, call.result, example)
        call.should_leave({name: value for name, value in deck.items() if name != call.result[0]})
        drawn.add(call.result[0])
    if len(drawn) < (len(deck) if len(deck) <= 4 else 2):
        facts = f"only ever dealt {' or '.join(sorted(drawn))}, but any card should be possible."
        call.fail(Kind.REPEATED, facts, drawn, about="not random")


def chooses_by_position(call: Call) -> bool:
    by_number = call.raised(KeyError) and str(call.run.error).isdigit()
    return by_number or call.raised(TypeError, "'dict_") or call.raised(TypeError, "must be a sequence")


deal_random.mistakes += [
    Mistake("choice_needs_a_list", when=chooses_by_position,
            say="A dictionary has no positions to choose from, and nor do its keys. How can you make a list of the "
                "keys?"),
    Mistake("pop_gives_one_value", raises=(TypeError, "cannot unpack non-iterable int"),
            say="A lookup or `pop` gives the value alone. Where do you already have the name?"),
    Mistake("not_a_pair", on=Kind.RESULT, when=lambda call: isinstance(call.result, tuple),
            say="The name comes first, then that same card's value. Look at where each of the two comes from."),
    Mistake("not_a_pair", on=Kind.RESULT, when=lambda call: call.result is not None,
            say="It should return two things with a comma between them, and no square brackets. Look at your "
                "`return`."),
    Mistake("not_random", on="not random", when=lambda call: len(call.came) == 1,
            say="Nothing random decides the card. `popitem` always takes the last one. Where does your random choice "
                "go?"),
    Mistake("not_random", on="not random",
            say="Some card is never chosen. Look at the range that you choose from: positions start at 0."),
]  # fmt: skip
