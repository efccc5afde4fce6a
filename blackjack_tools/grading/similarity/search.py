"""Looks through one lesson's submissions, and returns the pairs that a person should see."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import read_notebook, stamp_of
from blackjack_tools.grading.records import Store
from blackjack_tools.grading.similarity.answers import Answers
from blackjack_tools.grading.similarity.evidence import Likeness
from blackjack_tools.grading.similarity.master_copies import copies_of_the_master
from blackjack_tools.grading.similarity.pairs import Index
from blackjack_tools.grading.work import Work
from blackjack_tools.marking.assignment import Assignment


def find_similar(
    assignment: Assignment,
    master: Mapping[str, str],
    works: Sequence[Work],
    releases: Mapping[str, Mapping[str, str]],
) -> list[Likeness]:
    """Finds similar pairs, the strongest first. `releases` has the cells' fingerprints of each release in use."""
    if not (readable := [work for work in works if not work.unreadable]):
        return []
    answers = Answers(assignment, master, readable)
    pairs = list(copies_of_the_master(answers))
    explained = {pair.student for pair in pairs}
    index = Index(answers, answers.older_starters(releases))
    pairs += [pair for pair in index.pairs() if not {pair.student, pair.other} <= explained]
    pairs.sort(key=lambda pair: (-round(pair.bits, 3), pair.student, pair.other or ""))
    return [Likeness(pair, answers) for pair in pairs]


def releases_of(works: Sequence[Work], store: Store, lesson: str) -> dict[str, dict[str, str]]:
    """The cells' fingerprints in each release that these students worked from."""
    found = {}
    for release, digest in {each.grading.release: each.file.digest for each in works if not each.unreadable}.items():
        with suppress(UserError):  # A script has no stamp.
            if isinstance(cells := stamp_of(read_notebook(store.file_path(lesson, digest))).get("cells"), dict):
                found[release] = cells
    return found
