"""Weighs what two students share. Evidence is counted roughly in bits of surprise."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import log2, sqrt
from statistics import median

from blackjack_tools.grading.similarity.answers import Answers
from blackjack_tools.grading.similarity.traits import WHOLE, Kind, Trait

# What one trait is worth when only two students have it. The numbers here were tuned: see benchmarks/README.md.
BITS = {
    Kind.PLAIN_CODE: 0.02,
    Kind.UNUSUAL_CODE: 0.08,
    Kind.PHRASE: 0.7,
    Kind.MISSPELLING: 3,
    Kind.NAME: 0.5,
    Kind.WHOLE_TEXT: 0.5,
    Kind.WHOLE_CODE: 0,
    Kind.MISTAKE: 2,
}
HABITS = (Kind.MISSPELLING, Kind.NAME)
BY_CHANCE = 2  # bits in each answer
SUBSTANTIAL = 5  # bits. A smaller match gets only part of the credit for being rare.
LARGE_CLASS = 200  # shows by itself which whole answers are plain
WHOLE_BONUS = 1.3
RING, FEW, MANY = 6, 12, 50  # students


@dataclass(frozen=True)
class Pair:
    student: str
    other: str | None  # None is the master, which leaves "master" free to be a student's id
    bits: float
    shared: Mapping[str, Sequence[Trait]]
    """The evidence, by answer."""


class Index:
    """Who holds each trait, apart from those that the master or an older starter explains."""

    def __init__(self, answers: Answers, starters: Mapping[str, set[Trait]]) -> None:
        self.students = answers.students
        self.holders: dict[str, dict[Trait, list[str]]] = {}
        for name, master in answers.master.items():
            holders = defaultdict(list)
            for student, work in self.students.items():
                for trait in work[name].traits:
                    holders[trait].append(student)
            explained = {*master.traits, *starters.get(name, ())}
            self.holders[name] = {each: who for each, who in holders.items() if len(who) > 1 and each not in explained}

    def pairs(self) -> list[Pair]:
        nearest = {student: self._nearest(student) for student in self.students}
        candidates = {(min(one, other), max(one, other)) for one, others in nearest.items() for other in others}
        pairs = [pair for candidate in candidates if (pair := self._compare(*candidate)).bits]
        started = [student for student, work in self.students.items() if any(each.traits for each in work.values())]
        best: dict[str | None, float] = dict.fromkeys(started, 0)
        for pair in sorted(pairs, key=lambda pair: pair.bits):
            best[pair.student] = best[pair.other] = pair.bits
        enough = _enough(median(best.values() or [0]), len(self.students))
        return [pair for pair in pairs if pair.bits >= enough]

    def _nearest(self, student: str) -> list[str]:
        """A trait that many hold leads only to the first of them, which is enough to find a large ring."""
        votes: dict[str, float] = defaultdict(float)
        for name, answer in self.students[student].items():
            for trait in answer.traits:
                if holders := self.holders[name].get(trait):
                    is_whole = trait[0] in WHOLE
                    bits = _bits(trait, len(holders)) + (self._surprise(len(holders)) if is_whole else 0)
                    for other in holders if len(holders) <= (MANY if is_whole else FEW) else holders[:1]:
                        votes[other] += bits
        votes.pop(student, None)
        return sorted(votes, key=lambda other: (-round(votes[other], 3), other))[: RING - 1]

    def _compare(self, student: str, other: str) -> Pair:
        common, habits = {}, set[Trait]()
        for name, holders in self.holders.items():
            both = set(self.students[student][name].traits).intersection(self.students[other][name].traits)
            common[name] = {trait: holders[trait] for trait in both - habits if trait in holders}
            habits.update(trait for trait in common[name] if trait[0] in HABITS)  # Each counts once in a notebook.
        accomplices = _ring(common.values()) - {student, other}
        total, shared = 0.0, {}
        for name, holders in common.items():
            counts = {trait: len(who) for trait, who in holders.items()}
            if accomplices:
                counts |= {trait: len(set(who) - accomplices) for trait, who in holders.items() if len(who) <= FEW}
            if counts and (bits := self._weigh(counts) - BY_CHANCE) > 0:
                rare = max(FEW, 2 * min(counts.values()))
                total, shared[name] = total + bits, [trait for trait, count in counts.items() if count <= rare]
        return Pair(student, other, total, shared)

    def _weigh(self, counts: Mapping[Trait, int]) -> float:
        """How much is shared, and how rare it is. One answer's traits come together, so only the rarest counts."""
        size = len(self.students)
        amount = sum(_bits(trait, count) for trait, count in counts.items())
        whole = min((count for trait, count in counts.items() if trait[0] in WHOLE), default=size)
        return amount + max(
            self._surprise(min(counts.values())) * min(1, amount / SUBSTANTIAL),
            self._surprise(whole) * min(1, amount / SUBSTANTIAL + size / LARGE_CLASS) * WHOLE_BONUS,
        )

    def _surprise(self, holders: int) -> float:
        return log2(len(self.students) / holders)


def _enough(usual: float, size: int) -> float:
    """The likeness that counts: well above that of nearest neighbours, which in a small class may be copying."""
    above_the_usual = max(15, 1.5 * usual + 5)
    always_enough = 8 + 3 * log2(size / 2)
    return min(above_the_usual, always_enough)


def _ring(common: Iterable[Mapping[Trait, Sequence[str]]]) -> set[str]:
    """Those who have a pair's rare traits in most of the answers too. They must not make those traits look usual."""
    rare = [few for holders in common if len(few := [who for who in holders.values() if len(who) <= FEW]) > 1]
    alike: Counter[str] = Counter()
    for answer in rare:
        held = Counter(chain.from_iterable(answer))
        alike.update(student for student, count in held.items() if 2 * count >= len(answer))
    return {student for student, answers in alike.items() if answers >= max(2, len(rare) / 2)}


def _bits(trait: Trait, holders: int) -> float:
    return BITS[trait[0]] * sqrt(2 / holders * min(1, FEW / holders))
