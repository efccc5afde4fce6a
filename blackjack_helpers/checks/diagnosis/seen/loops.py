"""A loop that never ends, ends in its first pass, starts afresh on each, or loses its place."""

import ast
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.seen.origins import origin_of_a_test
from blackjack_helpers.checks.diagnosis.seen.story import (
    LOOPS,
    Story,
    around,
    is_same_call,
    names_set_by,
    outcome_of,
    statement_of,
    tests_among,
)
from blackjack_helpers.checks.diagnosis.seen.words import (
    because,
    cite,
    code,
    did,
    inputs,
    line,
    operands,
    shown,
    without,
)
from blackjack_helpers.pictures.values import counted, listed
from blackjack_helpers.runner.record import Step

FEWEST_PASSES = 3  # of a loop that is taken to have run away
PASSES_SHOWN = 3
MOST_GUARDS = 2
MOST_ITEMS_SHOWN = 20


def runaway(story: Story) -> str:
    """What kept the outermost loop going that was going round and round when the record ended."""
    last = story.last or story.steps[-1]
    open_loops = [node for step in last.stack for node in [step.statement, *around(step)] if isinstance(node, LOOPS)]
    steps = story.since_answer(last.end.turn)
    counts = Counter(step.statement for step in steps)
    whiles = [loop for loop in open_loops if isinstance(loop, ast.While)]
    loop = next((loop for loop in reversed(whiles or open_loops) if counts[loop] >= FEWEST_PASSES), None)
    passes = [step for step in steps if step.statement is loop]
    if loop is None or (story.run.place and not story.record.is_whole and not _is_stopped_in(story, loop)):
        return ""
    if isinstance(loop, ast.For):
        source = [seen.real for seen in passes[0].values.values() if isinstance(seen.real, list)]
        later = set(story.after(passes[0]))
        growth = [change for real in source for change in story.changes(real) if change.step in later]
        return f"{cite(passes[0])} goes through a list to which {line(growth[0].step)} keeps adding." if growth else ""
    return goes_on(story, passes)


def goes_on(story: Story, passes: list[Step], earlier: Sequence[Step] = ()) -> str:
    """How the tests came out that could have ended a `while`: in the earlier steps, or from these passes on."""
    loop = statement_of(passes[0])
    steps = list(earlier) or [passes[0], *story.after(passes[0])]
    tested = {node.id for node in ast.walk(loop.test) if isinstance(node, ast.Name)}
    exits = {node for node in ast.walk(loop) if _is_exit(node, tested)} - {step.statement for step in steps}
    guards = [step for step in tests_among(steps) if loop in around(step)]
    guards = [step for step in guards if any(step.statement in around(step, each) for each in exits)][:MOST_GUARDS]
    sentences = []
    if outcome_of(passes[0]) is not None:
        sentences.append(f"{cite(passes[0])} stayed true{because(_through(passes))}")
        sentences.append("" if guards else origin_of_a_test(story, passes[-1]))
    if guards:
        tests = listed([f"{code(statement_of(step).test)} on {line(step)}" for step in guards])
        runs = [[step for step in steps if step.statement is guard.statement] for guard in guards]
        said = [each for run in runs for each in _through(run)]
        sentences.append(f"To leave the loop of {line(passes[0])} depends on {tests}{because(said)}")
    return " ".join(filter(None, sentences)) or f"{cite(passes[0])} reached no `break` and no `return`."


def _is_exit(statement: ast.AST, tested: set[str]) -> bool:
    targets = getattr(statement, "targets", [])
    return isinstance(statement, ast.Break | ast.Return) or any(getattr(each, "id", "") in tested for each in targets)


def _is_stopped_in(story: Story, loop: Any) -> bool:
    place = story.run.place
    while place and not loop.lineno <= place.number <= loop.end_lineno:
        place = place.caller
    return place is not None


def _through(runs: list[Step]) -> list[str]:
    """The values in one test, over its first runs."""
    test: Any = getattr(runs[0].statement, "test", None)
    said = []
    for node in inputs(test) if isinstance(test, ast.Call) else operands(test):
        seen = [shown(step.values[node].value) for step in runs if node in step.values]
        different = list(dict.fromkeys(seen))
        if len(different) == 1:
            said.append(f"{code(node)} was {seen[0]}{' every time' * (len(seen) > 1)}")
        elif different:
            ending = " from then on" if len(different) <= PASSES_SHOWN and seen[-2] == seen[-1] == different[-1] else ""
            ending = ending or (", and so on" if len(different) > PASSES_SHOWN else "")
            said.append(f"{code(node)} was {', then '.join(different[:PASSES_SHOWN])}{ending}")
    return said


def loop_around(story: Story, step: Step) -> str:
    """What the `for` that holds this step went through."""
    for loop in [node for node in around(step) if isinstance(node, ast.For)][:1]:
        for start in [each for each in story.before(step) if loop.iter in each.values][-1:]:
            items = start.values[loop.iter].value
            if isinstance(items, range | list | str) and len(items) <= MOST_ITEMS_SHOWN:
                return f"The loop on {line(start)} went through {shown(list(items))}."
    return ""


def list_shrank(story: Story) -> Cause | None:
    for start in story.steps:
        loop = statement_of(start)
        if not (isinstance(loop, ast.For) and isinstance(loop.target, ast.Name) and loop.iter in start.values):
            continue
        real, items = start.values[loop.iter]
        later = [step for step in story.after(start) if is_same_call(step, start) and step.statement is loop]
        passes = [start, *takewhile(lambda step: not step.values, later)]  # Only a loop's start has values.
        inside = set(story.after(start)) & set(story.before(passes[-1]))
        changes = story.changes(real) if isinstance(real, list) else []
        if removals := [each for each in changes if each.step in inside and len(each.new) < len(each.old)]:
            unseen = without(items, [step.after.variables.get(loop.target.id) for step in passes[:-1]])
            for item in (item for item in unseen if item in passes[-1].before.then(real)):
                return Cause(
                    "list_shrank_in_its_loop",
                    "When a list shrinks inside its own loop, the later items move up, and the loop skips some.",
                    f"{cite(removals[0].step)} {did(removals[0])}. The loop on {line(start)} skipped {shown(item)}.",
                )
    return None


def left_in_the_first_pass(story: Story) -> Cause | None:
    for step in story.steps:
        if not isinstance(step.statement, ast.Return | ast.Break):
            continue
        loop = next((node for node in around(step) if isinstance(node, ast.For)), None)
        if not loop or not _always_leaves(loop.body):
            continue
        start = next(each for each in reversed(story.before(step)) if each.statement is loop)
        source = start.values[loop.iter].value if loop.iter in start.values else None
        if isinstance(source, list | tuple | dict | str | range) and len(source) > 1:
            return Cause(
                "loop_left_in_its_first_pass",
                "Every way through the loop leaves it, so there is never a second pass.",
                f"{cite(step)} left the loop of {line(start)} after the first of {counted(len(source), 'item')}.",
            )
    return None


def _always_leaves(block: list[ast.stmt]) -> bool:
    if any(isinstance(node, ast.Continue) for statement in block for node in ast.walk(statement)):
        return False
    branches = [each for each in block if isinstance(each, ast.If)]
    leaves = any(isinstance(each, ast.Return | ast.Break) for each in block)
    return leaves or any(_always_leaves(each.body) and _always_leaves(each.orelse) for each in branches)


def loop_variable_changed(story: Story) -> Cause | None:
    """A new value for the variable of a `for`, which no later line of the loop reads."""
    for step in story.steps:
        for loop in (node for node in around(step) if isinstance(node, ast.For)):
            name = getattr(loop.target, "id", "")
            if not isinstance(step.statement, ast.Assign | ast.AugAssign) or name not in names_set_by(step):
                continue
            reads = [node for node in ast.walk(loop) if isinstance(node, ast.Name) and node.id == name]
            old, new = step.before.variables.get(name), step.after.variables.get(name)
            if old != new and not isinstance(old, list) and all(node.lineno <= step.number for node in reads):
                return Cause(
                    "loop_variable_changed",
                    "A new value for a loop's variable does not reach the list, and the next pass replaces it.",
                    f"{cite(step)} made `{name}` {shown(new)}, and no line of the loop used that.",
                )
    return None


def started_again(story: Story, reader: Step, name: str) -> Cause | None:
    """A variable that a loop builds up for a later line, and also resets."""
    for step in story.setters(name, reader):
        loops = [node for node in around(step) if isinstance(node, LOOPS)]
        is_a_start = isinstance(step.statement, ast.Assign) and not list(operands(step.statement.value))
        if not is_a_start or not loops or loops[0] in around(reader) or step.statement not in loops[0].body:
            continue
        old, new = step.before.variables.get(name), step.after.variables.get(name)
        if old and not new and names_set_by(step) == [name]:
            return Cause(
                "started_again_in_the_loop",
                "What one pass of the loop builds up, the next one throws away.",
                f"{cite(step)} runs on every pass. It made `{name}` {shown(new)} again, when it had been {shown(old)}.",
            )
    return None
