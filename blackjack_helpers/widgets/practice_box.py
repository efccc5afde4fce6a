"""The question, the choices and the reply that `practice` shows."""

from functools import partial

import ipywidgets

from blackjack_helpers.checks.questions.beliefs import BELIEFS
from blackjack_helpers.checks.questions.drill import Drill
from blackjack_helpers.checks.questions.generated import CHOICES
from blackjack_helpers.pictures.memory import Memory
from blackjack_helpers.pictures.questions import puzzle_html, reply_html, standing_html
from blackjack_helpers.runner import run
from blackjack_helpers.runner.state import Namespace, Snapshot
from blackjack_helpers.widgets.buttons import button, dim, row


class PracticeBox(ipywidgets.VBox):
    def __init__(self, drill: Drill) -> None:
        self.drill, self.answered, self.right = drill, 0, 0
        self.question, self.reply = ipywidgets.HTML(), ipywidgets.HTML()
        self.choices = [button("", partial(self.choose, place)) for place in range(CHOICES)]
        for choice in self.choices:
            choice.add_class("bj-choice")
        self.next, self.finish = button("Next", self.ask), button("Finish", self.sum_up)
        super().__init__([self.question, *self.choices, row(self.next, self.finish), self.reply])
        self.is_open = False
        self.ask()

    def ask(self) -> None:
        if not self.is_open:
            self.puzzle = self.drill.next_puzzle()
            self.question.value = puzzle_html(self.answered + 1, self.puzzle.program)
            for choice, text in zip(self.choices, self.puzzle.choices, strict=True):
                choice.description = text
            self._set_open(True)
        self.reply.value = ""

    def choose(self, place: int) -> None:
        if not self.is_open:
            return
        choice, belief = list(self.puzzle.choices.items())[place]
        was_all_firm = self.drill.is_all_firm
        self.drill.note(self.puzzle, choice)
        self.answered, self.right = self.answered + 1, self.right + (not belief)
        self._set_open(False)
        self.reply.value = self._refutation(choice, belief) if belief else reply_html(True, [f"Yes, {_said(choice)}."])
        if self.drill.is_all_firm and not was_all_firm:
            self.reply.value += self._standing()

    def sum_up(self) -> None:
        self.reply.value = self._standing()

    def _set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        dim(self.next, is_open)
        for choice in self.choices:
            dim(choice, not is_open)

    def _refutation(self, choice: str, name: str) -> str:
        belief, program = BELIEFS[name], self.puzzle.program
        line, memory = memory_after(program, belief.lines_at_fault(program))
        words = [
            f"No, {_said(self.puzzle.answer)}.",
            f"Your choice, {_quoted(choice)}, would be right if {belief.claim}. {belief.refutation}",
            f"Here are the arrows at line {line}. This idea will come back in another form.",
        ]
        return reply_html(False, words, memory)

    def _standing(self) -> str:
        drill = self.drill
        groups = {
            "Firm: right twice running": drill.firm,
            "Not firm yet": [name for name in drill.in_a_row if name in drill.asked and name not in drill.firm],
            "Not asked yet": [name for name in drill.in_a_row if name not in drill.asked],
        }
        ending = "Everything is firm. Next gives you more." if drill.is_all_firm else "You can go on at any time."
        topics = {heading: [BELIEFS[name].topic for name in names] for heading, names in groups.items()}
        return standing_html(f"You got {self.right} of {self.answered} right. {ending}", topics)


def _said(output: str) -> str:
    return f"it {'stops with a' if output == 'KeyError' else 'prints'} {_quoted(output)}"


def _quoted(output: str) -> str:
    return " and then ".join(f"`{line}`" for line in output.split("\n"))


def memory_after(program: str, lines: range) -> tuple[int, Memory]:
    """The last of these lines that ran, and the names just after it first did."""
    with Snapshot({}):
        steps = run(exec, (program, {}), recorded=True).record.steps
    step = max(steps, key=lambda it: (it.number in lines, it.number if it.number in lines else 0))
    _, outside, *calls = step.after.scopes
    scopes = [("", outside.variables), *((f"inside {name}", variables) for name, variables in calls)]
    return step.number, Memory([(title, _data_in(variables)) for title, variables in scopes])


def _data_in(variables: Namespace) -> Namespace:
    kinds = list, dict, str, int, type(None)
    return {name: value for name, value in variables.items() if name[0] != "_" and isinstance(value, kinds)}
