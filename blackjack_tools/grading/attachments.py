"""Pictures that a student pasted into a written answer."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import Cell, read_notebook
from blackjack_tools.marking.assignment import grade_id_of

KIND = r"image/(?:png|jpeg|gif|webp|bmp|avif|svg\+xml)"
BASE64 = r"[A-Za-z0-9+/]+=*"
# Jupyter keeps a picture beside the text, and Colab within it. People write the tag to set a width.
PICTURE = re.compile(
    r"""!\[(?P<label>[^\[\]\n]*)\]\(\s*<?(?P<target>(?:attachment:|data:image/)(?:[^()\n">]|\([^()\n]*\))*+)"""
    r""">?\s*+(?:"[^"\n]*")?\s*+\)"""
    r"""|<img\s[^<>]*?src\s*=\s*["']?(?P<src>(?:attachment:|data:image/)[^"'<>]*+)[^<>]*+>?""",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Picture:
    name: str
    label: str
    kind: str
    data: str

    @property
    def url(self) -> str:
        return f"data:{self.kind};base64,{self.data}"


def has_pictures(text: str) -> bool:
    return "attachment:" in text or "data:image/" in text


def pieces_of(cell: Cell) -> list[str | Picture]:
    """The cell's text and its pictures, in order. One that is missing, or is no image, becomes words."""
    text = cell["source"]
    attachments = cell["attachments"] if isinstance(cell.get("attachments"), dict) else {}
    pieces: list[str | Picture] = []
    start = 0
    for found in PICTURE.finditer(text):
        picture = _picture((found["target"] or found["src"]).strip(), found["label"], attachments)
        pieces += [text[start : found.start()], picture or "[a picture that is not in the notebook]"]
        start = found.end()
    pieces.append(text[start:])
    # Markdown has further ways to name a picture. Those go at the end.
    words = unquote("".join(piece for piece in pieces if isinstance(piece, str)))
    others = [_picture(name, "", attachments) for name in attachments if f"attachment:{name}" in words]
    return pieces + [picture for picture in others if picture]


def _picture(target: str, label: str, attachments: dict[str, object]) -> Picture | None:
    name = target.removeprefix("attachment:")
    if inline := re.fullmatch(r"data:([^;]+);base64,(.*)", target):
        forms: object = {inline[1]: inline[2]}
    else:
        forms = attachments.get(name) or attachments.get(unquote(name))
    for kind, lines in forms.items() if isinstance(forms, dict) else ():
        data = re.sub(r"\s", "", "".join(map(str, lines)) if isinstance(lines, list) else str(lines))
        if re.fullmatch(KIND, kind) and re.fullmatch(BASE64, data):
            return Picture(name, label or "pasted picture", kind, data)
    return None


def illustrated_answers(autograded: Path, answers: dict[str, str]) -> dict[str, list[str | Picture]]:
    """Those of the answers that have pictures, by grade_id. The notebook is read only if there are any."""
    names = {name for name, text in answers.items() if has_pictures(text)}
    try:
        cells = read_notebook(autograded)["cells"] if names else []
    except UserError:
        return {}
    return {grade_id_of(cell): pieces_of(cell) for cell in cells if grade_id_of(cell) in names}


def without_picture_data(text: str) -> str:
    """The text without its pictures' data, for a spreadsheet."""
    return re.sub(rf"data:image/[\w+]+;base64,{BASE64}", "picture", text)


def with_pictures_cut_short(text: str) -> str:
    return re.sub(rf"(data:image/[\w+]+;base64,[A-Za-z0-9+/]{{99}}){BASE64}", r"\1", text)
