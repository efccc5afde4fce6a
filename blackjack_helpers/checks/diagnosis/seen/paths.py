"""Why a line ran, or did not."""

import ast
from collections.abc import Sequence

from blackjack_helpers.checks.diagnosis.seen.origins import origin_of_a_test
from blackjack_helpers.checks.diagnosis.seen.story import (
    JUMPS,
    LOOPS,
    Story,
    around,
    is_same_call,
    names_called_by,
    outcome_of,
    statement_of,
    tests_among,
)
from blackjack_helpers.checks.diagnosis.seen.words import cite, code, decisions, line, shown
from blackjack_helpers.runner.record import Step

MOST_TESTS = 3


def decided(story: Story, steps: Sequence[Step]) -> str:
    """The last few tests among these steps, and where a variable in the last one got its value."""
    tests = tests_among(steps)[-MOST_TESTS:]
    return f"{decisions(tests)} {origin_of_a_test(story, tests[-1])}".strip() if tests else ""


def why_it_ran(story: Story, step: Step) -> str:
    """The tests that hold this step, or else those that could have left before it. None from before the last answer."""
    earlier = [each for each in story.before(step) if is_same_call(each, step) and each.end.turn == step.start.turn]
    loop = _loop_around(step)
    start = max((number for number, each in enumerate(earlier) if each.statement is loop), default=0)
    tests = tests_among(earlier[start:])
    holding = [test for test in tests if test.statement in around(step)]
    branches = [test for test in holding if isinstance(test.statement, ast.If)]
    ways_out = [test for test in tests if isinstance(test.statement, ast.If) and _loop_around(test) is loop]
    ways_out = [test for test in ways_out if any(isinstance(node, JUMPS) for node in ast.walk(statement_of(test)))]
    return decided(story, branches or ways_out or holding)


def why_not(story: Story, near: Step, statement: ast.stmt, steps: Sequence[Step]) -> str:
    """What kept these steps from a statement. `near` is any step of the statement's function."""
    inner = statement
    for outer in around(near, statement):
        inside = [step for step in steps if step.statement is outer or outer in around(step)]
        own = [step for step in inside if step.statement is outer]
        if own and outcome_of(own[-1]) not in (None, inner in outer.body):
            return decided(story, own[-1:])
        if inside and isinstance(inside[-1].statement, JUMPS):
            if isinstance(outer, LOOPS) or inside[-1].number < statement.lineno:
                return f"{cite(inside[-1])} came first. {why_it_ran(story, inside[-1])}".strip()
        if isinstance(outer, ast.For) and own and own == inside and outer.iter in own[0].values:
            source = f"{code(outer.iter)} was {shown(own[0].values[outer.iter].value)}"
            return f"The loop on {line(own[0])} had nothing to do: {source}."
        inner = outer
    callers = [each for each in story.statements() if near.code.co_name in names_called_by(each[1])]
    outermost = [each for each in callers if len(list(each[0].stack)) < len(list(near.stack))]
    return next(filter(None, (why_not(story, *each, steps) for each in outermost)), "")


def never_ran(story: Story, near: Step, statement: ast.stmt) -> str:
    return f"{cite(near, statement)} never ran. {why_not(story, near, statement, story.steps)}".strip()


def what_ended(story: Story, step: Step) -> str:
    """The test or jump after which this step's line did not run again."""
    return why_not(story, step, statement_of(step), [step, *story.after(step)])


def did_not_run_again(story: Story, step: Step) -> str:
    if why := what_ended(story, step):
        return f"{cite(step)} did not run again. {why}"
    stack = list(step.stack)
    could_repeat = any(isinstance(each.statement, LOOPS) or _loop_around(each) for each in stack)
    calls_itself = any(near.code.co_name in names_called_by(statement) for near, statement in story.statements())
    return "" if could_repeat or calls_itself else f"{cite(step)} is in no loop, so it did not run again."


def _loop_around(step: Step) -> ast.AST | None:
    return next((node for node in around(step) if isinstance(node, LOOPS)), None)
