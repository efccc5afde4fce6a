"""A strategy as the familiar chart, as text and as HTML."""

from collections.abc import Callable, Mapping
from itertools import islice

from blackjack_helpers.game.odds import house_edge, square_costs
from blackjack_helpers.game.rules import Rules
from blackjack_helpers.game.scoring import ACE
from blackjack_helpers.game.strategy import ROWS, UP_CARDS, Square, Strategy, completed
from blackjack_helpers.pictures.panel import panel, prose, style

MARKED = 5
LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P"}
TITLES = {"hard": "Hard totals", "soft": "Soft totals", "pair": "Pairs"}
READING = "Rows are your hand, and columns the dealer's up card. A small letter is a square that your strategy lacks."


def chart_views(strategy: Strategy, rules: Rules) -> tuple[str, str]:
    """The strategy chart. The costliest squares are numbered, and their best moves left for the student to find."""
    costliest = dict(islice(square_costs(strategy, rules).items(), MARKED))
    moves = completed(strategy)
    ranks = {square: rank for rank, square in enumerate(costliest, start=1)}
    letters = {square: LETTERS[move] if square in strategy else LETTERS[move].lower() for square, move in moves.items()}
    edge = f"Exact house edge: {house_edge(rules, strategy):.2%}. Against perfect play: {house_edge(rules):.2%}."
    intro = "The numbered squares cost the most. Try another move there." if costliest else "No square can be bettered."
    costs = [f"`{square}`: '{moves[square]}' adds {_share(cost)} to the edge" for square, cost in costliest.items()]

    def cell(square: Square) -> str:
        classes = f"bj-{moves[square]}" if square in strategy else f"bj-{moves[square]} bj-unset"
        if square in ranks:
            return f'<td class="{classes} bj-costly">{letters[square]}<sup>{ranks[square]}</sup></td>'
        return f'<td class="{classes}">{letters[square]}</td>'

    text = [edge, *(_text_table(kind, letters, ranks) for kind in ROWS)]
    text += [", ".join(f"{letter} {move}" for move, letter in LETTERS.items()) + f". {READING}", intro]
    text += [f"{rank}. {words}" for rank, words in enumerate(costs, start=1)]
    key = " ".join(f'<b class="bj-{move}">{letter}</b> {move}' for move, letter in LETTERS.items())
    listed = "".join(f"<li>{prose(words)}</li>" for words in costs)
    html = (
        f'<p><strong>{edge}</strong></p><div class="bj-tables">{"".join(_table(kind, cell) for kind in ROWS)}</div>'
        f"<p>{key}</p><p>{READING}</p><p>{intro}</p>{listed and f'<ol>{listed}</ol>'}"
    )
    return "\n".join(text), style("chart") + panel(html, "bj-chart")


def _table(kind: str, cell: Callable[[Square], str]) -> str:
    head = "".join(f'<th scope="col">{_card(up)}</th>' for up in UP_CARDS)
    body = "".join(
        f'<tr><th scope="row">{label}</th>{"".join(cell((kind, number, up)) for up in UP_CARDS)}</tr>'
        for number, label in _rows(kind).items()
    )
    return (
        f"<table><caption>{TITLES[kind]}</caption><thead><tr><td></td>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def _text_table(kind: str, letters: Mapping[Square, str], ranks: Mapping[Square, int]) -> str:
    rows = [[kind, *map(_card, UP_CARDS)]]
    for number, label in _rows(kind).items():
        squares = [(kind, number, up) for up in UP_CARDS]
        rows.append([label, *(f"{letters[square]}{ranks.get(square, '')}" for square in squares)])
    return "\n".join(f"{label:>5}  {''.join(f'{cell:3}' for cell in cells)}".rstrip() for label, *cells in rows)


def _rows(kind: str) -> dict[int, str]:
    return {n: f"{_card(n)},{_card(n)}" if kind == "pair" else str(n) for n in ROWS[kind] if n < 21}


def _card(points: int) -> str:
    return "A" if points == ACE else str(points)


def _share(cost: float) -> str:
    return f"{cost:.3%}" if cost >= 0.00001 else "under 0.001%"
