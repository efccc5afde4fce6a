"""Groups the class's failures by cause, for the report and for the projector."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.marking.result import Result

FEWEST_WHO_SHARE = 2


@dataclass(frozen=True)
class CommonMistake:
    exercise: str
    results: dict[str, Result]
    """By student."""

    @property
    def messages(self) -> dict[tuple[str, str], list[str]]:
        """Each different thing that was seen and said, with the students whom it is true of."""
        found = defaultdict(list)
        for student, result in self.results.items():
            found[result.verdict.facts, _cause_in(result.verdict)].append(student)
        return found

    @property
    def example(self) -> Verdict:
        return next(iter(self.results.values())).verdict


@dataclass(frozen=True)
class Topic:
    """A mistake as the whole class may see it."""

    exercise: str
    mistake: str
    count: int
    facts: str
    advice: str
    is_hidden: bool


def common_mistakes(scorecards: Sequence[Scorecard]) -> list[CommonMistake]:
    """The most common first."""
    failures: dict[tuple[str, object], dict[str, Result]] = defaultdict(dict)
    for scorecard in scorecards:
        for test, result in scorecard.work.grading.results.items():
            if (verdict := result.verdict).status is Status.FAILING:
                failures[test.removeprefix("test_"), _cause_of(verdict)][scorecard.student] = result
    mistakes = [CommonMistake(exercise, results) for (exercise, _), results in failures.items()]
    return sorted(mistakes, key=lambda mistake: len(mistake.results), reverse=True)


def _cause_of(verdict: Verdict) -> object:
    """One name or failure can stand for several bugs, so the cause must agree too, apart from the code in it."""
    return verdict.mistake or verdict.facts, re.sub(r"`[^`]*`|[Ll]ine \d+", "", _cause_in(verdict))


def _cause_in(verdict: Verdict) -> str:
    """The lines after the first tell of one student's own code."""
    return verdict.advice.partition("\n")[0]


def topics_to_reteach(scorecards: Sequence[Scorecard]) -> list[Topic]:
    """A message can quote what an answer printed or returned, so only one that several students got is shown."""
    names = {each.student: _words(f"{each.student} {each.name} {each.work.person.lms_id}") for each in scorecards}
    topics = []
    for mistake in common_mistakes(scorecards):
        visible = {student: result.verdict for student, result in mistake.results.items() if not result.is_hidden}
        facts = _shared((verdict.facts, names[student]) for student, verdict in visible.items())
        advice = _shared((_cause_in(verdict), names[student]) for student, verdict in visible.items())
        if mistake.example.mistake or len(mistake.results) >= FEWEST_WHO_SHARE:
            name = mistake.example.mistake or ""
            topics.append(Topic(mistake.exercise, name, len(mistake.results), facts, advice, is_hidden=not visible))
    return topics


def _shared(messages: Iterable[tuple[str, set[str]]]) -> str:
    """The message that most students got, unless it holds a name of one of them. A copy can carry its author's."""
    counts, naming = Counter[str](), set()
    for message, name in messages:
        counts[message] += 1
        if name & _words(message):
            naming.add(message)
    shared = (message for message, count in counts.most_common() if count >= FEWEST_WHO_SHARE)
    return next((message for message in shared if message not in naming), "")


def _words(text: str) -> set[str]:
    """Short words and small numbers are in every message, and tell nobody apart."""
    return set(re.findall(r"[^\W_]{3,}", text.casefold()))
