"""Money as stacks of casino chips, for the notebook and the shared table."""

from blackjack_helpers.game.money import Money, exact, plain

# Each chip's value, label, colour and ink.
CHIPS = {
    25_000: ("25K", "#0b6f7a", "#fff"),
    5_000: ("5K", "#f0b429", "#16181d"),
    500: ("500", "#6b3fa0", "#fff"),
    100: ("100", "#23262e", "#fff"),
    25: ("25", "#1f5fc4", "#fff"),
    5: ("5", "#c42430", "#fff"),
    1: ("1", "#f4f1e8", "#16181d"),
    0.5: ("½", "#f4a6c0", "#16181d"),
}
TALLEST_STACK = 9
SPACING, THICKNESS, HEIGHT = 30, 3, 46


def stacks_of(amount: Money | float) -> dict[float, int]:
    """How many of each chip pay the amount, highest first. Less than half a chip is left out."""
    stacks, halves = {}, int(exact(amount) * 2)
    for value in CHIPS:
        count, halves = divmod(max(halves, 0), int(value * 2))
        if count:
            stacks[value] = count
    return stacks


def chips_svg(amount: Money | float) -> str:
    """The amount as a row of stacks, 46 pixels high. A stack shows nine chips at most, so give the number too."""
    stacks = stacks_of(amount)
    drawing = "".join(_stack(value, count, SPACING * place) for place, (value, count) in enumerate(stacks.items()))
    width = SPACING * max(len(stacks), 1)
    label = f"{plain(exact(amount)):,} chip{'' if amount == 1 else 's'}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="bj-chips" role="img" aria-label="{label}" '
        f'viewBox="0 0 {width} {HEIGHT}" width="{width}" height="{HEIGHT}">{drawing}</svg>'
    )


def _stack(value: float, count: int, left: int) -> str:
    label, colour, ink = CHIPS[value]
    shown = min(count, TALLEST_STACK)
    chips = "".join(
        f'<g transform="translate(0 {-THICKNESS * level})">'
        f'<path d="M-14 0v3a14 8 0 0 0 28 0v-3a14 8 0 0 0-28 0" fill="{colour}" stroke="#0009" stroke-width=".7"/>'
        f'<path d="M-14 1.5a14 8 0 0 0 28 0" fill="none" stroke="{ink}" stroke-width="2.2" stroke-dasharray="3 5" '
        f'stroke-dashoffset="{level % 2 * 4 + 2}"/></g>'
        for level in range(shown)
    )
    top = (
        f'<g transform="translate(0 {-THICKNESS * (shown - 1)})">'
        f'<ellipse rx="14" ry="8" fill="{colour}" stroke="#fff9" stroke-width=".6"/>'
        f'<ellipse rx="12.4" ry="6.8" fill="none" stroke="{ink}" stroke-width="1.6" stroke-dasharray="3 4.7"/>'
        f'<text y="3" fill="{ink}" font-family="Arial,sans-serif" font-size="8.5" font-weight="bold" '
        f'text-anchor="middle">{label}</text></g>'
    )
    return f'<g transform="translate({left + SPACING // 2} {HEIGHT - 12})">{chips}{top}</g>'
