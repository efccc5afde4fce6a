"""Puts a result before the student: HTML in a notebook, text anywhere else."""

import sys
from typing import Any

from blackjack_helpers.runner import Console


class Misuse(AssertionError):
    """One of the student's tools was called wrongly. A notebook shows the message and none of our frames."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def under_watch() -> bool:
    """Whether a check or a table is running the student's function, and collecting what it prints."""
    return isinstance(sys.stdout, Console)


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel") and not under_watch()


def present(text: str, html: str, widget: Any = None) -> None:
    """Where a widget cannot be shown, as on a printed page, the HTML is."""
    if not in_notebook():
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(text.encode(encoding, "backslashreplace").decode(encoding))
        return
    live = widget._repr_mimebundle_() if widget else {}
    sys.modules["IPython.display"].display(live | {"text/plain": text, "text/html": html}, raw=True)
