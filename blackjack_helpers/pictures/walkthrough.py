"""One moment of a call: the code with its current line marked, beside the names and objects."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from blackjack_helpers.pictures.arrows import memory_svg
from blackjack_helpers.pictures.memory import Memory
from blackjack_helpers.pictures.panel import panel, preformatted, prose


@dataclass
class Moment:
    source: Sequence[tuple[int, str]]
    line: int
    caption: str
    memory: Memory
    printed: str = ""

    def text(self) -> str:
        code = dict(self.source).get(self.line, "").strip()
        return "\n".join(filter(None, [f"{self.caption}  {code}".strip(), self.memory.text()]))

    def html(self, number: int, total: int) -> str:
        listing = "\n".join(
            f"<mark>▶{line:3} {escape(code)}</mark>" if line == self.line else f" {line:3} {escape(code)}"
            for line, code in self.source
        )
        return panel(
            f'<p role="status"><strong>Step {number} of {total}.</strong> {prose(self.caption)}</p>'
            '<div style="display:flex;flex-wrap:wrap;gap:0 20px;align-items:flex-start">'
            f"{listing and f'<pre>{listing}</pre>'}{memory_svg(self.memory)}</div>"
            + (f"<p>Printed so far:</p>{preformatted(self.printed[-1000:])}" if self.printed else "")
        )
