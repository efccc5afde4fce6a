"""Weighs what a student shares with the master, which is public, so that many may have handed it in."""

from collections import Counter
from collections.abc import Iterator
from math import log2

from blackjack_tools.grading.similarity.answers import Answer, Answers
from blackjack_tools.grading.similarity.pairs import BITS, BY_CHANCE, Pair
from blackjack_tools.grading.similarity.traits import CODE, Kind, Trait, names_in

RUN_BITS, RENAMED_RUN_BITS = 0.3, 0.2
NEARLY_ALL = 0.85
ENOUGH = 12


def copies_of_the_master(answers: Answers) -> Iterator[Pair]:
    """Finds copies of the master. Nobody writes its sentences by chance, but its code counts only where rare."""
    code = {name: {each for each in master.traits if each[0] in CODE} for name, master in answers.master.items()}
    code = {name: traits for name, traits in code.items() if traits}
    names = {name: names_in(answers.master[name].text) for name in code}
    follows = {
        student: {name for name, traits in code.items() if _has_nearly_all(work[name], traits)}
        for student, work in answers.students.items()
    }
    rest = [followed for followed in follows.values() if len(followed) < len(code)]
    followers = Counter(name for followed in rest for name in followed)
    for student, work in answers.students.items():
        unrenamed = {name for name in follows[student] if names[name] <= names_in(work[name].text)}
        is_whole = len(unrenamed) == len(work)
        themselves = 1 if len(follows[student]) < len(code) else 0
        total, shared = 0.0, {}
        for name, master in answers.master.items():
            both = set(master.traits).intersection(work[name].traits)
            traits = [each for each in both if each[0] is Kind.PHRASE]
            bits = BITS[Kind.PHRASE] * len(traits)
            if name in follows[student]:
                by_length = len(code[name]) * (RUN_BITS if name in unrenamed else RENAMED_RUN_BITS)
                by_rarity = log2((len(rest) + 1) / (followers[name] - themselves + 0.1))
                bits += by_length if is_whole else min(by_length, by_rarity)
                traits += both & code[name]
            if bits > BY_CHANCE:
                total, shared[name] = total + bits - BY_CHANCE, traits
        if total >= ENOUGH:
            yield Pair(student, None, total, shared)


def _has_nearly_all(answer: Answer, traits: set[Trait]) -> bool:
    return len(traits.intersection(answer.traits)) >= NEARLY_ALL * len(traits)
