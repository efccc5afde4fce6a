"""The question, the box to type in and the reply that `quiz` shows."""

import warnings
from collections.abc import Sequence
from random import Random

import ipywidgets

from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.checks.questions.choosing import Asked, next_question
from blackjack_helpers.checks.questions.inputs import Input
from blackjack_helpers.checks.questions.listing import listing_of
from blackjack_helpers.checks.questions.typed import SUIT_LETTERS
from blackjack_helpers.display import Misuse
from blackjack_helpers.pictures.questions import question_html, reply_html
from blackjack_helpers.runner.scratch import scratch_folder
from blackjack_helpers.runner.state import namespace_of
from blackjack_helpers.widgets.buttons import button, dim, row
from blackjack_helpers.widgets.clicks import handle
from blackjack_helpers.widgets.step import moments_of
from blackjack_helpers.widgets.stepper import Stepper

MOST_TYPED = 200


class QuizBox(ipywidgets.VBox):
    def __init__(self, function: Function, inputs: Sequence[Input]) -> None:
        self.function, self.inputs, self.chance = function, inputs, Random()
        self.asked: list[Asked] = []
        self.right = 0
        self.question, self.reply, self.walk = ipywidgets.HTML(), ipywidgets.HTML(), ipywidgets.VBox()
        self.typed = ipywidgets.Text(description="Your answer", layout={"width": "26em", "max_width": "98%"})
        with warnings.catch_warnings(action="ignore"):  # Its successor cannot tell Enter from leaving the box.
            self.typed.on_submit(lambda _: handle(self.answer))
        self.check, self.next = button("Check", self.answer), button("Next question", self.ask)
        super().__init__([self.question, self.typed, row(self.check, self.next), self.reply, self.walk])
        self.ask()
        if not self.asked:
            raise Misuse(f"There is nothing short and certain to ask about {function.__name__}. Try another function.")

    def ask(self) -> None:
        if not (asked := next_question(self.function, self.inputs, self.asked, self.chance)):
            self.reply.value = reply_html(False, ["Your code has changed. Run this cell again."])
            return
        self.asked.append(asked)
        shown = listing_of(self.function, asked.given)
        words = f"{shown.circumstances} {asked.question.words}".strip()
        self.question.value = question_html(len(self.asked), shown.code, shown.elsewhere, shown.call, words)
        has_suits = SUIT_LETTERS.keys() & set(shown.code + shown.elsewhere + shown.call + asked.question.answer)
        self.typed.placeholder = "Suits can be S, H, D, C" if has_suits else "Quotes are optional"
        self.typed.value, self.reply.value, self.walk.children = "", "", ()
        self._set_open(True)

    def answer(self) -> None:
        if not self.is_open or not self.typed.value.strip():
            return
        self._set_open(False)
        question = self.asked[-1].question
        if question.accepts(self.typed.value[:MOST_TYPED]):
            self.right += 1
            words = f"Yes, `{question.answer}`. That makes {self.right} of {len(self.asked)}."
            self.reply.value = reply_html(True, [words])
        else:
            words = "Below is your code as you wrote it, at that line. Step through it to see why."
            self.reply.value = reply_html(False, [f"No, the answer is `{question.answer}`.", words])
            self.walk.children = [self._stepper()]

    def _stepper(self) -> Stepper:
        given, question = self.asked[-1].given, self.asked[-1].question
        callers = {name: given.arguments[at] for name, at in given.names_for(self.function).items()}
        with scratch_folder(namespace_of(self.function)):
            stepper = Stepper(moments_of(self.function, given.arguments, {}, callers, given.typed))
        stepper.move(question.step)
        return stepper

    def _set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        dim(self.check, not is_open)
