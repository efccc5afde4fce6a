"""The manual's code examples, found by their code so that no rewording or reordering of a page breaks a test."""

import re

from tests.course import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CODE_BLOCK = re.compile(r"^```\w*\n(.*?)^```", re.DOTALL | re.MULTILINE)


def example(code):
    """The one code block in the manual that holds this code."""
    blocks = {block for page in PAGES for block in CODE_BLOCK.findall(page.read_text(encoding="utf-8"))}
    found = [block for block in blocks if code in block]
    assert len(found) == 1, f"{len(found)} of the manual's examples hold {code!r}"
    return found[0]
