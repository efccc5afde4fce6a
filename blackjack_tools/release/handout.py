"""What a kit or a site holds: the student copies of every lesson, or of those up to one."""

import re
from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import nbformat

from blackjack_helpers.ipynb import Notebook, fingerprint, stamp_of
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.packages import Files

LINK_TO_A_LESSON = re.compile(r"\[(?P<words>[^\[\]]+)\]\(\.\./(?P<lesson>[^/()]+)/[^()]*\)")


@dataclass
class Handout:
    lessons: Mapping[str, Assignment]
    later: Sequence[str] = ()
    """The lessons of the course that are not out yet."""

    def files(self) -> Files:
        """The student copies and their files, by their paths from notebooks/."""
        files: Files = {}
        for lesson, assignment in self.lessons.items():
            notebook = nbformat.from_dict(_without_links_to(self.later, assignment.release))
            files[Path(lesson, f"{lesson}.ipynb")] = (nbformat.writes(notebook) + "\n").encode("utf-8")
            files |= {Path(lesson, name): data for name, data in assignment.files.items()}
        return files


def _without_links_to(later: Collection[str], release: Notebook) -> Notebook:
    """Puts words in place of links to later lessons. It stays the same release, so nobody is asked to update."""

    def reworded(link: re.Match[str]) -> str:
        lesson = unquote(link["lesson"])
        where = f"(in the folder `{lesson}`, once your instructor has handed it out)"
        return f"{link['words']} {where}" if lesson in later else link[0]

    notebook = deepcopy(release)
    for cell in notebook["cells"]:
        text = LINK_TO_A_LESSON.sub(reworded, cell["source"])
        if cell["cell_type"] == "markdown" and text != cell["source"]:
            cell["source"] = text
            stamp_of(notebook).get("cells", {})[cell.get("id")] = fingerprint(text)
    return notebook
