"""A student's feedback, the class's report and what to reteach, each as one page with no network and no script."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from blackjack_helpers.checks.verdict import Status, Verdict
from blackjack_helpers.pictures.panel import preformatted, prose, style
from blackjack_helpers.pictures.values import counted
from blackjack_tools.grading.attachments import Picture
from blackjack_tools.grading.markdown import html_of, question_html
from blackjack_tools.grading.mistakes import common_mistakes, topics_to_reteach
from blackjack_tools.grading.scorecard import Scorecard
from blackjack_tools.grading.similarity.evidence import Likeness
from blackjack_tools.grading.summary import Concern
from blackjack_tools.marking.assignment import Assignment, Question

MOST_TOPICS, MOST_PAIRS = 15, 100
BANDS = 10


def _verdict_panel(verdict: Verdict) -> str:
    """A verdict as HTML, without its style, which the page's head holds once."""
    return verdict.html().replace(style("panel"), "")


TEMPLATES = Environment(
    loader=PackageLoader(__package__, "templates", encoding="utf-8"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
TEMPLATES.filters.update(number="{:g}".format, percent="{:.0%}".format, counted=counted)
# These return HTML and escape what they are given, so only they are followed by `safe` in a template.
TEMPLATES.globals.update(
    style=style, prose=prose, verdict_panel=_verdict_panel, markdown=html_of, preformatted=preformatted
)


@dataclass(frozen=True)
class PassRate:
    question: Question
    passed: int
    """For a written question, those who have full marks."""
    waiting: int
    not_started: list[Scorecard]
    share: float


class FeedbackPages:
    def __init__(self, assignment: Assignment, version: str, shows_hidden: bool) -> None:
        written = [question for question in assignment.questions if question.is_written]
        asked = {question.name: question_html(assignment.cells_asking(question)) for question in written}
        self.shared: dict[str, object] = {"code": "".join(assignment.code)}
        self.shared |= {
            "assignment": assignment,
            "asked": asked,
            "tests_version": version,
            "shows_hidden": shows_hidden,
        }

    def of(self, scorecard: Scorecard, illustrated: Mapping[str, Sequence[str | Picture]]) -> str:
        template = TEMPLATES.get_template("feedback.html")
        return template.render(self.shared, scorecard=scorecard, work=scorecard.work, illustrated=illustrated)


def report_page(
    assignment: Assignment, scorecards: Sequence[Scorecard], concerns: Sequence[Concern], similar: Sequence[Likeness]
) -> str:
    readable = [scorecard for scorecard in scorecards if not scorecard.work.unreadable]
    return TEMPLATES.get_template("report.html").render(
        assignment=assignment,
        scorecards=scorecards,
        readable=readable,
        concerns=concerns,
        similar=similar,
        most={"pairs": MOST_PAIRS},
        by_key={scorecard.student: scorecard for scorecard in scorecards},
        **(_figures(assignment, readable) if readable else {}),
    )


def reteach_page(assignment: Assignment, scorecards: Sequence[Scorecard]) -> str:
    """The common mistakes, for a projector. The template is given nothing that is about one student."""
    readable = [scorecard for scorecard in scorecards if not scorecard.work.unreadable]
    topics = topics_to_reteach(readable)[:MOST_TOPICS]
    return TEMPLATES.get_template("reteach.html").render(lesson=assignment.name, count=len(readable), topics=topics)


def _figures(assignment: Assignment, scorecards: Sequence[Scorecard]) -> dict[str, object]:
    totals = [scorecard.total or 0 for scorecard in scorecards]
    return {
        "mean": statistics.fmean(totals),
        "median": statistics.median(totals),
        "bands": _bands(totals, assignment.maximum),
        "pass_rates": [_pass_rate(question, scorecards) for question in assignment.questions],
        "mistakes": common_mistakes(scorecards),
    }


def _bands(totals: Sequence[float], maximum: float) -> dict[str, int]:
    """How many totals lie in each tenth of the maximum."""
    labels = [f"{10 * band}–{10 * band + 9}%" for band in range(BANDS - 1)] + ["90%+"]
    counts = dict.fromkeys(labels, 0)
    for total in totals:
        band = int(round(BANDS * total / (maximum or 1), 6))
        counts[labels[max(0, min(band, BANDS - 1))]] += 1
    return counts


def _pass_rate(question: Question, scorecards: Sequence[Scorecard]) -> PassRate:
    marks = [scorecard.marks[question.name] for scorecard in scorecards]
    if question.is_written:
        passed = sum((mark.score or 0) >= question.points for mark in marks)
        not_started = [each for each, mark in zip(scorecards, marks, strict=True) if mark.by_test == 0]
    else:
        statuses = [(each, each.work.grading.results[question.name].verdict.status) for each in scorecards]
        passed = sum(status is Status.PASSED for _, status in statuses)
        not_started = [each for each, status in statuses if status is Status.NOT_STARTED]
    return PassRate(question, passed, sum(mark.score is None for mark in marks), not_started, passed / len(marks))
