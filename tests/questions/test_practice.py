"""Generated programs, and the drill that asks them."""

import re
from collections import Counter
from contextlib import redirect_stdout, suppress
from difflib import SequenceMatcher
from functools import cache
from io import StringIO
from random import Random

import pytest

from blackjack_helpers.checks.questions.beliefs import BELIEFS, output_of
from blackjack_helpers.checks.questions.drill import Drill
from blackjack_helpers.checks.questions.generated import beliefs_of, puzzle_on, shape_of
from blackjack_helpers.widgets.practice_box import PracticeBox, memory_after
from tests.course import LESSONS, ROOT
from tests.lessons.test_text import TAUGHT

pytestmark = pytest.mark.slow

EACH = 5
MISCONCEPTIONS = {
    "shuffle_result": "list_is_returned",
    "two_names": "assignment_copies",
    "new_list_inside": "parameter_moves_caller",
    "number_inside": "number_changes",
    "popitem_order": "popitem_is_random",
    "stale_total": "total_follows",
    "first_true_test": "best_test_wins",
    "chained_hands": "chain_makes_two",
    "rows_in_a_loop": "loop_variable_changes_list",
    "shallow_copy": "copy_is_deep",
    "repeated_list": "repeat_copies",
    "first_count": "missing_is_zero",
}


@cache
def puzzles_of(lesson):
    chance = Random(1)
    return [(belief, puzzle_on(belief, lesson, chance)) for belief in beliefs_of(lesson) for _ in range(EACH)]


def printed_by(program):
    with redirect_stdout(StringIO()) as screen, suppress(KeyError):
        exec(program, {})
        return screen.getvalue().strip()
    return "KeyError"


@pytest.mark.parametrize("lesson", LESSONS)
def test_one_choice_is_true_and_each_other_has_its_own_belief(lesson):
    for belief, puzzle in puzzles_of(lesson):
        assert puzzle.answer == printed_by(puzzle.program)
        assert belief in puzzle.choices.values() and len(set(puzzle.choices.values())) == 3
        for choice, name in puzzle.choices.items():
            assert not name or output_of(BELIEFS[name].applied_to(puzzle.program)) == choice


@pytest.mark.parametrize("lesson", LESSONS)
def test_programs_are_short_varied_and_use_only_what_was_taught(lesson):
    programs = [puzzle.program for _, puzzle in puzzles_of(lesson)]
    later = [pattern for pattern, where in TAUGHT.items() if where[:2] > lesson[:2]]
    assert [pattern for pattern in later if re.search(pattern, "\n".join(programs))] == []
    assert max(len(program.splitlines()) for program in programs) <= 12
    assert len(set(map(shape_of, programs))) > 0.6 * len(programs)


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_refutation_can_draw_its_arrows(lesson):
    for _, puzzle in puzzles_of(lesson):
        for name in filter(None, puzzle.choices.values()):
            line, memory = memory_after(puzzle.program, BELIEFS[name].lines_at_fault(puzzle.program))
            assert puzzle.program.split("\n")[line - 1].strip() and memory.text()


def test_the_right_choice_cannot_be_told_by_its_place_its_length_or_its_likeness():
    puzzles = [puzzle for lesson in LESSONS for _, puzzle in puzzles_of(lesson)]
    looks = [
        lambda choice, puzzle: 0,
        lambda choice, puzzle: len(choice),
        lambda choice, puzzle: sum(SequenceMatcher(None, choice, other).ratio() for other in puzzle.choices),
    ]
    for look in looks:
        places = Counter(sorted(it.choices, key=lambda choice: look(choice, it)).index(it.answer) for it in puzzles)  # noqa: B023
        assert max(places.values()) < 0.47 * len(puzzles)


def test_the_misconceptions_of_the_teaching_page_are_covered_in_their_lessons():
    page = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    for lesson, item in zip(LESSONS, re.split(r"- Lesson \d: ", page)[1:], strict=True):
        named = re.findall(r'predict\("(\w+)"\)', item)
        assert named and {MISCONCEPTIONS[name] for name in named} <= set(beliefs_of(lesson))
    assert {"print_is_return", "first_character_is_rank", "or_shares_comparison"} <= BELIEFS.keys()
    assert {name for lesson in LESSONS for name in beliefs_of(lesson)} == BELIEFS.keys()


def choose(box, belief=""):
    box.choose(list(box.puzzle.choices.values()).index(belief))


def test_a_belief_that_was_held_comes_back_in_other_forms_until_it_is_firm():
    box = PracticeBox(drill := Drill("03_dealer", Random(2)))
    held, shapes = next(filter(None, box.puzzle.choices.values())), [shape_of(box.puzzle.program)]
    choose(box, held)
    assert "would be right if" in box.reply.value and "<svg" in box.reply.value
    for _ in range(3):
        assert held not in drill.firm
        box.ask()
        choose(box)
        shapes += [shape_of(box.puzzle.program)] * (held in box.puzzle.choices.values())
        if held in drill.firm:
            break
    assert held in drill.firm and len(set(shapes)) == 3


def test_it_ends_by_saying_what_is_firm_and_a_second_click_changes_nothing():
    box = PracticeBox(drill := Drill("02_dictionaries", Random(3)))
    wrong = next(filter(None, box.puzzle.choices.values()))
    choose(box, wrong)
    choose(box)
    box.sum_up()
    assert "You got 0 of 1 right" in box.reply.value and "Not firm yet" in box.reply.value
    assert "Firm:" not in box.reply.value
    for _ in range(20):
        if not drill.is_all_firm:
            box.ask()
            choose(box)
    assert "Everything is firm" in box.reply.value and "Not firm" not in box.reply.value
