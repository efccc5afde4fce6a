"""Chooses what to practise next, and keeps count of what is firm."""

from random import Random

from blackjack_helpers.checks.questions.generated import Puzzle, beliefs_of, puzzle_on, shape_of

RIGHT_IN_A_ROW = 2
SHAPES_REMEMBERED = 30


class Drill:
    def __init__(self, lesson: str, chance: Random) -> None:
        self.lesson, self.chance = lesson, chance
        beliefs = beliefs_of(lesson)
        self.in_a_row = dict.fromkeys(chance.sample(beliefs, len(beliefs)), 0)
        """How often running each belief was on offer, and the answer was right. The longest unasked comes first."""
        self.held: set[str] = set()
        """The beliefs that a wrong answer has shown, and that are not firm since."""
        self.asked: set[str] = set()
        self.shapes: list[str] = []
        self.last_chosen = ""

    @property
    def firm(self) -> list[str]:
        return [belief for belief, count in self.in_a_row.items() if count >= RIGHT_IN_A_ROW]

    @property
    def is_all_firm(self) -> bool:
        return len(self.firm) == len(self.in_a_row)

    def next_puzzle(self) -> Puzzle:
        """A belief that was held comes back first, but not straight after its refutation."""
        belief = min(self.in_a_row, key=lambda it: (it == self.last_chosen, it in self.firm, it not in self.held))
        puzzle = puzzle_on(belief, self.lesson, self.chance, self.shapes[-SHAPES_REMEMBERED:])
        self.shapes.append(shape_of(puzzle.program))
        return puzzle

    def note(self, puzzle: Puzzle, choice: str) -> None:
        """A right answer speaks against every belief on offer. A wrong one ends the run of each that is not firm."""
        self.last_chosen = chosen = puzzle.choices[choice]
        for belief in filter(None, puzzle.choices.values()):
            count = self.in_a_row.pop(belief)
            is_kept = belief != chosen and count >= RIGHT_IN_A_ROW
            self.in_a_row[belief] = count + 1 if not chosen else count if is_kept else 0
            self.asked.add(belief)
        self.held = (self.held | {chosen}) - {"", *self.firm}
