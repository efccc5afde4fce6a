"""Lesson 3: the challenge. Cards and points are those of lesson 1."""

from collections.abc import Sequence
from random import Random

from blackjack_helpers.checks.call import Call, FailedCall, Student
from blackjack_helpers.checks.lesson import Kind, Lesson, Mistake
from blackjack_helpers.checks.shared_rules import against_dealer, dealing, hit_or_stand
from blackjack_helpers.checks.shared_rules.against_dealer import LENT, stated_for_dealer
from blackjack_helpers.checks.shared_rules.chance import deck_of, played, players_hand
from blackjack_helpers.checks.shared_rules.endings import GAMES_WITH_HIGH_ACES
from blackjack_helpers.checks.shared_rules.hit_or_stand import DEALERS_TOTAL, cards_taken
from blackjack_helpers.game.cards import Card, high_total
from blackjack_helpers.pictures.values import brief, either
from blackjack_helpers.runner.reading import (
    DEALER,
    YOU,
    cards_in,
    line_about_the_result,
    results_said,
)

lesson = Lesson("03_dealer")

RESULTS = ("Push.", "You win.", "Dealer wins.")


def draws(deck: Sequence[Card], hand: Sequence[Card]) -> list[Card]:
    """The cards that the dealer takes."""
    return [] if high_total(hand) >= 17 else [deck[-1], *draws(deck[:-1], [*hand, deck[-1]])]


def working_dealer_turn(deck: list[Card], hand: list[Card]) -> None:
    hand += [deck.pop() for _ in draws(deck, hand)]


def result_of(player: int, dealer: int) -> str:
    if player > 21 or player < dealer <= 21:
        return "Dealer wins."
    return "Push." if player == dealer else "You win."


lesson.prediction(
    "stale_total",
    """
    hand = [10, 5]
    total = sum(hand)
    hand.append(4)
    print(total)
    """,
    {
        "19": "This would need `total` to follow the list, like a spreadsheet's formula. It is only a number.",
        "15": "`total` was worked out once, on line 2. After the list changes, you must work it out again.",
        "4": "`append` changes the list. It stores nothing in `total`.",
    },
)
lesson.prediction(
    "first_true_test",
    """
    points = 25
    if points > 16:
        print('stay')
    elif points > 21:
        print('bust')
    """,
    {
        "bust": "Python does not look for the best fit. It takes the first test that is true.",
        "stay": "The first true test wins and the rest are skipped, so the order of tests matters.",
        "stay\nbust": "That would happen with two separate `if`s. An `elif` is skipped once a test above it is true.",
    },
)
lesson.prediction(
    "chained_hands",
    """
    player = dealer = []
    player.append('6♣')
    print(dealer)
    """,
    {
        "[]": "This would need two lists. Count the `[]` on line 1: there is only one.",
        "['6♣']": "One `[]` makes one list, and both names point to it. Two hands need a `[]` each.",
        "None": "`append` does return None, but nothing stores that in `dealer`.",
    },
)


def deck_and_hand(chance: Random) -> tuple[list[Card], list[Card]]:
    deck = deck_of(chance)
    hand = [deck.pop(), deck.pop()]
    return deck[-len(draws(deck, hand)) - 2 :], hand


@lesson.exercise(
    "deck",
    "hand",
    cases=[
        (["8♥", "9♣", "4♠"], ["9♦", "5♥"]),
        (["8♥", "9♣", "4♠"], ["K♦", "7♥"]),
        (["8♥", "9♣", "4♠"], ["K♦", "6♥"]),
        (["8♥", "9♣", "2♠"], ["K♦", "5♥"]),
        (["8♥", "9♣", "K♠"], ["Q♦", "J♥"]),
        (["8♥", "9♣", "K♠"], ["7♦", "8♠"]),
        (["8♥", "9♣", "3♠"], ["A♦", "6♥"]),
        (["8♥", "9♣", "3♠"], ["A♦", "A♥"]),
        (["8♥", "9♣", "A♠"], ["10♦", "2♥"]),
        (["8♥", "9♣", "10♠"], ["A♦", "2♥"]),
        (["K♥", "5♦", "3♥", "4♣", "2♥", "3♠"], ["2♦", "2♣"]),
    ],
    generate=deck_and_hand,
    generated=60,
    uses=LENT,
    mistakes=dealing.MISTAKES,
    hints=[
        "The dealer may need no card, one card or several. Which kind of loop fits that?",
        "The points change with each card, so call `hand_points` again each time that the loop tests them.",
        "An outline:\nwhile the hand has fewer than 17 points\n    deal it a card",
    ],
)
def dealer_turn(student: Student, deck: list[Card], hand: list[Card]) -> None:
    taken = draws(deck, hand)
    student(deck, hand).should_leave(deck[: len(deck) - len(taken)], hand + taken)


def cards_drawn_on(call: Call, total: int) -> int:
    """How many twos the dealer takes, starting from this total."""
    hand = ["10♣", f"{total - 10}♥"] if total > 11 else ["2♥", f"{total - 2}♥"]
    return len(call.student.attempt(["2♠"] * 20, hand).after[1]) - 2


dealer_turn.mistakes += [
    Mistake("cards_added_as_numbers", raises=(TypeError, "'int' and 'str'"), wrote=r"\bsum\(",
            say="Cards are strings, so they cannot be added up. Which of the lent functions turns a hand into points?"),
    Mistake("draws_before_looking", on=Kind.ARGUMENTS,
            when=lambda call: cards_drawn_on(call, 20) == cards_drawn_on(call, 18) == 1,
            say="The dealer takes a card even on 20. Are the hand's real points tested before the first card?"),
]  # fmt: skip


@dealer_turn.mistake
def stops_on_another_total(call: FailedCall) -> str | None:
    if call.problem == Kind.ARGUMENTS:
        drawn = {total: cards_drawn_on(call, total) for total in range(12, 21)}
        limit = min((total for total, count in drawn.items() if count == 0), default=21)
        if 12 < limit != 17 and all(count == max(0, limit - total + 1) // 2 for total, count in drawn.items()):
            habit = "hits on 17" if limit > 17 else "stands on 16"
            return f"Your dealer {habit}. Look at the comparison in your loop, and try it with 16 and with 17."
    return None


dealer_turn.mistakes += [
    Mistake("ace_counted_low", on=Kind.ARGUMENTS, only_when=lambda deck, hand: "A" in "".join(deck + hand),
            say="It goes wrong only with an ace, which always scores 11 here. Try counting with `hand_points`."),
]  # fmt: skip


@lesson.exercise(
    "player",
    "dealer",
    cases=[(player, dealer) for player in (12, 17, 18, 20, 21, 22, 25) for dealer in (17, 18, 20, 21, 22, 25)],
    generate=lambda chance: (chance.choice([*range(4, 32), *range(16, 24)]), chance.randint(17, 27)),
    generated=200,
    uses=LENT,
    hints=[
        "Deal with the busts first. Only then does the higher total win.",
        "Test the player's bust before the dealer's, because a bust player loses either way.",
        "An outline, in this order:\nthe player is past 21\nthe dealer is past 21\none total is higher\nthey are equal",
    ],
)
def who_won(student: Student, player: int, dealer: int) -> None:
    student(player, dealer, should_return=result_of(player, dealer))


AT_THE_EDGE = "It goes wrong only at the edge of 21. What is the lowest total that is bust? Look at your comparisons."
who_won.mistakes += [
    Mistake("not_one_of_the_results", on=Kind.RESULT, when=lambda call: call.result not in (None, *RESULTS),
            say="It must return one of three exact strings. Compare yours with those in the exercise."),
    Mistake("totals_taken_for_hands", raises=(TypeError, "'int' object is not"),
            say="`player` and `dealer` are already totals here, and not lists of cards. Try comparing them as they "
                "are."),
    Mistake("tie_missed", only_when=lambda player, dealer: player == dealer <= 21,
            say="It goes wrong only when the totals are equal. Which of your branches does a tie reach?"),
    Mistake("both_bust_misjudged", only_when=lambda player, dealer: min(player, dealer) > 21,
            say="It goes wrong only when both are bust. Look at the order of your tests: whose bust counts first?"),
    Mistake("bust_limit_misplaced", only_when=lambda *totals: 21 in totals, say=AT_THE_EDGE),
    Mistake("bust_limit_misplaced", only_when=lambda *totals: 22 in totals, say=AT_THE_EDGE),
]  # fmt: skip


@who_won.mistake
def bust_overlooked(call: FailedCall) -> str | None:
    if call.problem != Kind.RESULT:
        return None
    if (call.student.result(20, 18), call.student.result(18, 20)) == ("Dealer wins.", "You win."):
        return "The lower total wins here. Look at the direction of your comparison, and at which parameter is which."
    for who, index in (("player", 0), ("dealer", 1)):
        if call.before[index] > 21 and call.student.fails_only_when(lambda *totals: max(totals) > 21):
            return f"The {who} is bust here. Does the bust get the last word?"
    return None


def both_hands(chance: Random) -> tuple[str, str]:
    deck = deck_of(chance)
    return " ".join(players_hand(chance, deck, high_total)), " ".join(played(deck, lambda hand: high_total(hand) < 17))


@lesson.exercise(
    "deck",
    cases=GAMES_WITH_HIGH_ACES,
    generate=both_hands,
    generated=60,
    uses=LENT | {"dealer_turn": working_dealer_turn, "who_won": result_of},
    hints=[
        "Start from your lesson 1 game. Add a second hand, with a `[]` of its own, and deal two cards to each.",
        "Before the player's turn, print only `dealer[0]`. After it, your other two functions do most of the work.",
        "An outline:\ndeal two cards to each hand\nprint the dealer's first card\nthe player's loop from lesson 1\n"
        "the dealer's turn, then print the dealer's hand\nprint both totals\nprint what who_won returns",
    ],
)
def play_against_dealer(student: Student, player_cards: str, dealer_cards: str) -> None:
    """A case is each side's cards in the order dealt. The deck is stacked to suit the student's way of dealing."""
    player, dealer = player_cards.split(), dealer_cards.split()
    deck = against_dealer.deck_for(student, player, dealer)
    call = hit_or_stand.play_for(student, deck, player)
    player = hit_or_stand.hand_at_the_end(call, player)
    dealer[2:] = draws(deck[: -2 - len(player)], dealer[:2])
    against_dealer.should_hide_second_card(call, player, dealer)
    hit_or_stand.should_say_total(call, YOU, player)
    if high_total(player) > 21:  # The dealer may then draw or not, and need not be shown.
        if stated_for_dealer(call.run.turns[-1].printed) not in (None, high_total(dealer[:1]), high_total(dealer[:2])):
            hit_or_stand.should_say_total(call, DEALER, dealer)
        should_announce(call, "Dealer wins.")
        hit_or_stand.should_deal(call, len(player) + len(dealer), len(player) + 2)
    else:
        hit_or_stand.should_say_total(call, DEALER, dealer)
        should_show_the_dealers_hand(call, dealer)
        should_announce(call, result_of(high_total(player), high_total(dealer)))
        hit_or_stand.should_deal(call, len(player) + len(dealer))


def should_show_the_dealers_hand(call: Call, dealer: list[Card]) -> None:
    shown = cards_in(call.run.turns[-1].printed)
    if not set(dealer[1:]) <= set(shown):
        facts = f"never showed the dealer's whole hand, but should show {brief(dealer)}."
        call.fail(Kind.PRINTED, facts, shown, dealer, about="unseen", hand=dealer, turn=len(call.run.turns) - 1)


def should_announce(call: Call, result: str) -> None:
    ending, last = against_dealer.ending_of(call), len(call.run.turns) - 1
    if (said := results_said(ending, RESULTS, ending)) != [result]:
        line = said[0] if said else line_about_the_result(ending)
        read = " and ".join(map(repr, said or [line])) if line else "no result"
        wanted = repr(result) if said else f"one of these lines: {either(RESULTS)}. Here that is {result!r}"
        facts = f"announced {read}, but should print {wanted}"
        call.fail(Kind.PRINTED, facts, said, [result], about="winner", turn=last, at=line)


play_against_dealer.mistakes += [
    *against_dealer.MISTAKES,
    Mistake("dealer_does_not_play", on=(DEALERS_TOTAL, "unseen"),
            when=lambda call: call.hand[2:] and call.hand[2] in call.after[0] and call.after != call.before,
            say="The dealer should draw here, but no more cards left the deck."),
    Mistake("dealer_plays_out_of_turn", on="hand", when=lambda call: call.turn > 0 and cards_taken(call, "") > 4,
            say="More than four cards left the deck before the first question. Look at when the dealer plays."),
    Mistake("result_in_other_words", on="winner", when=lambda call: not call.came and call.quoted,
            say="The check reads only those three lines. `who_won` returns them, so print what it gives you."),


    *hit_or_stand.MISTAKES,
]  # fmt: skip
