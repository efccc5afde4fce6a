"""Runs a test among the student's variables, but past IPython's hooks, which the student's code can change."""

import ast
import builtins
import traceback
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from blackjack_helpers.checks.diagnosis.errors import explain
from blackjack_helpers.checks.verbs import CheckFailed
from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_helpers.pictures.values import call_text
from blackjack_helpers.runner import Run, ending
from blackjack_helpers.runner.origin import last_place
from blackjack_helpers.runner.state import Namespace
from blackjack_tools.marking.judge.meter import Meter
from blackjack_tools.marking.judge.shell import MeteredShell
from blackjack_tools.marking.result import Result
from blackjack_tools.marking.source import effects_of

TEST_FILE = "<test>"


class GradedCell:
    def __init__(self, title: str, source: str, visible: str, shell: MeteredShell, given: Namespace) -> None:
        self.title, self.source, self.visible, self.shell, self.given = title, source, visible, shell, given
        self.names: Namespace = shell.user_ns
        self.last_call, self.work_done = "", 0.0
        self.repairs: list[str] = []

    def run(self, work: float) -> Result:
        shell = self.shell
        shell.take_the_screen()
        shell.error_screen.was_written_to = False
        try:
            statements, last = self._compiled()
        except SyntaxError as error:
            return self._explained(Run(error=error))
        with shell.builtin_trap, shell.metered_by(Meter(work, self._note_call)) as meter:
            outcome = meter.run(self._evaluate, statements, last)
        self.work_done = meter.work_done
        if isinstance(outcome.error, CheckFailed):
            return Result(outcome.error.verdict, outcome.error.hidden)
        if not outcome.returned:
            return self._explained(outcome)
        if shell.error_screen.was_written_to:
            self.repairs.append(f"ignored output on stderr: {self.title}")
        credit = outcome.result if type(outcome.result) in (int, float) else None
        return Result(Verdict(self.title, Status.PASSED, f"{self.title} passed."), credit=credit)

    def _evaluate(self, statements: CodeType, last: CodeType) -> Any:
        exec(statements, self.names)
        return eval(last, self.names)

    def _compiled(self) -> tuple[CodeType, CodeType]:
        """Compiles its statements and last expression, with `check`, `len` and the like as they were given."""
        try:
            tree = ast.parse(self.source)
        except SyntaxError:
            tree = ast.parse(TransformerManager().transform_cell(self.source))
        own, used = effects_of(tree.body).binds | {self.title}, [*ast.walk(tree)]
        for node in used:
            if isinstance(node, ast.Name) and node.id in self.given and node.id not in own and self._is_taken(node.id):
                self.repairs.append(f"gave the tests their own {node.id}")
                self.names[f"_given_{node.id}"], node.id = self.given[node.id], f"_given_{node.id}"
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        value = ast.Expression(last.value) if isinstance(last, ast.Expr) else "None"
        return compile(tree, TEST_FILE, "exec"), compile(value, TEST_FILE, "eval")

    def _is_taken(self, name: str) -> bool:
        return self.names.get(name, vars(builtins).get(name)) is not self.given[name]

    def _note_call(self, frame: FrameType) -> None:
        code = frame.f_code
        if frame.f_back and frame.f_back.f_code.co_filename == TEST_FILE and code.co_filename != TEST_FILE:
            with suppress(Exception):
                arguments = tuple(frame.f_locals[name] for name in code.co_varnames[: code.co_argcount])
                self.last_call = call_text(code.co_name, arguments)

    def _explained(self, outcome: Run) -> Result:
        """Explains the failure of a plain `assert` test. Its line is quoted only if the student was given it."""
        title, error = self.title, outcome.error
        frames = list(traceback.walk_tb(error.__traceback__ if error else None))
        numbers = [number for frame, number in frames if frame.f_code.co_filename == TEST_FILE]
        line = "".join(self.source.split("\n")[numbers[0] - 1 : numbers[0]]).strip() if numbers else ""
        is_hidden = line not in map(str.strip, self.visible.split("\n"))
        outcome.place = last_place(entry for entry in frames if entry[0].f_code.co_filename != TEST_FILE)
        outcome.error = None if outcome.stopped else error
        mistake, advice, _ = explain(outcome, self.names) or (None, "", "")
        what = f"failed. {str(error)[:300]}" if isinstance(outcome.error, AssertionError) else ending(outcome)
        facts = f"A {'hidden test' if is_hidden else 'test'} of {title} {what}".strip()
        shown = ["" if is_hidden else line, self.last_call and f"The last call was {self.last_call}", outcome.place]
        evidence = "\n".join(map(str, filter(None, shown)))
        verdict = Verdict(title, Status.FAILING, facts, advice, mistake, evidence, by_clock=outcome.by_clock)
        verdict.missing_name = outcome.missing_name
        if type(error) is NotImplementedError:
            verdict = Verdict(title, Status.NOT_STARTED, f"{title} is not started yet.")
        return Result(verdict, is_hidden)
