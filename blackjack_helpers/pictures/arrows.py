"""Draws a `Memory` as SVG: names on the left, and each object in a band of its own, so that no arrow is hidden."""

from html import escape

from blackjack_helpers.pictures.memory import Box, Memory

CHARACTER, ROW, CAPTION, GUTTER, GAP = 8, 26, 17, 56, 10

Point = tuple[float, float]


def memory_svg(memory: Memory) -> str:
    shapes, starts, names_right, names_bottom = _names(memory)
    left, top = _lefts(memory.boxes, names_right + GUTTER), 0.0
    ends: list[Point] = []
    for number, box in enumerate(memory.boxes):
        shapes.append(_text(left[number], top + 12, box.title, small=True))
        top += CAPTION
        ends.append((left[number], top + ROW / 2))
        if _is_upright(box):
            shapes += _upright(box, left[number], top)
            right = left[number] + _width(box)
            starts += [
                ((right - 14, top + (row + 0.5) * ROW), content)
                for row, (_, content) in enumerate(box.slots)
                if isinstance(content, int)
            ]
            top += len(box.slots) * ROW + GAP
        else:
            shapes += _flat(box, left[number], top)
            top += ROW + GAP + (CAPTION if box.size else 0)
    shapes += [_arrow(start, ends[number]) for start, number in starts]
    width = max((left[number] + max(_width(box), 130) for number, box in enumerate(memory.boxes)), default=names_right)
    size = f'viewBox="-2 0 {width + 40:g} {max(top, names_bottom):g}" width="{width + 40:g}"'
    label = escape(memory.text() or "No names yet")
    return f'<svg class="bj-memory" role="img" aria-label="{label}" {size}>{"".join(shapes)}</svg>'


def _names(memory: Memory) -> tuple[list[str], list[tuple[Point, int]], float, float]:
    labels = [label for title, names in memory.scopes for label in (title, *names)]
    right = max(map(_cell_width, labels), default=0) + 12
    shapes, starts, top = [], [], 0.0
    for title, names in memory.scopes:
        shapes.append(_text(0, top + 12, title, small=True))
        top += CAPTION
        for name, number in names.items():
            shapes += [_rectangle(0, top, right, "var(--bj-shade)", rounding=13), _text(10, top + 17, name)]
            starts.append(((right, top + ROW / 2), number))
            top += ROW + GAP
        top += GAP
    return shapes, starts, right, top


def _lefts(boxes: list[Box], first: float) -> list[float]:
    """Each box's left edge: right of those that point to it, unless they point in a circle."""
    finished: list[int] = []
    seen: set[int] = set()

    def visit(number: int) -> None:
        if number not in seen:
            seen.add(number)
            for child in boxes[number].children:
                visit(child)
            finished.append(number)

    for number in range(len(boxes)):
        visit(number)
    left = [first] * len(boxes)
    for parent in reversed(finished):
        for child in boxes[parent].children:
            if finished.index(child) < finished.index(parent):
                left[child] = max(left[child], left[parent] + _width(boxes[parent]) + GUTTER)
    return left


def _is_upright(box: Box) -> bool:
    keyed = bool(box.size) and box.kind not in ("list", "tuple")
    return keyed or bool(box.children) or sum(_cell_width(content) for _, content in box.slots) > 640


def _cell_width(content: str | int) -> float:
    return 28 if isinstance(content, int) else len(content) * CHARACTER + 14


def _columns(box: Box) -> list[float]:
    return [max(map(_cell_width, column)) for column in zip(*box.slots, strict=True)]


def _width(box: Box) -> float:
    return sum(_columns(box)) if _is_upright(box) else sum(_cell_width(content) for _, content in box.slots)


def _upright(box: Box, left: float, top: float) -> list[str]:
    keys, values = _columns(box)
    shapes = []
    for row, (key, content) in enumerate(box.slots):
        y = top + row * ROW
        shapes += [_rectangle(left, y, keys, "var(--bj-shade)"), _rectangle(left + keys, y, values)]
        shapes += [_text(left + 7, y + 17, key), _text(left + keys + 7, y + 17, content)]
    return shapes


def _flat(box: Box, left: float, top: float) -> list[str]:
    shapes = []
    for position, content in box.slots or [("", "empty")]:
        shapes += [_rectangle(left, top, _cell_width(content)), _text(left + 7, top + 17, content)]
        shapes.append(_text(left + 7, top + ROW + 13, position, small=True))
        left += _cell_width(content)
    return shapes


def _rectangle(x: float, y: float, width: float, fill: str = "none", rounding: int = 0) -> str:
    place = f'x="{x:g}" y="{y:g}" width="{width:g}" height="{ROW}" rx="{rounding}"'
    return f'<rect {place} style="fill:{fill}" stroke="currentColor"/>'


def _text(x: float, y: float, words: str | int, small: bool = False) -> str:
    if not words or isinstance(words, int):
        return ""
    return f'<text x="{x:g}" y="{y:g}" font-size="{11 if small else 13}" fill="currentColor">{escape(words)}</text>'


def _arrow(start: Point, end: Point) -> str:
    (x, y), (tip, level) = start, end
    bend = x + GUTTER - 10
    if bend < tip:
        path = f"M{x:g} {y:g}C{x + 30:g} {y:g} {x + 18:g} {level:g} {bend:g} {level:g}H{tip - 4:g}"
    else:
        path = f"M{x:g} {y:g}C{x + 70:g} {y + 40:g} {tip - 70:g} {level + 70:g} {tip - 8:g} {level:g}"
    return (
        f'<g class="bj-arrow" style="color:var(--bj-accent)" fill="currentColor"><circle cx="{x:g}" cy="{y:g}" r="3"/>'
        f'<path d="{path}" fill="none" stroke="currentColor" stroke-width="1.8"/>'
        f'<path d="M{tip:g} {level:g}l-9-4.5v9z"/></g>'
    )
