"""Looks through one lesson's submissions, and returns the pairs that a person should see."""

from collections.abc import Mapping, Sequence

from blackjack_tools.grading.records import StudentRecord
from blackjack_tools.grading.similarity.answers import Answers
from blackjack_tools.grading.similarity.evidence import Likeness
from blackjack_tools.grading.similarity.master_copies import copies_of_the_master
from blackjack_tools.grading.similarity.pairs import Index
from blackjack_tools.marking.assignment import Assignment


def find_similar(
    assignment: Assignment,
    master: Mapping[str, str],
    records: Sequence[StudentRecord],
    releases: Mapping[str, Mapping[str, str]],
) -> list[Likeness]:
    """Finds similar pairs, the strongest first. `releases` has the cells' fingerprints of each release in use."""
    if not (readable := [record for record in records if not record.unreadable]):
        return []
    answers = Answers(assignment, master, readable)
    pairs = list(copies_of_the_master(answers))
    explained = {pair.student for pair in pairs}
    index = Index(answers, answers.older_starters(releases))
    pairs += [pair for pair in index.pairs() if not {pair.student, pair.other} <= explained]
    pairs.sort(key=lambda pair: (-round(pair.bits, 3), pair.student, pair.other or ""))
    return [Likeness(pair, answers) for pair in pairs]
