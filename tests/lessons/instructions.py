"""Everything that the lessons tell a student to change, and what the student then sees.

`test_text.py` fails on an instruction that no row here quotes, and `test_next_day.py` carries out every row.
"""

from dataclasses import dataclass

from tests.course import LESSON_OF


@dataclass(frozen=True)
class Edit:
    quote: str
    """Words of the instruction."""
    cell: str
    old: str
    """What is replaced. With nothing here, `new` is added as the cell's last lines."""
    new: str
    shows: str = ""
    raises: str = ""

    def made_in(self, source):
        assert self.old in source, f"{self.old!r} is not in the cell {self.cell}"
        return source.replace(self.old, self.new) if self.old else f"{source}\n{self.new}"


def uncomment(quote, cell, start, **seen):
    return Edit(quote, cell, f"# {start}", start, **seen)


# fmt: off
EDITS = {
    "01_lists": [
        Edit("change the name", "running-demo", "Sam", "Zoë", "Hello, Zoë"),
        Edit("make the tip 3", "functions-demo", "+ 2", "+ 3", "You pay 13"),
        Edit("change line 2 to `return", "no-return-demo", "print(price - 1)", "return price - 1", "You pay 9"),
        Edit("append a card of your own", "cards-demo", "print(hand)", "hand.append('9♥')\nprint(hand)", "4 cards"),
        Edit("add a third size? Try it", "loops-demo", "'large '", "'large ', 'huge '", "huge coffee"),
        Edit("add some cards", "shuffle-demo", "'5♣'", "'5♣', '6♣', '7♣'", "7♣"),
        Edit("change line 2 to `yours", "names-demo", "yours = mine\n", "yours = mine.copy()\n", "list #2"),
        Edit("pop a second card", "pop-demo", "show(", "card = deck.pop()\nshow(", "card → '7♥'"),
        Edit("change the function so", "rebinding-demo", "hand = hand + ['K♥']", "hand.append('K♥')",
             "mine → list #1 ['A♠', 'K♥']"),
        Edit("try `'7♣'`", "slices-demo", "10♦", "7♣", "8"),
        Edit("then `'K♥'`", "slices-demo", "7♣", "K♥", raises="ValueError"),
        Edit("make a cake cost 5", "accumulator-demo", "+ 4", "+ 5", "10"),
        uncomment("off the second line", "own-assert", "assert"),
        Edit("add an `assert` of your own", "own-assert", "", "assert hand_points(['A♠', 'A♦']) == 12",
             raises="AssertionError"),
        Edit("change the answers", "while-demo", "'yn'", "'yyyn'", "returned `None`"),
    ],
    "02_dictionaries": [
        Edit("Add `print(deck)`", "dealer-demo", "print(card)", "print(card)\n        print(deck)",
             "{'Ace of Spades': 1}"),
        Edit("store a card of your own", "keys-demo", "show(", "deck['5 of Clubs'] = 5\nshow(", "'5 of Clubs': 5"),
        Edit("make it go up to 5", "building-demo", "range(1, 4)", "range(1, 6)", "5 x lemon"),
        Edit("change `'lemon cake'`", "returning-demo", "lemon cake", "lemon tea", "returned `12`"),
        Edit("try other totals. Try exactly 21", "conditions-demo", "24", "21", "one or both are past 21: False"),
        Edit("deal a second card", "unpacking-demo", "show(", "card, value = deck.popitem()\nshow(", "value → 7"),
        Edit("pop the snack", "random-demo", "", "prices.pop(snack)\nprint(len(prices), 'left')", "2 left"),
        Edit("change each `deck.popitem()`", "main", "deck.popitem()", "deal_random(deck)"),
    ],
    "03_dealer": [
        Edit("deal a third card", "lent-demo", "print(", "deal_card(deck, hand)\nprint(len(hand), 'cards')\nprint(",
             "3 cards"),
        Edit("start with a bag", "condition-demo", "[3]", "[12]", "[12]"),
        Edit("fix it by changing the order", "order-demo", "15:\n        return 'warm'\n    elif degrees > 30:\n"
             "        return 'hot'", "30:\n        return 'hot'\n    elif degrees > 15:\n        return 'warm'", "hot"),
        Edit("try `player = dealer`", "hidden-demo", "['6♣', '10♥']", "dealer", "the same list"),
    ],
    "04_terminal": [
        Edit("try 1 coupon", "coupons-demo", "28, 3", "28, 1", "returned `23`"),
        Edit("a bill of 18", "coupons-demo", "28, 1", "18, 1", "returned `18`"),
        Edit("try the hard 17", "what-if-step", "['A♠', '6♦']", "['10♠', '7♦']", "returned `27`"),
        Edit("make the price `'12'`", "drawing-demo", "'3'", "'12'", "│    12 │"),
        Edit("give both lists a third row", "positions-demo", "'cd'], ['12', '34'", "'cd', 'ef'], ['12', '34', '56'",
             "ef56"),
        Edit("try `' s'`", "tidying-demo", "'  h '", "' s'", "Ask again: False"),
        Edit("then `'maybe'`", "tidying-demo", "' s'", "'maybe'", "Ask again: True"),
        Edit("name the queen of hearts", "hand-tools-demo", "in_words('8♣')", "in_words('Q♥')", "a Queen of Hearts"),
        uncomment("to draw a hand", "hand-tools-demo", "print_hand", shows="│ 8     ││ #     │"),
        Edit("Finish `show_start`", "start-practice", "drew', '?')",
             "drew', in_words(dealer[0]))\n    print_hand('Dealer:', [dealer[0], '##'])",
             "Dealer drew a Queen of Clubs"),
        Edit("Finish `show_player`", "player-practice", "print('Your total is', '?')",
             "print_hand('Your hand:', player)\n    print('Your total is', best_points(player))", "Your total is 16"),
        Edit("Finish `player_plays`", "turn-practice", "    show_player(player)\n",
             "    show_player(player)\n"
             "    while best_points(player) < 21 and ask_letter('Hit or stand (H/S)? ', ['H', 'S']) == 'H':\n"
             "        deal_card(deck, player)\n        show_player(player)\n"),
        Edit("Finish `dealer_plays`", "dealer-practice", "print(\"Dealer's total is\", '?')",
             "while dealer_hits(dealer):\n        deal_card(deck, dealer)\n    print_hand('Dealer:', dealer)\n"
             "    print(\"Dealer's total is\", best_points(dealer))"),
        Edit("give the dealer a blackjack", "result-demo", "'7♣', '7♥', '7♦'", "'A♣', 'Q♥'", "('push', True)"),
        Edit("Put the steps together", "play_one_hand", "", """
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
        Edit("put `.copy()`", "profiles-demo", "profiles['Zoë']", "profiles['Zoë'].copy()", "{'wins': 3, "),
        Edit("add a count of pushes", "each-key-demo", "15}", "15, 'pushes': 3}", "pushes 3"),
        Edit("try it with no losses", "ratio-demo", "15", "0", raises="ZeroDivisionError"),
        uncomment("Take off the `#` and run this. Then double-click", "files-demo", "write_note("),
        uncomment("Take off the `#` and run this. Then try", "read-back-demo", "print(", shows="Tea for Zoë"),
        Edit("try `'no-such-note.txt'`", "read-back-demo", "'note", "'no-such-note", raises="FileNotFoundError"),
        Edit("take out `ensure_ascii=False`", "writing-demo", ", ensure_ascii=False", "", r"Zo\u00eb"),
        uncomment("to put the text in", "writing-demo", "write_note("),
        Edit("try `'note.txt'`", "reading-demo", "no-such-note", "note", '["tea", "cake"]'),
        Edit("change the ticket's year", "raising-demo", '"year": 2030', '"year": 2029', raises="ValueError"),
        Edit("put in your name", "play-recorded", "Sam", "Zoë"),
        uncomment("take off the `#` below", "script-command", "!blackjack", shows="To play it, run"),
    ],
    "05_casino": [
        Edit("put a king on top", "lent-demo", "'3♥']", "'3♥', 'K♣']", "'K♣'] 16"),
        Edit("deal a card to `hand['cards']`", "hands-demo", "show(", "deal_card(deck, hand['cards'])\nshow(",
             "['6♣', '5♦', '3♥']"),
        Edit("use `+=` to add", "plus-equals-demo", "print(", "drinks += ['milk']\nprint(", "'coffee', 'milk']"),
        Edit("fix the function", "taken-out-demo", "price = price + 1", "bill['price'] = price + 1", "'price': 5"),
        Edit("change line 1", "repeated-demo", "[[]] * 2", "[[], []]", "list #3 []"),
        uncomment("take the `#` off, which gives", "shallow-demo", "second[", shows="['8♠', '8♥']"),
        Edit("move the twins to the front of the queue, and change", "positions-demo",
             "'Ann', 'the twins', 'Raj']\nposition = 1",
             "'the twins', 'Ann', 'Raj']\nposition = 0", "['Kim', 'Lee', 'Ann', 'Raj']"),
        Edit("use `len`", "blackjack-demo", "['A♠', 'K♦']\nwas_split = False\nhas_blackjack =",
             "['7♠', '7♥', '7♦']\nwas_split = False\nhas_blackjack = len(cards) == 2 and", "False"),
        Edit("try a bet of 5", "halving-demo", "10", "5", "2.5 2"),
        Edit("Try `blackjack_pays=1.2`", "table-own", "1.5", "1.2"),
        Edit("set `coach=True`", "table-own", "False", "True"),
    ],
    "06_strategy": [
        Edit("take delivery of 4 pears", "get-demo", "print(", "stock['pears'] = stock.get('pears', 0) + 4\nprint(",
             "'pears': 4"),
        uncomment("to count those results", "results-demo", "print(", shows="{1.0: 7248, "),
        Edit("Change the `seed` below", "interval-demo", "seed=2", "seed=3"),
        Edit("try four times the rounds", "interval-demo", "5000", "20000", "20,000 rounds"),
        Edit("print only the busts", "tuples-demo", "    print('Sh", "    if total > 21:\n        print('Sh", "on 25"),
        Edit("add a player with shots", "keys-loop-demo", "'Bo': 5", "'Bo': 5, 'Cy': 3", raises="KeyError"),
        Edit("make the loop cope", "keys-loop-demo", "goals[player]", "goals.get(player, 0)", "Cy 0.0"),
        Edit("show one decimal place", "f-strings-demo", ".3f", ".1f", " 0.7 "),
        uncomment("to set your estimates", "estimate-demo", "estimates = bust", shows="yours"),
        Edit("try 100000 hands", "estimate-demo", "(200)", "(100000)", "yours"),
        Edit("add a square", "chart-demo", "\n}", "\n    ('hard', 15, 6): 'stand',\n}", "edge: 5.20%"),
        uncomment("Take off the `#`, and put your own weak cards", "weak-demo", "show_strategy", shows="house edge"),
        Edit("put your own weak cards", "weak-demo", "[6]", "[2, 3, 4, 5, 6]", "house edge"),
        Edit("try `'stand'`", "rows-demo", "'double'", "'stand'", "percent"),
        Edit("`'hit'` in place of", "rows-demo", "'stand'", "'hit'", "5.675 percent"),
        uncomment("look at the numbered squares", "improve-chart", "show_strategy", shows="Exact house edge: 1."),
        Edit("gives perfect play. Run this, then try other seeds", "soft-17-experiment", "seed=1", "seed=2"),
        Edit("see what `Rules(blackjack_pays=1.2)`", "soft-17-answer", "hit_soft_17=True", "blackjack_pays=1.2",
             "1.86 percent"),
        Edit("is a loss. Run it, then try other seeds", "insurance-experiment", "seed = 2", "seed = 3", "won -"),
        uncomment("for the exact worth", "insurance-answer", "print(", shows="-0.0769"),
        Edit("remove small cards", "insurance-answer", "'2♠', ", "", "0.0"),
        Edit("Run this, then try other seeds. Put", "bankroll-plot", "seed = 1", "seed = 2"),
        Edit("Put `my_strategy()` in place", "bankroll-plot", "{}", "my_strategy()", "mine: from 1,000"),
        Edit("first four. Run this, then try other seeds", "doubling-plot", "seed=1", "seed=2", "lost everything"),
        Edit("invent a pattern", "doubling-plot", "2 * bet", "bet + 10", "lost everything"),
        Edit("try other seeds, or invent", "average-demo", "seed=1", "seed=2", "went home ahead"),
        # The table has closed by the next day, and this student has not put the `#` back.
        Edit("put its address and your name", "table-join", "''  # paste it between the quotes\nname = ''",
             "CLOSED_TABLE\nname = 'Ann'"),
        uncomment("your name below, and take off", "table-join", "join(", raises="Misuse"),
        Edit("add it to the call", "table-join", "my_strategy())", "my_strategy(), code='K7P2QX')", raises="Misuse"),
    ],
}
# fmt: on

for exercise, lesson in LESSON_OF.items():
    EDITS[lesson].append(uncomment("", f"{exercise}-hint", "hint(", shows="Hint 1"))

NO_EDIT = [
    # Answering an exercise, or asking for its hints: every student in these tests does that.
    "Put your code in place",
    "delete the `#` **and the space after it**",
    "Change your function, run its cell",
    "Give your verdict",
    "write two or three sentences",
    "write three or four sentences",
    # Buttons.
    "try it with the buttons",
    "Try your game with buttons",
    "Try a double or a split",
    # Explanations that happen to have the form of an order.
    "so you make new ones",
    "then print `Your total is 16`",
    "and change those?",
    "start a total at 0 and add to it",
    "make the same moves",
    "store a new one under its key",
    "make the text, then write it",
    "First try the tools",
    "Now make your game a program",
    "**Give it capitals**",
    # Outside the notebook's cells.
    "New Console for Notebook",
    "type `play_blackjack_hand(shuffled_deck())`",
    "start it with `python start.py`",
    "choose **Rename**, and call it",
    "paste that command",
    "Give it lesson 5's bets",
    # This one undoes an edit.
    "put the `#` back",
]
