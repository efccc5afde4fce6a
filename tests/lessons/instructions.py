"""Everything that the lessons tell a student to change, and what the student then sees.

A row knows its cell's id and code, but not the words that ask for it. `test_next_day.py` carries out every row.
"""

from dataclasses import dataclass

from tests.course import LESSON_OF


@dataclass(frozen=True)
class Edit:
    cell: str
    old: str
    """What is replaced. With nothing here, `new` is added as the cell's last lines."""
    new: str
    shows: str = ""
    raises: str = ""

    def made_in(self, source):
        assert self.old in source, f"{self.old!r} is not in the cell {self.cell}"
        return source.replace(self.old, self.new) if self.old else f"{source}\n{self.new}"


def uncomment(cell, start, **seen):
    return Edit(cell, f"# {start}", start, **seen)


# fmt: off
EDITS = {
    "01_lists": [
        Edit("running-demo", "Sam", "Zoë", "Hello, Zoë"),
        Edit("functions-demo", "+ 2", "+ 3", "You pay 13"),
        Edit("no-return-demo", "print(price - 1)", "return price - 1", "You pay 9"),
        Edit("cards-demo", "print(hand)", "hand.append('9♥')\nprint(hand)", "4 cards"),
        Edit("loops-demo", "'large '", "'large ', 'huge '", "huge coffee"),
        Edit("shuffle-demo", "'5♣'", "'5♣', '6♣', '7♣'", "7♣"),
        Edit("names-demo", "yours = mine\n", "yours = mine.copy()\n", "list #2"),
        Edit("pop-demo", "show(", "card = deck.pop()\nshow(", "card → '7♥'"),
        Edit("rebinding-demo", "hand = hand + ['K♥']", "hand.append('K♥')", "mine → list #1 ['A♠', 'K♥']"),
        Edit("slices-demo", "10♦", "7♣", "8"),
        Edit("slices-demo", "7♣", "K♥", raises="ValueError"),
        Edit("accumulator-demo", "+ 4", "+ 5", "10"),
        uncomment("own-assert", "assert"),
        Edit("own-assert", "", "assert hand_points(['A♠', 'A♦']) == 12", raises="AssertionError"),
        Edit("while-demo", "'yn'", "'yyyn'", "returned `None`"),
    ],
    "02_dictionaries": [
        Edit("dealer-demo", "print(card)", "print(card)\n        print(deck)", "{'Ace of Spades': 1}"),
        Edit("keys-demo", "show(", "deck['5 of Clubs'] = 5\nshow(", "'5 of Clubs': 5"),
        Edit("building-demo", "range(1, 4)", "range(1, 6)", "5 x lemon"),
        Edit("returning-demo", "lemon cake", "lemon tea", "returned `12`"),
        Edit("conditions-demo", "24", "21", "one or both are past 21: False"),
        Edit("unpacking-demo", "show(", "card, value = deck.popitem()\nshow(", "value → 7"),
        Edit("random-demo", "", "prices.pop(snack)\nprint(len(prices), 'left')", "2 left"),
        Edit("main", "deck.popitem()", "deal_random(deck)"),
    ],
    "03_dealer": [
        Edit("lent-demo", "print(", "deal_card(deck, hand)\nprint(len(hand), 'cards')\nprint(", "3 cards"),
        Edit("condition-demo", "[3]", "[12]", "[12]"),
        Edit("order-demo", "15:\n        return 'warm'\n    elif degrees > 30:\n"
             "        return 'hot'", "30:\n        return 'hot'\n    elif degrees > 15:\n        return 'warm'", "hot"),
        Edit("hidden-demo", "['6♣', '10♥']", "dealer", "the same list"),
    ],
    "04_terminal": [
        Edit("coupons-demo", "28, 3", "28, 1", "returned `23`"),
        Edit("coupons-demo", "28, 1", "18, 1", "returned `18`"),
        Edit("what-if-step", "['A♠', '6♦']", "['10♠', '7♦']", "returned `27`"),
        Edit("drawing-demo", "'3'", "'12'", "│    12 │"),
        Edit("positions-demo", "'cd'], ['12', '34'", "'cd', 'ef'], ['12', '34', '56'", "ef56"),
        Edit("tidying-demo", "'  h '", "' s'", "Ask again: False"),
        Edit("tidying-demo", "' s'", "'maybe'", "Ask again: True"),
        Edit("hand-tools-demo", "in_words('8♣')", "in_words('Q♥')", "a Queen of Hearts"),
        uncomment("hand-tools-demo", "print_hand", shows="│ 8     ││ #     │"),
        Edit("start-practice", "drew', '?')",
             "drew', in_words(dealer[0]))\n    print_hand('Dealer:', [dealer[0], '##'])",
             "Dealer drew a Queen of Clubs"),
        Edit("player-practice", "print('Your total is', '?')",
             "print_hand('Your hand:', player)\n    print('Your total is', best_points(player))", "Your total is 16"),
        Edit("turn-practice", "    show_player(player)\n", "    show_player(player)\n"
             "    while best_points(player) < 21 and ask_letter('Hit or stand (H/S)? ', ['H', 'S']) == 'H':\n"
             "        deal_card(deck, player)\n        show_player(player)\n"),
        Edit("dealer-practice", "print(\"Dealer's total is\", '?')",
             "while dealer_hits(dealer):\n        deal_card(deck, dealer)\n    print_hand('Dealer:', dealer)\n"
             "    print(\"Dealer's total is\", best_points(dealer))"),
        Edit("result-demo", "'7♣', '7♥', '7♦'", "'A♣', 'Q♥'", "('push', True)"),
        Edit("play_one_hand", "", """
def play_one_hand(deck):
    player = [deck.pop(), deck.pop()]
    dealer = [deck.pop(), deck.pop()]
    blackjack = best_points(player) == 21
    show_start(dealer)
    player_plays(deck, player)
    dealer_plays(deck, dealer)
    result = hand_result(player, dealer)
    print('Result:', result)
    return result, blackjack"""),
        Edit("profiles-demo", "profiles['Zoë']", "profiles['Zoë'].copy()", "{'wins': 3, "),
        Edit("each-key-demo", "15}", "15, 'pushes': 3}", "pushes 3"),
        Edit("ratio-demo", "15", "0", raises="ZeroDivisionError"),
        uncomment("files-demo", "write_note("),
        uncomment("read-back-demo", "print(", shows="Tea for Zoë"),
        Edit("read-back-demo", "'note", "'no-such-note", raises="FileNotFoundError"),
        Edit("writing-demo", ", ensure_ascii=False", "", r"Zo\u00eb"),
        uncomment("writing-demo", "write_note("),
        Edit("reading-demo", "no-such-note", "note", '["tea", "cake"]'),
        Edit("raising-demo", '"year": 2030', '"year": 2029', raises="ValueError"),
        Edit("play-recorded", "Sam", "Zoë"),
        uncomment("script-command", "!blackjack", shows="To play it, run"),
    ],
    "05_casino": [
        Edit("lent-demo", "'3♥']", "'3♥', 'K♣']", "'K♣'] 16"),
        Edit("hands-demo", "show(", "deal_card(deck, hand['cards'])\nshow(", "['6♣', '5♦', '3♥']"),
        Edit("plus-equals-demo", "print(", "drinks += ['milk']\nprint(", "'coffee', 'milk']"),
        Edit("taken-out-demo", "price = price + 1", "bill['price'] = price + 1", "'price': 5"),
        Edit("repeated-demo", "[[]] * 2", "[[], []]", "list #3 []"),
        uncomment("shallow-demo", "second[", shows="['8♠', '8♥']"),
        Edit("positions-demo", "'Ann', 'the twins', 'Raj']\nposition = 1",
             "'the twins', 'Ann', 'Raj']\nposition = 0", "['Kim', 'Lee', 'Ann', 'Raj']"),
        Edit("blackjack-demo", "['A♠', 'K♦']\nwas_split = False\nhas_blackjack =",
             "['7♠', '7♥', '7♦']\nwas_split = False\nhas_blackjack = len(cards) == 2 and", "False"),
        Edit("halving-demo", "10", "5", "2.5 2"),
        Edit("table-own", "1.5", "1.2"),
        Edit("table-own", "False", "True"),
    ],
    "06_strategy": [
        Edit("get-demo", "print(", "stock['pears'] = stock.get('pears', 0) + 4\nprint(", "'pears': 4"),
        uncomment("results-demo", "print(", shows="{1.0: 7248, "),
        Edit("interval-demo", "seed=2", "seed=3"),
        Edit("interval-demo", "5000", "20000", "20,000 rounds"),
        Edit("tuples-demo", "    print('Sh", "    if total > 21:\n        print('Sh", "on 25"),
        Edit("keys-loop-demo", "'Bo': 5", "'Bo': 5, 'Cy': 3", raises="KeyError"),
        Edit("keys-loop-demo", "goals[player]", "goals.get(player, 0)", "Cy 0.0"),
        Edit("f-strings-demo", ".3f", ".1f", " 0.7 "),
        uncomment("estimate-demo", "estimates = bust", shows="yours"),
        Edit("estimate-demo", "(200)", "(100000)", "yours"),
        Edit("chart-demo", "\n}", "\n    ('hard', 15, 6): 'stand',\n}", "edge: 5.20%"),
        uncomment("weak-demo", "show_strategy", shows="house edge"),
        Edit("weak-demo", "[6]", "[2, 3, 4, 5, 6]", "house edge"),
        Edit("rows-demo", "'double'", "'stand'", "percent"),
        Edit("rows-demo", "'stand'", "'hit'", "5.675 percent"),
        uncomment("improve-chart", "show_strategy", shows="Exact house edge: 1."),
        Edit("soft-17-experiment", "seed=1", "seed=2"),
        Edit("soft-17-answer", "hit_soft_17=True", "blackjack_pays=1.2", "1.86 percent"),
        Edit("insurance-experiment", "seed = 2", "seed = 3", "won -"),
        uncomment("insurance-answer", "print(", shows="-0.0769"),
        Edit("insurance-answer", "'2♠', ", "", "0.0"),
        Edit("bankroll-plot", "seed = 1", "seed = 2"),
        Edit("bankroll-plot", "{}", "my_strategy()", "mine: from 1,000"),
        Edit("doubling-plot", "seed=1", "seed=2", "lost everything"),
        Edit("doubling-plot", "2 * bet", "bet + 10", "lost everything"),
        Edit("average-demo", "seed=1", "seed=2", "went home ahead"),
        # The table has closed by the next day, and this student has not put the `#` back.
        Edit("table-join", "address = ''", "address = CLOSED_TABLE"),
        Edit("table-join", "name = ''", "name = 'Ann'"),
        uncomment("table-join", "join(", raises="Misuse"),
        Edit("table-join", "my_strategy())", "my_strategy(), code='K7P2QX')", raises="Misuse"),
    ],
}
# fmt: on

for exercise, lesson in LESSON_OF.items():
    EDITS[lesson].append(uncomment(f"{exercise}-hint", "hint(", shows="Hint 1"))
