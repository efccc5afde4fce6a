"""Writes small random programs, with only the Python that a lesson has taught.

In a piece, `<x|y>` is one of those, and `;` ends a line. `$a` and `$b` are two names that are in use, and `$new` and
`$also` two that are not. `$key` stays the same through a piece. Each `$card`, `$n` and `$item` is a fresh one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from random import Random

MOST_LINES, MOST_MOVES = 9, 3


@dataclass(frozen=True)
class Grammar:
    names: str
    starts: Sequence[str]
    moves: Sequence[str]
    endings: Sequence[str]
    beliefs: str
    """Those that its programs can tell apart."""
    keys: Sequence[str] = ("",)
    may_fail: bool = False
    """Whether a KeyError can be an answer."""

    def program(self, chance: Random) -> str | None:
        """None if the pieces that were drawn do not fit together."""
        pieces = [chance.choice(self.starts), *chance.sample(self.moves, chance.randint(1, MOST_MOVES))]
        fresh = {
            "$card": (f"'{rank}{chance.choice('♠♥♦♣')}'" for rank in _in_turn("23456789JQKA", chance)),
            "$n": _in_turn("23456789", chance),
            "$item": _in_turn(self.keys, chance),
        }
        unused, text = chance.sample(self.names.split(), len(self.names.split())), ""
        used: list[str] = []
        for piece in [*pieces, chance.choice(self.endings)]:
            piece = re.sub(r"<([^<>]*\|[^<>]*)>", lambda choices: chance.choice(choices[1].split("|")), piece)
            names = dict(zip(["$a", "$b"], chance.sample(used, len(used)), strict=False))
            for slot in ("$new", "$also"):
                if slot in piece and unused:
                    used.append(names.setdefault(slot, unused.pop()))
            text += _filled(piece, names | {"$key": chance.choice(self.keys)}, fresh) + "\n"
        return None if "$" in text else _tidied(text.replace(";", "\n"))


def _in_turn(values: Sequence[str], chance: Random) -> Iterator[str]:
    yield from cycle(chance.sample(values, len(values)))


def _filled(piece: str, names: dict[str, str], fresh: dict[str, Iterator[str]]) -> str:
    return re.sub(r"\$[a-z]+", lambda it: next(fresh[it[0]]) if it[0] in fresh else names.get(it[0], "$"), piece)


def _tidied(text: str) -> str | None:
    """Imports and functions go to the top."""
    functions = re.findall(r"^def .*\n(?:    .*\n)+", text, re.MULTILINE)
    if len(functions) > 1 or text.count("\n") > MOST_LINES:
        return None
    top = ["import random\n"] * ("random." in text) + functions
    return "".join(f"{part}\n" for part in top) + text.replace("".join(functions), "").rstrip()


SECOND_NAME = "$new = $a"
CARDS = Grammar(
    names="hand pile mine yours deck",
    starts=["$new = [<|$card, |$card, $card, ><$card|'10♦'|'10♣'>]"],
    moves=[
        SECOND_NAME,
        f"{SECOND_NAME};<$new|$a>.<append($card)|pop()>",
        "$new = $a<.copy()| + [$card]| + [$card]>",
        "$a = $a + [$card]",
        "$a.<append($card)|append('10♥')|pop()>",
        "$a.append($b.pop())",
        "for card in [$card, $card]:;    $a.append(card)",
        "card = '<k♥|q♣|j♦|a♠>';<||card = >card.upper();$a.append(card)",
        "def change(cards):;    cards.<append($card)|pop()>;change($a)",
        "def change(cards):;    cards = <[]|[$card]|cards[:-1]>;change($a)",
        "def change(cards):;    cards.<append($card)|pop()>;    cards = <[]|[$card]|cards[:-1]>;change($a)",
        "def change(cards):;    cards = <[$card]|cards[:-1]>;    cards.append($card);change($a)",
    ],
    endings=[
        "print($a)",
        "print($a)",
        "print(<len($a)|len($a)|$a[-1]>)",
        "print(len($a) <+|*> len($b))",
        "card = $a[-1];print(card[<0|0|:-1>])",
        "result = $a.<append($card)|pop()>;print(result)",
        "$a = <random.shuffle($a)|random.shuffle($a)|$a.pop()>;print($a, len($b))",
        "def top(cards):;    <print(cards[-1])|return cards[-1]>;print(top($a))",
    ],
    beliefs="assignment_copies call_copies parameter_moves_caller plus_changes list_is_returned append_returns_item "
    "pop_returns_nothing string_changes first_character_is_rank print_is_return",
)
DECKS = Grammar(
    names="deck pile mine yours",
    keys=["'Ace'", "'King'", "'Jack'"],
    starts=["$new = {$item: $n, $item: $n<|, $item: $n>}"],
    moves=[
        SECOND_NAME,
        f"{SECOND_NAME};<$new|$a>.<pop($key)|popitem()>",
        "$a[$key] = $n",
        "$a[$key] = $a[$key] + $n",
        "$a.<pop($key)|popitem()>",
        "def change(cards):;    cards<[$key] = $n|.pop($key)|.popitem()>;change($a)",
        "name, value = $a.popitem();if name == $item or <||name == >$item:;    $a[<name|$key>] = <value + |>$n",
    ],
    endings=[
        "print($a)",
        "print($a)",
        "print(<len($a)|$a[$key]|$a.popitem()>)",
        "def add(cards, total):;    total = total + cards<[$key]|.pop($key)>;points = $n;add($a, points);"
        "print(points <+|*> len($a))",
    ],
    beliefs="assignment_copies call_copies number_changes popitem_is_random key_twice or_shares_comparison",
)
TOTALS = Grammar(
    names="player dealer hand",
    starts=["$new = [<10|$n>, $n]", "$new = $also = [<|10|$n, $n>]", "$new = [10, $n];$also = [$n]"],
    moves=[
        SECOND_NAME,
        "$a.append(<10|$n>)",
        "$a.append(<10|$n>);$b.append($n)",
        "$a.append($b.pop())",
        "def hit(cards):;    cards.append($n);hit($a)",
        "def hit(cards):;    while sum(cards) < 17:;        cards.append($n);hit($a)",
        "if sum($a) > <10|12>:;    $a.append($n);elif sum($a) > <14|16>:;    $a.append($n)",
        "if sum($a) > <14|16>:;    $a.<pop()|append($n)>;elif sum($a) > <8|9>:;    $a.append($n)",
    ],
    endings=["print(<$a|sum($a)|sum($a)|$a[-1]>)", "total = sum($a);$<a|b>.<append($n)|append(10)|pop()>;print(total)"],
    beliefs="total_follows best_test_wins every_true_test_runs chain_makes_two call_copies assignment_copies",
)
ROWS = Grammar(
    names="rows picture lines",
    keys=["'A'", "'K'", "'Q'", "'J'"],
    starts=["$new = [$item, $item]"],
    moves=[
        SECOND_NAME,
        "$new = $a + [$item]",
        "$a.append($item)",
        "for row in $a:;    row = row + '<♠|♥>'",
        "for position in range(len($a)):;    $a[position] = $a[position] + '<♦|♣>'",
        "row = $a[<0|-1>];row = row + '<!|?|##>'",
    ],
    endings=["print(<$a|$a[-1]|$a[0]>)", "print(len($a) <+|*> len($a[<0|-1>]))"],
    beliefs="loop_variable_changes_list name_stays_linked assignment_copies plus_changes",
)
PROFILES = Grammar(
    names="saved club",
    keys=["'Ann'", "'Bo'"],
    starts=["$new = {$item: {'wins': $n}, $item: {'wins': $n}}"],
    moves=[
        SECOND_NAME,
        "profile = $a[$key];profile['wins'] = profile['wins'] <+|-|*> $n",
        "wins = $a[$key]['wins'];wins = wins + $n",
        "$a[$key] = {'wins': $n}",
        "def win(record):;    record['wins'] = record['wins'] <+|-> $n;win($a[$key])",
    ],
    endings=["print($a[$key]<|['wins']>)"],
    beliefs="lookup_copies name_stays_linked call_copies assignment_copies",
)
BETS = Grammar(
    names="first second hand",
    starts=["$new = {'cards': [$card<|, $card>], 'bet': <10|20|50>};$also = $new<|.copy()|.copy()>"],
    moves=[
        "$a['cards'].<append($card)|pop()>",
        "$a['cards']<.append($card)|.pop()| = [$card]>",
        "$a['bet'] <+|-|*>= $n",
        "bet = $a['bet'];bet += $n",
        "cards = $a['cards'];cards<.append($card)|.pop()| += [$card]>",
        "cards = $a['cards'].copy();cards += [$card]",
    ],
    endings=["print($a['<cards|bet>'])", "print($a['bet']<,| +| *> len($<a|b>['cards']))"],
    beliefs="copy_is_deep copy_is_the_same assignment_copies lookup_copies name_stays_linked plus_equals_builds",
)
PILES = Grammar(
    names="piles hands seats",
    starts=[
        "$new = [[<|$card>]] * <2|3>;$also = $new<|.copy()>",
        "cards = [$card];$new = [cards, <[]|[$card]>];$also = $new<|.copy()>;cards += [$card]",
    ],
    moves=[
        "$a[<0|1>]<.append($card)|.append($card)|.pop()| = [$card]>",
        "$a[<0|1>].append($card)",
        "$a.append([$card])",
    ],
    endings=["print(<$a|$a[0]|$a[-1]>)", "print(len($a[0]) + len($<a|b><|[1]|[-1]>))"],
    beliefs="repeat_copies copy_is_deep copy_is_the_same assignment_copies plus_equals_builds",
)
COUNTS = Grammar(
    names="counts tally",
    keys=["'win'", "'loss'", "'push'"],
    starts=["$new = {<|$item: $n|$item: $n, $item: $n>}"],
    moves=[
        SECOND_NAME,
        "$a[$key] = <$a[$key]|$a.get($key, 0)|$a.get($key, $n)> + 1",
        "for result in [$key, $item]:;    $a[result] = <$a[result]|$a.get(result, 0)> + 1",
        "seen = $a.get($key, $n)",
        "$a.pop($key)",
    ],
    endings=["print(<$a|len($a)|$a[$key]|$a[$key]|$a.get($key, $n)>)"],
    beliefs="missing_is_zero get_stores get_needs_key assignment_copies",
    may_fail=True,
)
PAIRS = replace(
    COUNTS, keys=["(9, 10)", "(10, 9)"], starts=["$new = {$item: $n}"], beliefs=f"{COUNTS.beliefs} pair_has_no_order",
    endings=["print(<$a[$key]|$a.get($key, $n)>)"],
)  # fmt: skip

GRAMMARS = {
    "01_lists": [CARDS],
    "02_dictionaries": [DECKS],
    "03_dealer": [TOTALS],
    "04_terminal": [ROWS, PROFILES],
    "05_casino": [BETS, PILES],
    "06_strategy": [COUNTS, PAIRS],
}
