"""Finds the recorded exercises in the notebook's file, so that `hint` and `progress` need not wait for their cells."""

import ast
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from blackjack_helpers.checks.catalogue import EXERCISES
from blackjack_helpers.checks.own.recording import checks_in, keyword_of
from blackjack_helpers.checks.own.rule import AsRecorded, exercise_from
from blackjack_helpers.display import Misuse
from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import Notebook, read_notebook
from blackjack_helpers.runner.state import Namespace


def notebook_name(namespace: Namespace) -> str:
    """Where Jupyter does not say, a lesson is named after its folder."""
    return Path(str(namespace.get("__session__") or f"{Path.cwd().name}.ipynb")).name


def saved_notebook(namespace: Namespace) -> Notebook:
    with suppress(UserError, OSError):
        return read_notebook(Path(notebook_name(namespace)))
    return {"cells": [], "metadata": {}}


def declare_saved_exercises(namespace: Namespace) -> None:
    declare_exercises_in(cell["source"] for cell in saved_notebook(namespace)["cells"])


def declare_exercises_in(sources: Iterable[str]) -> None:
    for name, call in (found for source in sources if "recorded" in source for found in checks_in(source)):
        has_run = name in EXERCISES.data and isinstance(EXERCISES[name].rule, AsRecorded)
        if not has_run and (record := keyword_of(call, "recorded")):
            # Its cell will say what was damaged.
            with suppress(ValueError, LookupError, TypeError, AttributeError, Misuse):
                EXERCISES[name] = exercise_from(name, ast.literal_eval(record))
