"""The site's first page: what the course is, a picture of it, and a link to each lesson."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Template

from blackjack_helpers.ipynb import Notebook
from blackjack_helpers.pictures.felt import felt_html, seat_html
from blackjack_helpers.pictures.panel import prose


class LessonLink(NamedTuple):
    path: str
    title: str
    summary: str
    """HTML"""


def front_page(notebooks: Mapping[str, Notebook], ahead: Sequence[str] = ()) -> str:
    """The browser fetches the addresses in `ahead` while the student reads."""
    template: Template = Template(
        Path(__file__).with_name("front_page.html").read_text(encoding="utf-8"), autoescape=True
    )
    hand = ["A♠", "7♥"]
    table = felt_html(
        seat_html("dealer", ["9♦", None]) + seat_html("player", hand), 48, "Do you want to hit?", f"Your hand: {hand}"
    )
    return template.render(lessons=[_entry(*pair) for pair in notebooks.items()], table=table, ahead=ahead)


def _entry(lesson: str, notebook: Notebook) -> LessonLink:
    """A lesson's entry, from its own heading and the paragraph under it."""
    opening = next((cell["source"] for cell in notebook["cells"] if cell["source"].startswith("# ")), f"# {lesson}")
    title, _, rest = opening.removeprefix("# ").partition("\n")
    return LessonLink(f"{lesson}/{lesson}.ipynb", title, prose(rest.strip().partition("\n\n")[0]))
