"""Adds a download, or one file, to a lesson's record, with each submission under its student's lasting key."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_tools.grading.decisions.kept import About
from blackjack_tools.grading.formgrader import is_our_copy
from blackjack_tools.grading.markbook import Markbook
from blackjack_tools.grading.options import Options
from blackjack_tools.grading.records import Delivery, KeptFile
from blackjack_tools.grading.work import Work
from blackjack_tools.lms import Person, Register, Roll, Submission, Unreadable, read_submissions
from blackjack_tools.lms.files import File
from blackjack_tools.lms.intake import read_collected
from blackjack_tools.lms.owners import is_named_for
from blackjack_tools.lms.students import Students
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.mend.repair import answers_begun


def read_new_work(book: Markbook, assignment: Assignment, source: Path, options: Options) -> list[Delivery]:
    course, lesson, work_in = book.store.course, book.lesson, partial(answers_begun, assignment)
    is_collected = source.resolve() == course.submitted
    if is_collected and not course.has_usual_structure:
        submissions = read_collected(course.collected(lesson), source, lesson, work_in)
    else:
        submissions = read_submissions(source, lesson, work_in, options.student)
    if is_collected:
        submissions = [each for each in submissions if not is_our_copy(course, each.person.student, lesson)]
    if options.handed_in and len(submissions) != 1:
        raise UserError("--handed-in gives the time of one student's file. Name that file as SUBMISSIONS.")
    labelled = [each.person for each in submissions]
    if options.student:
        people = [_named(book.register(), options.student, person) for person in labelled]
    else:
        people = _known_in_this_lesson(labelled, book)
    if not is_collected:  # nbgrader knows those by their folders.
        people = _known_in_other_lessons(people, book)
    place = course.place_of(source)
    return [_delivery(each, person, place, book) for each, person in zip(submissions, people, strict=True)]


def add_download(book: Markbook, deliveries: Sequence[Delivery]) -> None:
    """What a source has delivered before is nothing new, so an old download undoes nothing."""
    last = {(each.person.student, each.source): each for each in book.record.deliveries if not each.decision}
    for delivery in deliveries:
        earlier = last.get((delivery.person.student, delivery.source))
        if earlier and _contents(earlier) == _contents(delivery):
            earlier.person, earlier.notes = delivery.person, delivery.notes
        else:
            book.record.deliveries.append(delivery)


def add_own_file(book: Markbook, delivery: Delivery, counting: Work | None, is_named: bool) -> list[str]:
    """Decides that this file counts. Returns warnings."""
    student, file, decisions = delivery.person.student, delivery.last, book.record.decisions
    delivery.is_known_by_name = not (is_named or delivery.lms)
    if counting and file.digest == counting.file.digest and delivery.problem == counting.delivery.problem:
        if not file.is_timed or file.arrival(delivery.lms) == counting.file.arrival(counting.delivery.lms):
            return []
    elif counting:
        _refuse_a_namesake(counting.delivery, delivery, book.lesson)
    twins = [each for each in decisions.standing(About.FILE) if file.digest == each.digest != ""]
    name = file.name or Path(delivery.source).name
    delivery.decision = decisions.make(About.FILE, [student], name, "the command line", digest=file.digest).number
    book.record.deliveries.append(delivery)
    warnings = [
        f"{name} was also given to {twin.students[0]}. If that was a slip: blackjack decisions --withdraw {twin.number}"
        for twin in twins
        if is_named and twin.students != [student] and twin.value == name
    ]
    if counting and counting.file.digest != file.digest:
        warnings.append(
            f"{student}: {name} REPLACES this student's earlier work, {counting.file.name or counting.unreadable}. "
            f"To take that back: blackjack decisions --withdraw {delivery.decision}"
        )
    return warnings


def add_worksheet(book: Markbook) -> None:
    """Adds the times and drafts in Moodle's worksheet to the files of its last download."""
    deliveries = book.record.by_student()
    for student, entry in book.register().matching.rows.items():
        from_moodle = [each.last for each in deliveries[student] if each.lms == "Moodle"]
        if from_moodle and (status := entry.status).has_work:
            file = from_moodle[-1]
            file.time, file.marked_late = status.time.isoformat() if status.time else "", status.is_late
            file.seconds_late, file.is_draft = status.late_by.total_seconds() if status.late_by else 0, status.is_draft
    if extended := [until for entry in book.record.roll.entries.values() if (until := entry.status.extension)]:
        book.record.extended_in_moodle = max(extended).isoformat()


def _named(register: Register, student: str, in_file_name: Person) -> Person:
    try:
        known = register.find(student)
    except UserError as doubt:
        raise UserError(f"--student: {doubt}") from None
    if known and (known.lms, known.lms_id) == (in_file_name.lms, in_file_name.lms_id):
        return replace(known, feedback_name=in_file_name.feedback_name or known.feedback_name)
    return known or in_file_name


def _known_in_this_lesson(labelled: Sequence[Person], book: Markbook) -> list[Person]:
    register = book.register()
    # Many systems' file names ignore case, so `Ada` comes again as `ada`.
    keys = {each.label.casefold(): key for key, own in book.record.by_student().items() for each in own}
    keys = {key.casefold(): key for key in register.people} | keys
    known = [register.people.get(keys.get(each.student.casefold(), "")) or register.same_as(each) for each in labelled]
    # Where one download has two files of one person's, nothing says which counts. They stay apart, and are listed.
    uses = Counter(person.student for person in known if person)
    return [
        replace(new, student=old.student) if old and (uses[old.student] == 1 or old.student == new.student) else new
        for new, old in zip(labelled, known, strict=True)
    ]


def _known_in_other_lessons(people: list[Person], book: Markbook) -> list[Person]:
    """A newcomer keeps the key that an LMS's download gave them before. Moodle numbers each lesson's people anew."""
    here = book.record.attendance(book.lesson)
    new = {each.student for each in people} - {*here.people, *here.roll.standing}
    if not new or not (lessons := book.other_lessons()):
        return people
    here, keys = replace(here, people={each.student: each for each in people} | dict(here.people)), {}
    for student in Students([*lessons, here], {}, Roll()).all:
        first, now = next((each for each in student.works.values() if each.lms), None), student.works.get(here.name)
        if first and now and now.student in new:
            keys[now.student] = first.student
    uses = Counter(keys.get(key, key) for key in here.people)
    if len(uses) < len(here.people):  # A key that two would share goes to neither.
        keys = {label: key for label, key in keys.items() if uses[key] == 1 and key not in here.people}
    return [replace(each, student=keys.get(each.student, each.student)) for each in people]


def _delivery(submission: Submission, person: Person, place: str, book: Markbook) -> Delivery:
    lesson, claimed = book.lesson, submission.person
    delivery = Delivery(person, claimed.student, claimed.lms, place, [], submission.problem, list(submission.notes))
    try:
        for attempt in submission.attempts:
            file, time = attempt.file, attempt.time.isoformat() if attempt.time else ""
            is_renamed = file.parts[-2:-1] == (lesson,) and not is_named_for(lesson, file)
            digest = book.store.keep(lesson, file.read())
            delivery.attempts.append(KeptFile(file.name, digest, is_renamed, attempt.upload, time, attempt.marked_late))
    except Unreadable as problem:
        delivery.attempts, delivery.problem = [], str(problem)
    return delivery


def _contents(delivery: Delivery) -> object:
    """Moodle's times are not in its download."""
    return delivery.problem, [each.digest if delivery.lms == "Moodle" else each for each in delivery.attempts]


def _refuse_a_namesake(old: Delivery, new: Delivery, lesson: str) -> None:
    """Refuses a second file that only its name identifies. Two students may each send homework.ipynb."""
    student = old.person.student
    is_anyones = is_named_for(lesson, File((new.last.name,), Path())) and student.startswith(lesson)
    if old.is_known_by_name and new.is_known_by_name and (is_anyones or not old.source.endswith(new.source)):
        raise UserError(
            f"Another file was already graded as {student!r} ({old.source}), and only its name says whose this one "
            f'is. Add --student ID. If it is the same student\'s, that is --student "{student}".'
        )
