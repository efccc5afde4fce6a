"""The plot is read back as a person reads it: by the numbers on its axes."""

import random
import subprocess
import sys
from fractions import Fraction
from itertools import accumulate, combinations, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from blackjack_helpers.pictures.bankroll import bankroll_views, outline
from tests.browser import ROOT, accessibility_faults, screenshot

HUGE = 10**15 - 1
NAMES = ["a_very_long_name_" * 6, "李小龍のチップ", "لاعب 2", '</svg><b>"$x^$ &amp;']
AMOUNTS = st.integers(-HUGE, HUGE) | st.floats(-HUGE, HUGE) | st.integers(-50, 50) | st.floats(-2, 2)
CLOSE = st.builds(lambda base, gaps: [base + gap for gap in gaps], AMOUNTS, st.lists(st.floats(-1, 1), min_size=1))
# Each is the arguments of a call to plot_bankroll.
SCENES = {
    "one-point": "[5]",
    "flat": "[1000] * 50",
    "fractions": "[0.5, -0.25, 0.1], [0, 0.3]",
    "huge": f"[-{HUGE}, {HUGE}, 0]",
    "tiny-range": f"[-{HUGE} + n / 4_000_000 for n in range(1_000_001)]",
    "million": "[1000 - n // 20 + n % 99_999 // 9 for n in range(1_000_001)], [1000, 990]",
    "names": f"**{{name: [n * row for n in range(10_001)] for row, name in enumerate({NAMES})}}",
}


def drawn(histories):
    html = bankroll_views(histories)[1]
    legend, plot, *sentences = ElementTree.fromstring(html.partition("</style>")[2])
    return legend, plot, sentences


def percent(text):
    return Fraction(text.removesuffix("%"))


def ticks(plot, name, direction):
    found = plot.findall(f"svg[@class='bj-{name}-tick']")
    return [(Fraction(tick.findtext("text").replace(",", "")), percent(tick.get(direction))) for tick in found]


def scale(marks):
    """Where a value should stand, by the outer ticks. The ticks are round, and evenly spaced."""
    (first, start), (last, end) = marks[0], marks[-1]
    [step] = {after - before for (before, _), (after, _) in pairwise(marks)}
    assert step > 0 and str(step * 10**6).rstrip("0") in ("1", "2", "5") and first % step == 0 and len(marks) <= 9

    def place(value):
        return pytest.approx(float(start + (Fraction(str(value)) - first) / (last - first) * (end - start)), abs=0.005)

    assert all(at == place(value) and 0 <= at <= 100 for value, at in marks)
    return place


def assert_true_to(histories):
    _, plot, _ = drawn({str(number): chips for number, chips in enumerate(histories)})
    across, up = ticks(plot, "rounds", "x"), ticks(plot, "chips", "y")
    x, y = scale(across), scale(up)
    assert across[0] == (0, 0) and all(value.denominator == 1 for value, _ in across)
    assert (up[0][1], up[-1][1]) == (100, 0)
    for chips, line, dot in zip(histories, plot.iter("polyline"), plot.iter("circle"), strict=True):
        points = [tuple(map(float, point.split(","))) for point in line.get("points").split()]
        assert points == [(x(n), y(chips[n])) for n in (outline(chips) if len(chips) > 400 else range(len(chips)))]
        assert all(0 <= at <= 100 for point in points for at in point)
        assert (float(percent(dot.get("cx"))), float(percent(dot.get("cy")))) == points[-1]
    starts = {(percent(line.get("y1")), percent(line.get("y2"))) for line in plot.findall("line[@class='bj-start']")}
    firsts = {percent(line.get("points").split()[0].split(",")[1]) for line in plot.iter("polyline")}
    assert starts == {(first, first) for first in firsts}
    return plot


@given(st.lists(st.lists(AMOUNTS, min_size=1, max_size=60) | CLOSE, min_size=1, max_size=4))
@example([[5]])
@example([[0, 0, 0]])
@example([[-0.5, 0.25], [-0.1]])
@example([[0.3, 0.1 + 0.2]])
@example([[0, 5e-324]])
@example([[-HUGE, HUGE]])
@example([[HUGE, HUGE - 0.125]])
def test_points_and_ticks_stand_where_the_data_says(histories):
    assert_true_to(histories)


def test_a_million_rounds_make_a_small_plot():
    chips = list(accumulate(random.Random(1).choices([-10, 10, 15], [52, 44, 4], k=10**6), initial=1000))
    assert len(ElementTree.tostring(assert_true_to([chips, [1000, 990]]))) < 20_000


@pytest.mark.parametrize(
    ("chips", "labels"),
    [
        ([1000, 1375, -6250], "-8,000 -6,000 -4,000 -2,000 0 2,000"),
        ([1, 2], "1 2"),
        ([7, 7], "6 7 8"),
        ([-0.1, 0.1], "-0.10 -0.05 0.00 0.05 0.10"),
        ([HUGE - 1, HUGE], "999,999,999,999,998 999,999,999,999,999"),
    ],
)
def test_the_axis_fits_the_chips(chips, labels):
    _, plot, _ = drawn({"mine": chips})
    assert [text.text for text in plot.findall("svg[@class='bj-chips-tick']/text")] == labels.split()


def test_names_stay_text_beside_their_own_colour_and_dashes():
    legend, plot, sentences = drawn(dict.fromkeys(NAMES, (1, 2)))
    assert list(legend.itertext()) == NAMES
    for look in ("stroke", "stroke-dasharray"):
        looks = [line.get(look) for line in plot.iter("polyline")]
        assert looks == [line.get(look) for line in legend.iter("line")] and len(set(looks)) == 4
    assert [sentence.text.partition(": from")[0] for sentence in sentences] == NAMES
    assert plot.get("aria-label").endswith(" ".join(sentence.text for sentence in sentences))
    assert [text.text for text in plot.findall("text")] == ["chips", "rounds played"]


def test_the_plot_needs_only_the_standard_library():
    code = "from blackjack_helpers.pictures.bankroll import bankroll_views; bankroll_views({'mine': [1, 2]})"
    subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT, check=True)


def boxes(locator):
    return locator.evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")


def overlap(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]


@pytest.mark.weekly
def test_plots_are_legible_in_jupyterlab(lab):
    calls = (f"plot_bankroll({arguments})" for arguments in SCENES.values())
    lab.open_cells("plots", "from blackjack_helpers import plot_bankroll", *calls)
    lab.command("application:toggle-left-area")
    for theme, width in (("Light", 1280), ("Dark", 420)):
        lab.theme(theme)
        lab.page.set_viewport_size({"width": width, "height": 1000})
        for number, scene in enumerate(SCENES, start=1):
            panel = lab.cell(str(number)).locator(".bj-panel")
            screenshot(panel, f"bankroll-{scene}-{width}")
            [frame], words = boxes(panel), boxes(panel.locator("text, bdi, p"))
            assert frame["right"] <= width
            assert all(frame["left"] < box["left"] < box["right"] < frame["right"] for box in words), scene
            assert min(box["height"] for box in words) >= 12, scene
            assert not any(overlap(a, b) for a, b in combinations(words, 2)), scene
            # The lines are stretched and the dots are not, so they agree only if both are scaled rightly.
            ends = panel.locator("polyline").evaluate_all(
                """lines => lines.map(line => [...line.points].at(-1).matrixTransform(line.getScreenCTM()))
                    .map(end => [end.x, end.y])"""
            )
            for end, dot in zip(ends, boxes(panel.locator("circle")), strict=True):
                assert end == pytest.approx([dot["left"] + 3, dot["top"] + 3], abs=1), scene
        inks = panel.locator("text, p").evaluate_all(
            "all => all.map(one => getComputedStyle(one)[one.matches('p') ? 'color' : 'fill'])"
        )
        assert len({ink.replace("currentcolor", inks[-1]) for ink in inks}) == 1
        assert accessibility_faults(lab.page, ".bj-panel") == []
