"""The frame and style around everything that the course draws in a notebook."""

import re
from functools import cache
from html import escape
from pkgutil import get_data


@cache
def style(name: str) -> str:
    css = (get_data(__package__, f"{name}.css") or b"").decode("utf-8")  # In a scratch folder, `open` cannot reach it.
    return "<style>" + re.sub(r"/\*.*?\*/|\n *", "", css, flags=re.DOTALL) + "</style>"


def panel(body: str, kind: str = "") -> str:
    # MathJax would otherwise typeset whatever a student wrote between two dollar signs.
    return f'{style("panel")}<div class="bj-panel tex2jax_ignore mathjax_ignore {kind}">{body}</div>'


def prose(text: str) -> str:
    """Escaped text in which `this` is set as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))


def preformatted(text: str) -> str:
    is_drawing = re.search("[─-╿]|[+|]-{3}", text)  # It must scroll, since it makes no sense wrapped.
    return f"""<pre{' class="bj-unwrapped" tabindex="0"' if is_drawing else ""}>{escape(text)}</pre>"""


def download_button(path: str) -> str:
    """A button to download the file. Only the course's website shows it, and answers its click."""
    name = path.rpartition("/")[2]
    return f'<p><button hidden class="bj-download" value="{escape(path)}">Download {escape(name)}</button></p>'
