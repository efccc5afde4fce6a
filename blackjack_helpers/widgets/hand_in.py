"""hand_in: checks the saved file afresh, and compares it with what is running in the notebook."""

import os
import pickle
import sys
from pathlib import Path

from blackjack_helpers import web_page
from blackjack_helpers.display import present
from blackjack_helpers.errors import UserError
from blackjack_helpers.pictures.panel import download_button, panel, prose
from blackjack_helpers.runner.state import Namespace

NO_FILE = (
    "Save your notebook and run this cell in JupyterLab or VS Code, to check the saved file. "
    'Anywhere else, name the file: `hand_in("my_notebook.ipynb")`.'
)


def hand_in(file: str | os.PathLike[str] | None = None) -> None:
    """Check your saved notebook as the grader will, and see which file to upload. Save it first."""
    namespace = sys._getframe(1).f_globals
    if os.environ.get("NBGRADER_EXECUTION"):
        _say(NO_FILE)
    elif web_page.IN_BROWSER:
        web_page.unfinished.append(_on_the_website(file, namespace))
    else:
        _on_this_computer(file, namespace)


def _on_this_computer(file: str | os.PathLike[str] | None, namespace: Namespace) -> None:
    # Every lesson's first cell imports hand_in, and should not wait for the code that starts processes.
    from blackjack_tools.marking.saved_work.live import differences, own_file
    from blackjack_tools.marking.saved_work.review import review_of

    path = Path(file) if file else own_file(namespace)
    if path is None:
        _say(NO_FILE)
        return
    try:
        found = review_of(path)
    except (UserError, OSError) as problem:
        _say(str(problem))
        return
    found.warnings[:0] = differences(found, namespace)
    found.remarks.append("If you have typed anything since that save, press Ctrl+S (⌘S on a Mac) and run this again.")
    present(found.text(), found.html())


async def _on_the_website(file: str | os.PathLike[str] | None, namespace: Namespace) -> None:
    from blackjack_tools.marking.saved_work.live import differences

    own = Path(namespace["__session__"])
    path = os.path.normpath(own.parent / (file or own.name))
    try:
        found = pickle.loads(bytes.fromhex(await web_page.ask("review", path)))
    except UserError as problem:
        _say(str(problem), "" if file else download_button(path))
        return
    found.warnings[:0] = differences(found, namespace)
    present(found.text(), found.html(download_button(path)))


def _say(words: str, ending: str = "") -> None:
    present(words, panel(f"<p>{prose(words)}</p>{ending}"))
