"""Says what a pair shares, and marks it in both answers."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

from blackjack_tools.grading.similarity.answers import Answer, Answers
from blackjack_tools.grading.similarity.pairs import Pair
from blackjack_tools.grading.similarity.traits import CODE, Kind, Trait, traits_in

MOST_WORDS, LONGEST_QUOTE = 3, 80
AS_A_WHOLE = {  # The first that holds is said.
    Kind.WHOLE_TEXT: "the same text",
    Kind.MISTAKE: "the same wrong code",
    Kind.WHOLE_CODE: "the same code, apart from names, comments and layout",
}
Marked = list[tuple[str, bool]]  # An answer in pieces, and whether each is shared.


@dataclass(frozen=True)
class SideBySide:
    question: str
    finding: str
    left: Marked
    right: Marked


@dataclass(frozen=True)
class Likeness:
    pair: Pair
    answers: Answers

    @property
    def other(self) -> str:
        return self.pair.other or "master"

    @property
    def evidence(self) -> str:
        return "; ".join(f"{name}: {self._finding(name)}" for name in self.pair.shared)

    def side_by_side(self) -> Iterator[SideBySide]:
        ours = self.answers.students[self.pair.student]
        theirs = self.answers.students[self.pair.other] if self.pair.other else self.answers.master
        for name, traits in self.pair.shared.items():
            left, right = (self._marked(name, work[name], set(traits)) for work in (ours, theirs))
            yield SideBySide(name, self._finding(name), left, right)

    def _finding(self, name: str) -> str:
        traits = self.pair.shared[name]
        kinds = {kind for kind, _ in traits}
        findings = [words for kind, words in AS_A_WHOLE.items() if kind in kinds][:1]
        if not findings and kinds.intersection(CODE):
            findings.append("stretches of the same code")
        if Kind.PHRASE in kinds:
            phrases = {trait for trait in traits if trait[0] is Kind.PHRASE}
            pieces = self._marked(name, self.answers.students[self.pair.student][name], phrases)
            longest = " ".join(max((text for text, is_shared in pieces if is_shared), key=len).split())
            findings.append(f'the wording "{longest[:LONGEST_QUOTE]}"')
        for kind, label in ((Kind.MISSPELLING, "the spelling"), (Kind.NAME, "the name")):
            words = sorted(word for each, word in traits if each is kind)
            findings += [f'{label} "{word}"' for word in words[:MOST_WORDS]]
        return ", ".join(findings)

    def _marked(self, name: str, answer: Answer, shared: Collection[Trait]) -> Marked:
        places = set[int]()
        for trait, start, end in traits_in(answer.text, self.answers.is_code[name], self.answers.given):
            if trait in shared:
                places.update(range(start, end))
        runs = groupby(enumerate(answer.text), key=lambda each: each[0] in places)
        return [("".join(letter for _, letter in run), is_shared) for is_shared, run in runs]
