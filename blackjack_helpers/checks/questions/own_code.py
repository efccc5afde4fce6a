"""Makes questions on a student's own function, from the record of one run."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from blackjack_helpers.checks.diagnosis.experiment import rebuilt
from blackjack_helpers.checks.diagnosis.seen.story import LOOPS, around, header
from blackjack_helpers.checks.diagnosis.source import source_of
from blackjack_helpers.checks.exercise import Function
from blackjack_helpers.checks.questions.certainty import steps_that_are_certain
from blackjack_helpers.checks.questions.inputs import Input, Tried
from blackjack_helpers.checks.questions.typed import NO_NAME, are_the_names, can_be_typed, is_the_value
from blackjack_helpers.pictures.values import brief
from blackjack_helpers.runner.fence import fenced
from blackjack_helpers.runner.record import Step

MOST_STEPS_BY_HAND = 30
MOST_PASSES = 60
MOST_LINES_SKIPPED = 12
RUNS_WITH_CHANCE = 12
TIMES = ["first", "second", "third", "fourth"]
SIMPLE = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr)


class About(Enum):
    VALUE = "a variable after a line"
    PASSES = "how often a loop runs"
    SKIPPING = "the call without one line"
    NAMES = "the names of one list"
    PART = "a part of a line"
    SIZE = "the length of a variable, or of the result"
    ENDING = "the result, or an argument after the call"


ON_A_STEP = (About.VALUE, About.NAMES, About.PART)


@dataclass(frozen=True)
class Question:
    about: About
    words: str
    answer: str
    step: int
    """The place in the record of the line that it is about."""

    @property
    def is_guessable(self) -> bool:
        return self.answer in ("None", "True", "False", "0", "1", "[]", "{}", NO_NAME)

    def accepts(self, typed: str) -> bool:
        return (are_the_names if self.about is About.NAMES else is_the_value)(typed, self.answer)


def questions_on(function: Function, given: Input) -> list[Question]:
    """Those whose answer is the same on every run, and follows from the code."""
    tries = [given.tried(function, seed, recorded=True) for seed in range(2)]
    if tries[0].used_chance or steps_that_are_certain(tries) < len(tries[0].run.record.steps):
        tries += [given.tried(function, seed, recorded=True) for seed in range(2, RUNS_WITH_CHANCE)]
    first, *others = (Reading(function, given, tried) for tried in tries)
    certain = steps_that_are_certain(tries)
    if certain == len(first.steps):
        return [*first.questions(), *first.with_a_line_skipped()]
    in_all = set.intersection(*({(each.words, each.answer) for each in other.questions()} for other in others))
    agreed = [each for each in first.questions() if (each.words, each.answer) in in_all]
    return [each for each in agreed if each.about is About.SIZE or (each.step < certain and each.about in ON_A_STEP)]


@dataclass
class Reading:
    function: Any
    given: Input
    tried: Tried

    @property
    def steps(self) -> list[Step]:
        return self.tried.run.record.steps

    @cached_property
    def own(self) -> list[Step]:
        """The steps of the function itself, as it was first called."""
        return [step for step in self.steps if step.caller is None and step.statement]

    @cached_property
    def is_recursive(self) -> bool:
        return any(step.caller and step.code is self.steps[0].code for step in self.steps)

    @cached_property
    def callers(self) -> dict[str, Any]:
        return {name: self.tried.after[at] for name, at in self.given.names_for(self.function).items()}

    def questions(self) -> Iterator[Question]:
        times = Counter[int]()
        for step in self.own[:MOST_STEPS_BY_HAND]:
            times[step.number] += 1
            has_ended = self.tried.run.returned or step is not self.own[-1]
            if has_ended and not step.failed and times[step.number] <= len(TIMES) and _is_alone_on_its_line(step):
                is_repeated = any(isinstance(node, LOOPS) for node in [step.statement, *around(step)])
                when = f" for the {TIMES[times[step.number] - 1]} time" if is_repeated else ""
                yield from self._on_step(step, when + " in the outermost call" * self.is_recursive)
        if self.tried.run.returned and self.tried.run.record.is_whole:
            yield from [] if self.is_recursive else self._on_loops()
            for words, value in self._endings(self.tried).items() if len(self.own) <= MOST_STEPS_BY_HAND else ():
                yield from self._ask(About.ENDING, words.format("does"), value, self.steps[-1])
                if isinstance(value, list | dict):
                    words = words.replace("What {}", "How many items does")
                    yield from self._ask(About.SIZE, words, len(value), self.steps[-1])

    def _on_step(self, step: Step, when: str) -> Iterator[Question]:
        after_it = f"just after line {step.number} has run{when}"
        before, after = step.before.scopes[-1].variables, step.after.scopes[-1].variables
        for name, value in after.items() if isinstance(step.statement, SIMPLE) else ():
            if name in before and brief(before[name]) == brief(value):
                continue
            if can_be_typed(value) and not _is_written_out(step.statement):
                yield from self._ask(About.VALUE, f"What does `{name}` hold {after_it}?", value, step)
            if isinstance(value, list | dict) and value and (not when or TIMES[0] in when):
                yield from self._ask(About.SIZE, f"What is `len({name})` {after_it}?", len(value), step)
            if isinstance(value, list | dict):
                yield from self._on_names(step, name, after_it)
        parts = [node for node in header(step.statement) if node in step.values and _is_worth_asking(node, step)]
        if isinstance(step.statement, ast.For) and TIMES[0] not in when:
            return  # People count such a line's runs in two ways.
        texts = Counter(map(ast.unparse, parts))
        for node in (node for node in parts if texts[ast.unparse(node)] == 1 and step.values[node].value is not None):
            words = f"When line {step.number} runs{when}, what does `{ast.unparse(node)}` give?"
            yield from self._ask(About.PART, words, step.values[node].value, step)

    def _on_names(self, step: Step, name: str, after_it: str) -> Iterator[Question]:
        variables = step.after.scopes[-1].variables
        callers = {caller: step.after.then(value) for caller, value in self.callers.items() if caller not in variables}
        others = {other: it for other, it in (callers | variables).items() if isinstance(it, list | dict)}
        del others[name]
        if same := [other for other, value in others.items() if value is variables[name]] or others and [NO_NAME]:
            kind = "list" if isinstance(variables[name], list) else "dictionary"
            words = f"Which other names point at the same {kind} as `{name}` {after_it}?"
            listed = ", ".join(f"`{other}`" for other in others)
            words += f" Choose from {listed}, or say {NO_NAME}."
            yield Question(About.NAMES, words, ", ".join(same), self.steps.index(step))

    def _on_loops(self) -> Iterator[Question]:
        runs = Counter(step.statement for step in self.own)
        for loop, step in {step.statement: step for step in reversed(self.own)}.items():
            if isinstance(loop, LOOPS) and isinstance(first := loop.body[0], (*SIMPLE, ast.If)):
                is_short = len(self.own) <= 2 * MOST_STEPS_BY_HAND or isinstance(loop, ast.For)
                if is_short and first.lineno > loop.lineno and runs[first] <= MOST_PASSES:
                    words = (
                        f"The loop on line {loop.lineno} repeats line {first.lineno}. How often does that run in all?"
                    )
                    yield from self._ask(About.PASSES, words, runs[first], step)

    def with_a_line_skipped(self) -> Iterator[Question]:
        source = source_of(self.function)
        module, truth = source.parse(), self._endings(self.tried)
        is_plain = module.body and getattr(module.body[0], "name", "") == self.function.__code__.co_name
        if not is_plain or self.function.__closure__ or self.is_recursive or len(self.own) > MOST_STEPS_BY_HAND:
            return
        statements = {source.first + node.lineno - 1: node for node in ast.walk(module) if isinstance(node, ast.stmt)}
        steps = {step.number: step for step in reversed(self.own) if _is_alone_on_its_line(step)}
        for number, step in sorted(steps.items())[:MOST_LINES_SKIPPED]:
            if isinstance(node := statements[number], (*SIMPLE, ast.Return, ast.Break, ast.Continue)):
                # Under a false test, a variable stays the function's own, and is not looked for in the notebook.
                changed = rebuilt(self.function, module, {node: f"if False: {ast.unparse(node)}"})
                tried = self.given.tried(fenced(changed, may_open=True)) if changed else None
                if tried and tried.run.returned and not tried.used_chance and tried.run.work <= 3 * MOST_STEPS_BY_HAND:
                    for words, value in self._endings(tried, truth).items():
                        words = f"Suppose that Python always skipped line {number}. {words.format('would')}"
                        yield from self._ask(About.SKIPPING, words, value, step)

    def _endings(self, tried: Tried, unlike: dict[str, Any] | None = None) -> dict[str, Any]:
        """What a caller can see afterwards. With `unlike`, only what differs from that."""
        found = {"What {} the call return?": tried.run.result} if self.tried.run.result is not None else {}
        for name, at in self.given.names_for(self.function).items():
            if brief(self.tried.after[at]) != brief(self.given.arguments[at]):
                found[f"What {{}} `{name}` hold after the call?"] = tried.after[at]
        return {words: it for words, it in found.items() if unlike is None or brief(it) != brief(unlike[words])}

    def _ask(self, about: About, words: str, value: Any, step: Step) -> Iterator[Question]:
        if can_be_typed(value):
            yield Question(about, words, repr(value), self.steps.index(step))


def _is_alone_on_its_line(step: Step) -> bool:
    nodes = step.program.nodes if step.program else []
    return [node for node in nodes if isinstance(node, ast.stmt) and node.lineno == step.number] == [step.statement]


def _is_written_out(statement: Any) -> bool:
    """Whether the line only stores what it says, as `total = 0` does."""
    parts = ast.walk(statement.value) if isinstance(statement, ast.Assign) else [statement]
    return all(isinstance(part, ast.Constant | ast.List | ast.Dict | ast.Tuple | ast.Load) for part in parts)


def _is_worth_asking(node: ast.AST, step: Step) -> bool:
    """Whether it is worked out, once, and is not the whole of what a variable gets."""
    repeating = (ast.ListComp, ast.DictComp, ast.SetComp, ast.GeneratorExp, ast.Lambda)
    is_stored = isinstance(step.statement, ast.Assign) and node is step.statement.value
    is_worked_out = isinstance(node, ast.Subscript | ast.Call | ast.BinOp | ast.Compare | ast.BoolOp)
    is_quotable = len(ast.unparse(node)) <= 50 and "`" not in ast.unparse(node)
    return (
        is_worked_out
        and is_quotable
        and not is_stored
        and not any(isinstance(it, repeating) for it in around(step, node))
    )
