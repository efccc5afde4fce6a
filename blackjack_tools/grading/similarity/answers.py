"""The class's answers and the master's as traits, without what the course itself handed out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from blackjack_helpers.checks.catalogue import exercises_of
from blackjack_helpers.checks.verdict import Status
from blackjack_helpers.ipynb import fingerprint
from blackjack_tools.grading.similarity.traits import CODE, Given, Kind, Trait, shape_of, traits_in
from blackjack_tools.grading.work import Work
from blackjack_tools.marking.assignment import Assignment, is_answer

MOST_CHARACTERS = 6000


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    traits: tuple[Trait, ...]


class Answers:
    def __init__(self, assignment: Assignment, master: Mapping[str, str], works: Sequence[Work]) -> None:
        self.assignment, self.works = assignment, works
        self.is_code = {name: cell["cell_type"] == "code" for name, cell in assignment.cells.items() if is_answer(cell)}
        hints = [hint for exercise in exercises_of(assignment.name) for hint in exercise.hints]
        lesson = [cell["source"] for cell in assignment.release["cells"]]
        quoted_code = [code for text in (*lesson, *hints) for code in re.findall(r"`+(?:python)?([^`]+)`+", text)]
        self.given = Given([*lesson, *hints, *self._messages()], [*assignment.code, *quoted_code], master.values())
        self._one_of_each: dict[Trait, Trait] = {}
        self._read: dict[tuple[str, str, bool], Answer] = {}
        self.master = {name: self._answer(name, master.get(name, ""), False) for name in self.is_code}
        self.students = {work.student: self._answers_of(work) for work in works}

    def older_starters(self, releases: Mapping[str, Mapping[str, str]]) -> dict[str, set[Trait]]:
        """The starter code of older releases: what half of those who got that release have in the cell."""
        starters = defaultdict[str, set[Trait]](set)
        for release, fingerprints in releases.items():
            works = [self.students[each.student] for each in self.works if each.grading.release == release]
            for name in self.is_code:
                cell = self.assignment.cells[name]
                if (older := fingerprints.get(cell["id"])) != fingerprint(cell["source"]):
                    answers = [work[name] for work in works]
                    holders = Counter(trait for answer in answers for trait in answer.traits)
                    starters[name] |= {trait for trait, count in holders.items() if 2 * count >= len(works)}
                    starters[name].update(*(each.traits for each in answers if fingerprint(each.text) == older))
        return starters

    def _messages(self) -> Iterator[str]:
        """Whatever a check can say, since a student may have pasted a message and then mended the answer."""
        sources = [path.read_bytes() for path in Path(str(files("blackjack_helpers.checks"))).rglob("*.py")]
        sources += [data for name, data in self.assignment.files.items() if name.endswith(".py")]
        yield from (re.sub(r"\{.*?\}|\\n", " ", source.decode("utf-8", "replace")) for source in sources)
        verdicts = (result.verdict for work in self.works for result in work.grading.results.values())
        yield from {f"{verdict.facts} {verdict.advice}" for verdict in verdicts}

    def _answers_of(self, work: Work) -> dict[str, Answer]:
        results = work.grading.results
        failing = {name for name, result in results.items() if result.verdict.status is Status.FAILING}
        wrong = {question.answer for question in self.assignment.questions if question.name in failing}
        return {name: self._answer(name, work.grading.answers.get(name, ""), name in wrong) for name in self.is_code}

    def _answer(self, name: str, text: str, is_wrong: bool) -> Answer:
        """Equal answers and equal traits are held once, which keeps a large class small."""
        key = name, text, is_wrong
        if key not in self._read:
            text = text[:MOST_CHARACTERS]
            traits = {trait for trait, _, _ in traits_in(text, self.is_code[name], self.given)}
            if traits:
                traits.add((Kind.WHOLE_TEXT, fingerprint(re.sub(r"""[\s'"]""", "", text))))
            if any(kind in CODE for kind, _ in traits):
                traits.add((Kind.MISTAKE if is_wrong else Kind.WHOLE_CODE, fingerprint(shape_of(text))))
            self._read[key] = Answer(text, tuple(self._one_of_each.setdefault(trait, trait) for trait in traits))
        return self._read[key]
