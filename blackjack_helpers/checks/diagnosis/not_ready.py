"""An answer that cannot be judged yet: it is missing, misnamed, or still the stub."""

import ast
import difflib
import inspect

from blackjack_helpers.checks.call import Call
from blackjack_helpers.checks.catalogue import EXERCISES
from blackjack_helpers.checks.diagnosis.source import code_behind
from blackjack_helpers.checks.diagnosis.typing_errors import explain_syntax, last_cell_defining, syntax_error_in
from blackjack_helpers.checks.exercise import Exercise
from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_helpers.pictures.values import brief, counted
from blackjack_helpers.runner.origin import is_students
from blackjack_helpers.runner.state import Namespace


def unusable(exercise: Exercise, namespace: Namespace) -> Verdict | None:
    """Why there is nothing to call, if so."""
    name = exercise.name

    def failing(mistake: str, facts: str, advice: str) -> Verdict:
        return Verdict(name, Status.FAILING, facts, advice, mistake)

    if name not in namespace:
        theirs = {key.lower(): key for key, value in namespace.items() if is_students(value) and key not in EXERCISES}
        if close := difflib.get_close_matches(name, theirs, n=1, cutoff=0.8):
            facts = f"There is no function called {name}, but there is one called {theirs[close[0]]}."
            return failing("misspelt_name", facts, "The name must match exactly. Look at your `def` line.")
        if last_cell_defining(name, namespace):
            facts = f"The cell with `def {name}` was run, but it left no function of that name."
            advice = "Does an error show below that cell? Is the `def` at the very start of its line?"
            return failing("never_defined", facts, advice)
        advice = f"Run the cell with `def {exercise.signature}:` (click in it and press Shift+Enter), then this one."
        return Verdict(name, Status.NOT_STARTED, f"{name} is not started, or its cell has not been run yet.", advice)
    if not callable(namespace[name]):
        advice = f"A line such as `{name} = ...` reused the name. Rename that variable, then run your `def` cell again."
        return failing("name_rebound", f"{name} is {brief(namespace[name])} now, but should be a function.", advice)
    try:
        inspect.signature(namespace[name]).bind(*exercise.parameters)
    except TypeError:
        facts = f"{name} cannot be called with {counted(len(exercise.parameters), 'argument')}."
        return failing("wrong_parameters", facts, f"Compare your first line with `def {exercise.signature}:`.")
    except ValueError:
        pass  # A builtin may have no signature. Calling it will tell.
    return None


def not_started(call: Call) -> Verdict | None:
    name, place = call.student.exercise.name, call.run.place
    if call.raised(NotImplementedError) and place and not _is_begun(call):
        advice = f"Put your code in place of `raise NotImplementedError()` on line {place.number}, and run that cell."
        return Verdict(name, Status.NOT_STARTED, f"{name} is not started yet.", advice)
    return None


def _is_begun(call: Call) -> bool:
    lines = ast.walk(ast.parse(code_behind(call)))
    return not all(_could_be_starter_code(line) for line in lines if isinstance(line, ast.stmt))


def _could_be_starter_code(line: ast.stmt) -> bool:
    """Whether the line only sets something up, prints a title or returns a variable, as starter code does."""
    match line:
        case ast.FunctionDef() | ast.Raise() | ast.Pass() | ast.For() | ast.Return(value=ast.Name()):
            return True
        case ast.Assign(targets=[ast.Name()], value=ast.Call(func=ast.Name(), args=[])):
            return True
        case ast.Assign(targets=[ast.Name()], value=value):
            return isinstance(value, ast.Constant | ast.List | ast.Dict)
        case ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"), args=[ast.Constant()])):
            return True
    return False


def unreadable_cell(exercise: Exercise, namespace: Namespace) -> Verdict | None:
    """A verdict if the answer's cell last ran with a syntax error, which left Python an earlier version or none."""
    cell = last_cell_defining(exercise.name, namespace)
    error = cell and syntax_error_in(cell)
    return syntax_verdict(exercise.name, error) if error else None


def syntax_verdict(name: str, error: SyntaxError) -> Verdict:
    facts = f"The cell of {name} has a syntax error ({error.msg})."
    line = f"Line {error.lineno or 1}:  {(error.text or '').strip()[:200]}"
    cause = explain_syntax(error)
    return Verdict(name, Status.FAILING, facts, cause.advice, cause.name, line)
