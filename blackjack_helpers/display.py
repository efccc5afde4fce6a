"""Puts a result before the student: HTML in a notebook, text anywhere else."""

import os
import sys
from typing import Any

from blackjack_helpers.pictures.panel import panel, style
from blackjack_helpers.pictures.plain_signs import OR_PLAIN_SIGNS
from blackjack_helpers.runner import Console

MARKING = "BLACKJACK_MARKING"  # an environment variable
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WAKE_IT_UP = (
    "<p>The buttons here stop working when Python restarts. Your code is safe. "
    "To bring the buttons back, choose <strong>Run ▸ Run All Cells</strong>.</p>"
)


class Misuse(AssertionError):
    """One of the student's tools was called wrongly. A notebook shows the message and none of our frames."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def under_watch() -> bool:
    """Whether a check or a table is running the student's function, and collecting what it prints."""
    return isinstance(sys.stdout, Console) and sys.stdout.is_for_this_thread


def for_nobody() -> bool:
    """Whether the grader is running the notebook. A tool then refuses what it always would, but draws nothing."""
    return MARKING in os.environ and not under_watch()


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel") and not under_watch()


def present(text: str, html: str, widget: Any = None) -> None:
    """Where a widget cannot be shown, as on a printed page, the HTML is."""
    if not in_notebook():
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(text.encode(encoding, OR_PLAIN_SIGNS).decode(encoding))
        return
    display = sys.modules["IPython.display"].display
    if widget is None:
        display({"text/plain": text, "text/html": html}, raw=True)
        return
    note = panel(WAKE_IT_UP)
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}  # Colab's ipywidgets 7 cannot give it.
    display({WIDGET_VIEW: view, "text/plain": text, "text/html": note + html}, raw=True)
    # A trusted notebook shows Jupyter's error in place of that HTML. The style sheet then uncovers this second note.
    display({"text/html": f'{style("reopened")}<div class="bj-reopened" style="display:none">{note}</div>'}, raw=True)
