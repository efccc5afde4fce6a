"""Every page and heading that the manual or the code points to exists."""

import re

from tests.course import ROOT
from tests.manual import CODE_BLOCK

FOLDERS = ("benchmarks", "blackjack_helpers", "blackjack_tools", "docs", "solutions", "tests")
OTHERS_FILES = {"frozen", "node_modules", ".ipynb_checkpoints"}


def files(*suffixes):
    paths = [*ROOT.iterdir(), *(path for folder in FOLDERS for path in (ROOT / folder).rglob("*"))]
    return [path for path in paths if path.suffix in suffixes and OTHERS_FILES.isdisjoint(path.relative_to(ROOT).parts)]


def prose_of(page):
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def references():
    """Each is the file that refers, the file that it means, and an anchor or ""."""
    for page in files(".md"):
        for path, anchor in re.findall(r'(?:\]\(|src=")(?!\w+:)([^)"#]*)#?([^)"]*)', prose_of(page)):
            yield page, (page.parent / path if path else page), anchor
    for source in files(".py", ".js", ".html", ".ipynb", ".toml", ".md"):
        for path in re.findall(r"\bdocs/[\w-]+\.md", source.read_text(encoding="utf-8")):
            yield source, ROOT / path, ""


def test_every_link_leads_somewhere():
    found = list(references())
    broken = [
        f"{source.relative_to(ROOT)}: {target.name}#{anchor}"
        for source, target, anchor in found
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert found and not broken, "\n".join(broken)
