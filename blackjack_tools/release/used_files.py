"""Picks, of the files beside a master, those that some cells name or import. No other leaves that folder."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote

from blackjack_helpers.ipynb import Cell
from blackjack_tools.marking.source import libraries_of, package_of

# What stands between two parts of a path in `join('data', 'x')` and `Path('data') / 'x'`.
JOINT = re.compile(r"""['"]\)? *[,/] *[rf]?['"]""")
# 'data/', 'data/*.csv' and f'cards/{name}.png'. One that fits a file of any name, such as '*.csv', names none.
PATTERN = re.compile(r"""['"`](?:\./)?(\w[^'"`*{\n]*(?:/|[*{][^'"`\n]*))['"`]""")
LISTED_FOLDER = re.compile(r"""(?:listdir|scandir|walk|Path|join)\(['"]([^'"\n]+)['"]""")


def files_used(cells: Sequence[Cell], beside: Mapping[str, Path]) -> dict[str, bytes]:
    """Includes what those modules name or import in turn. No notebook is ever picked."""
    waiting = {name: path for name, path in beside.items() if path.suffix != ".ipynb"}
    readers = [(cell["source"], cell["cell_type"] == "code", "") for cell in cells] if waiting else []
    used = {}
    for text, is_code, folder in readers:
        mentions = _Mentions(text, is_code)
        for name in [name for name in waiting if name in mentions or name.removeprefix(f"{folder}/") in mentions]:
            used[name] = waiting.pop(name).read_bytes()
            if name.endswith(".py"):
                readers.append((used[name].decode("utf-8-sig", "replace"), True, posixpath.dirname(name)))
    return dict(sorted(used.items()))


def files_used_by_code(cells: Sequence[Cell], beside: Mapping[str, Path]) -> dict[str, bytes]:
    return files_used([cell for cell in cells if cell["cell_type"] == "code"], beside)


class _Mentions:
    def __init__(self, text: str, is_code: bool) -> None:
        self.modules = {package_of(module) for module in libraries_of([text] if is_code else [])}
        text = re.sub(r"\\+", "/", normalize("NFC", unquote(text)))
        joined = JOINT.sub("/", text)
        self.text = f"{text}\n{joined}"
        patterns = [re.sub(r"\{.*?\}|(?<=/)$", "*", pattern) for pattern in PATTERN.findall(self.text)]
        self.patterns = patterns + [f"{folder}/*" for folder in LISTED_FOLDER.findall(joined)]

    def __contains__(self, path: str) -> bool:
        path = normalize("NFC", path)  # macOS may store an accent apart from its letter.
        # A name with no ending may also be an ordinary word, so it counts only in quotes or a link.
        before, after = (r"(?<![\w./-])", r"(?![\w/-]|\.\w)") if re.search("[./]", path) else ("['\"`(]", "['\"`)]")
        return (
            bool(re.search(rf"{before}(\./)?{re.escape(path)}{after}", self.text))
            or any(fnmatchcase(path, pattern) for pattern in self.patterns)
            or (path.endswith(".py") and path.removesuffix(".py").partition("/")[0] in self.modules)
        )
