import base64
import json
import random

import pytest

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import parse_notebook, read_notebook, write_notebook

CARDS = "┌───┐\n│ ♠ │░░░\n└───┘\n" * 200
PICTURE = base64.b64encode(random.Random(0).randbytes(30_000)).decode("ascii")


def notebook_of(source):
    cell = {"source": source, "metadata": {}, "outputs": [{"data": {"image/png": PICTURE}}]}
    return {"cells": [cell], "metadata": {}}


@pytest.mark.parametrize(
    ("source", "encoding"),
    [
        *((CARDS, encoding) for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]),
    ],
    ids=lambda value: value[:15],
)
def test_a_notebook_reads_the_same_however_it_was_saved(source, encoding):
    notebook = notebook_of(source)
    text = json.dumps(notebook, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    assert parse_notebook(text.encode(encoding)) == notebook


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        ('{"cells": ["┐┐'.encode()[:-1], "cut short"),
        (b'{"cells": [' + bytes(100), "cut short"),
        (b"%PDF-1.7\n\x81\0", "not a notebook"),
        (b"[]", "no cells"),
        (b'{"cells": [\r\n<<<<<<< HEAD\r\n1\r\n=======\r\n2\r\n>>>>>>> main\r\n]}', "git conflict markers"),
        ("<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> main".encode("utf-16"), "git conflict markers"),
        (b'{"nbformat": 3, "worksheets": [{"cells": []}]}', "nbformat 3"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"\n<!DOCTYPE html><html>", "web page, not a notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_notebook_names_the_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        parse_notebook(data)


def test_a_notebook_is_written_in_utf_8_with_plain_line_ends(tmp_path):
    notebook, path = notebook_of("♠ and half an emoji: \ud83d"), tmp_path / "a.ipynb"
    write_notebook(notebook, path)
    assert "♠".encode() in path.read_bytes() and b"\r" not in path.read_bytes()
    assert read_notebook(path) == notebook
