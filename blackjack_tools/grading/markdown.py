"""Turns a question or a written answer into HTML that holds no script, and loads nothing from the network."""

import re
from collections.abc import Sequence
from html import escape

import mistune

from blackjack_helpers.ipynb import Cell
from blackjack_tools.grading.attachments import Picture, pieces_of

MOST_CHARACTERS = 20_000  # Odd Markdown can take far longer than its length suggests.


class _Safe(mistune.HTMLRenderer):
    def __init__(self, pictures: Sequence[Picture]) -> None:
        super().__init__(escape=True)
        self.pictures = {f"picture-{at}": picture for at, picture in enumerate(pictures)}

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return _image(self.pictures[url]) if url in self.pictures else f"[a picture: {text or escape(url)}]"

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, url) if url.startswith(("https://", "http://")) else text

    def heading(self, text: str, level: int, **attrs: object) -> str:
        return f"<p><strong>{text}</strong></p>\n"


def html_of(pieces: Sequence[str | Picture]) -> str:
    pictures = [piece for piece in pieces if isinstance(piece, Picture)]
    text = "".join(piece if isinstance(piece, str) else f"![](picture-{pictures.index(piece)})" for piece in pieces)
    if len(text) > MOST_CHARACTERS:
        return f"<pre>{''.join(escape(each) if isinstance(each, str) else _image(each) for each in pieces)}</pre>"
    return str(mistune.create_markdown(renderer=_Safe(pictures), hard_wrap=True, plugins=["table"])(text))


def question_html(cells: Sequence[Cell]) -> str:
    """Without its heading, which the page shows."""
    first = cells and cells[0] | {"source": re.sub(r"\A#+ .*\n?", "", cells[0]["source"])}
    return "".join(
        html_of(pieces_of(cell)) if cell["cell_type"] == "markdown" else f"<pre>{escape(cell['source'])}</pre>"
        for cell in ([first, *cells[1:]] if first else [])
    )


def _image(picture: Picture) -> str:
    return f'<img src="{picture.url}" alt="{escape(picture.label)}">'
