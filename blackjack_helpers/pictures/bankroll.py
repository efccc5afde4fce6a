"""Chips over time, as an SVG plot and in words."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from html import escape
from itertools import count

from blackjack_helpers.pictures.panel import panel

# Each colour stands out on a white page and on a black one, and each line has its own dashes.
LINES = [("#2b83d6", "none"), ("#d9690d", "7 3"), ("#2e9e4f", "2 3"), ("#b060c8", "10 3 2 3")]
STRETCHES = 400
DECIMALS = 6
NARROWEST = 38  # How many digits fit across the plot in a window of 420 px.


def bankroll_views(histories: Mapping[str, Sequence[float]]) -> tuple[str, str]:
    """The plot, as text and HTML. Each history holds the chips at the start and after each round."""
    stories = [_story(name, chips) for name, chips in histories.items()]
    plot = _plot(list(histories.values()), "A plot of chips against rounds played. " + " ".join(stories))
    words = "".join(f"<p>{escape(story)}</p>" for story in stories)
    return "\n".join(stories), panel(_legend(list(histories)) + plot + words)


def _story(name: str, chips: Sequence[float]) -> str:
    figures = chips[0], chips[-1], max(chips), min(chips)
    first, last, high, low = (f"{figure:,.2f}".removesuffix(".00") for figure in figures)
    rounds = "1 round" if len(chips) == 2 else f"{len(chips) - 1:,} rounds"
    return f"{name}: from {first} chips to {last} in {rounds}. Highest {high}, lowest {low}."


def outline(chips: Sequence[float]) -> list[int]:
    """The rounds worth drawing: both ends, and the peak and trough of each stretch."""
    rounds, length = range(len(chips)), len(chips) // STRETCHES + 1
    stretches = (rounds[start : start + length] for start in rounds[::length])
    turns = {pick(stretch, key=chips.__getitem__) for stretch in stretches for pick in (min, max)}
    return sorted({0, rounds[-1], *turns})


def _legend(names: Sequence[str]) -> str:
    """The legend, in HTML, so that the browser wraps the names, whatever their length and script."""
    entries = "".join(
        '<span style="display:flex;align-items:center;gap:6px">'
        '<svg aria-hidden="true" style="flex:none;width:28px;height:4px">'
        f'<line x2="28" y1="2" y2="2" {_stroke(*line)}/></svg><bdi>{escape(name)}</bdi></span>'
        for name, line in zip(names, LINES, strict=False)
    )
    return f'<div style="display:flex;flex-wrap:wrap;justify-content:center;gap:0 18px">{entries}</div>'


def _stroke(colour: str, dashes: str) -> str:
    return f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'


def _plot(histories: Sequence[Sequence[float]], label: str) -> str:
    """Draws the lines. Places are percentages, so a narrow window does not shrink the labels."""
    # Floats are too coarse to place ticks in a small range of huge numbers.
    lines = [{n: Fraction(str(float(chips[n]))) for n in outline(chips)} for chips in histories]
    levels = _chip_ticks([chips for line in lines for chips in line.values()])
    low, high = min(levels), max(levels)
    margin = max(map(_width, levels.values())) + 2
    last = max(map(len, histories)) - 1
    overhang = _width(f"{last:,}") / 2 + 1
    fitting = int((NARROWEST - margin - overhang) / (2 * overhang))
    step = int(_step(Fraction(last, max(1, min(fitting, 5))), finest=0))
    end = max(last, step)

    def x(rounds: int) -> str:
        return f"{100 * rounds / end:.3f}"

    def y(chips: Fraction) -> str:
        return f"{float(100 * (high - chips) / (high - low)):.3f}"

    def parts() -> Iterator[str]:
        yield '<g stroke="currentColor"><line y2="100%"/><line x2="100%" y1="100%" y2="100%"/></g>'
        yield '<text y="-16" text-anchor="middle">chips</text>'
        yield '<text x="50%" y="100%" dy="38" text-anchor="middle">rounds played</text>'
        for chips, text in levels.items():
            yield f'<svg class="bj-chips-tick" y="{y(chips)}%" overflow="visible"><line x2="-4" stroke="currentColor"/>'
            yield f'<text x="-7" y="4" text-anchor="end">{text}</text></svg>'
        for n in range(0, end + 1, step):
            yield f'<svg class="bj-rounds-tick" x="{x(n)}%" y="100%" overflow="visible">'
            yield f'<line y2="4" stroke="currentColor"/><text y="18" text-anchor="middle">{n:,}</text></svg>'
        for start in dict.fromkeys(y(line[0]) for line in lines):
            yield f'<line class="bj-start" x2="100%" y1="{start}%" y2="{start}%" stroke="currentColor" opacity="0.25"/>'
        for line, (colour, dashes) in zip(lines, LINES, strict=False):
            points = " ".join(f"{x(n)},{y(chips)}" for n, chips in line.items())
            yield '<svg viewBox="0 0 100 100" preserveAspectRatio="none" overflow="visible">'
            yield f'<polyline points="{points}" {_stroke(colour, dashes)} stroke-linejoin="round" '
            yield 'vector-effect="non-scaling-stroke"/></svg>'
            # Without a dot at its end, a line of one point would not show.
            yield f'<circle cx="{x(max(line))}%" cy="{y(line[max(line)])}%" r="3" fill="{colour}"/>'

    style = (
        "display:block;box-sizing:border-box;width:100%;height:300px;overflow:visible;font-size:12px;"
        f"padding:30px {overhang}ch 46px {margin}ch"
    )
    return f'<svg role="img" aria-label="{escape(label)}" fill="currentColor" style="{style}">{"".join(parts())}</svg>'


def _width(number: str) -> float:
    """A label's width, in digits. A comma is about half of one."""
    return len(number) - number.count(",") / 2


def _step(least: Fraction, finest: int) -> Fraction:
    """The first of 1, 2, 5, 10, 20 and so on that reaches `least`, starting from 10 to the power `finest`."""
    steps = (digit * Fraction(10) ** power for power in count(finest) for digit in (1, 2, 5))
    return next(step for step in steps if step >= least)


def _chip_ticks(amounts: Sequence[Fraction]) -> dict[Fraction, str]:
    """Round numbers that enclose the amounts, each with its label."""
    low, high = min(amounts), max(amounts)
    if high - low < Fraction(1, 10**DECIMALS):
        low, high = low - 1, high + 1
    whole = all(amount.denominator == 1 for amount in amounts)
    step = _step((high - low) / 7, finest=0 if whole else -DECIMALS)
    decimals = next(places for places in count() if step * 10**places >= 1)
    ticks = (n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1))
    return {tick: _label(tick, decimals) for tick in ticks}


def _label(tick: Fraction, decimals: int) -> str:
    whole, part = divmod(int(abs(tick) * 10**decimals), 10**decimals)
    return ("-" if tick < 0 else "") + f"{whole:,}" + (f".{part:0{decimals}}" if decimals else "")
