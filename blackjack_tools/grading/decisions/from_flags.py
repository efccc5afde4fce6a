"""Makes decisions of a run's flags. A flag that says nothing new makes none."""

from collections.abc import Sequence
from contextlib import suppress

from blackjack_helpers.errors import UserError
from blackjack_tools.grading.decisions.kept import FLAGS, THE_CLASS, About
from blackjack_tools.grading.markbook import Markbook
from blackjack_tools.grading.options import Options
from blackjack_tools.grading.records import Delivery
from blackjack_tools.grading.rules import Rules, by_student
from blackjack_tools.lms import Deadline
from blackjack_tools.lms.deadlines import read_extensions
from blackjack_tools.lms.roll import not_a_pair
from blackjack_tools.lms.times import parse_time


def decide_matches(book: Markbook, options: Options) -> list[str]:
    """Returns the students."""
    pairs = list(map(book.record.roll.read_pair, options.match))
    for student, known_as in pairs:
        if book.record.roll.pairs.get(student) != known_as:
            book.record.decisions.make(About.MATCH, [student], known_as, "--match")
    book.overridden_matches = book.follow_matches()
    return [student for student, _ in pairs]


def refuse_matches_without_work(book: Markbook, students: Sequence[str]) -> None:
    for student in sorted({*students} - book.record.people().keys()):
        raise not_a_pair(f"{student}={book.record.roll.pairs.get(student, 'ID')}")


def decide_rules(book: Markbook, options: Options, deliveries: Sequence[Delivery]) -> list[str]:
    """A flag is for the students whose files came with it, or for everyone if none did. Returns warnings."""
    rules, decisions = book.rules(), book.record.decisions
    Deadline.parse(options.due, options.timezone, options.attempt, options.penalty)
    warnings = []
    for lapsed in filter(rules.has_lapsed, decisions.standing()):
        lapsed.is_withdrawn = True
        warnings.append(f"course.toml has changed, and takes the place of decision {lapsed.number} ({lapsed.source}).")
    students = [each.person.student for each in deliveries]
    for about in (about for about in FLAGS if options.is_typed(about)):
        value = getattr(options, about)
        if options.is_for_one_student:
            _decide_own(rules, deliveries[0], about, value)
        else:
            _decide_for_many(book, rules, students, about, value)
    if options.handed_in and (digest := deliveries[0].last.digest):
        time = parse_time(options.handed_in, rules.deadline(students[0]).zone).isoformat()
        if not (before := decisions.last(students[0], About.HANDED_IN, digest)) or before.value != time:
            decisions.make(About.HANDED_IN, students, time, "--handed-in", digest=digest)
    return warnings


def decide_extensions(book: Markbook, options: Options) -> list[str]:
    """Returns warnings."""
    register, decisions, warnings = book.register(), book.record.decisions, []
    for waiting in decisions.standing(About.EXTENSION):
        with suppress(UserError):  # A doubtful name goes on being listed.
            person = register.find(waiting.students[0])
            if person and waiting.students[0] != person.student in register.people:
                decisions.rename(waiting, person.student)
    typed = options.extensions if options.is_typed("extensions") else None
    for student, extension in by_student(read_extensions(typed) if typed else [], register).items():
        last, given = decisions.last(student, About.EXTENSION), decisions.on(student, About.EXTENSION)
        if last and last.value == extension.until:
            continue
        if last and last.source != str(typed) and any(each.value == extension.until for each in given):
            warnings.append(f"{extension.where} was not entered, as decision {last.number} has since replaced it.")
        else:
            decisions.make(About.EXTENSION, [student], extension.until, str(typed))
    return warnings


def _decide_own(rules: Rules, delivery: Delivery, about: About, value: object) -> None:
    student, digest = delivery.person.student, delivery.last.digest
    flag, usual = rules.flag(student, about), rules.value(student, about, with_own=False)
    if not (flag and flag.is_own and flag.value == value):
        is_exception = usual not in (None, value)
        rules.decisions.make(
            about, [student], value, f"--{about}", digest=digest, is_own=True, is_exception=is_exception
        )


def _decide_for_many(book: Markbook, rules: Rules, students: list[str], about: About, value: object) -> None:
    if not students:
        kinds = (about, About.LATENESS) if about in (About.DUE, About.PENALTY) else (about,)
        for own in (each for kind in kinds for each in rules.decisions.standing(kind) if each.is_own):
            own.is_withdrawn = not own.is_exception and own.value != value
    downloaded = {each.person.student for each in book.record.deliveries if not each.decision}
    is_for_everyone = not students or downloaded <= {*students}
    reached = [THE_CLASS, *book.record.people()] if is_for_everyone else students
    if any(rules.value(student, about, with_own=False) != value for student in reached):
        whom = [THE_CLASS] if is_for_everyone else students
        rules.decisions.make(about, whom, value, f"--{about}", in_settings=rules.in_settings(about))
