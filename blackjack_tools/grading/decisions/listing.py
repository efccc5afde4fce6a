"""Lists the decisions in words, and withdraws one."""

from collections.abc import Sequence

from blackjack_helpers.errors import UserError
from blackjack_helpers.pictures.values import counted
from blackjack_tools.course import Course
from blackjack_tools.grading.decisions.kept import FLAGS, THE_CLASS, About, Decision
from blackjack_tools.grading.gradebook.database import open_gradebook
from blackjack_tools.grading.markbook import Markbook
from blackjack_tools.grading.records import Store
from blackjack_tools.grading.summary import changed_totals
from blackjack_tools.marking.result import clean
from blackjack_tools.settings import read_settings

MOST_NAMED, COMMENT_SHOWN = 5, 40


def list_or_withdraw(course: Course, lesson: str | None, number: int | None) -> None:
    store, settings = Store(course), read_settings(course)
    if lesson and lesson not in store.lessons():
        course.master(lesson)
    books = []
    if lessons := [name for name in store.lessons() if lesson in (None, name)]:
        with store.locked(), open_gradebook(course) as gradebook:
            numbers = store.free_numbers()
            books = [Markbook(store, name, settings, gradebook, numbers) for name in lessons]
            for book in books:
                book.save_with_entries()
            if number is not None:
                return _withdraw(books, number)
            for book in books:
                _list(book)
    if number is not None:
        _withdraw([], number)
    has_any = any(book.record.decisions.standing() for book in books)
    print("To take one back: blackjack decisions --withdraw N" if has_any else "There are no decisions yet.")


def _list(book: Markbook) -> None:
    if not (standing := book.record.decisions.standing()):
        return
    questions, decisions = book.questions_as_graded(), book.record.decisions
    marks = (work.mark_in_force(question, decisions) for work in book.works() for question in questions)
    in_force = {decision.number for decision, _ in filter(None, marks)}
    latest = {(each.about, *each.students): each for each in standing}
    print(book.lesson)
    for each in standing:
        counts = each.number in in_force if each.about == About.MARK else latest[each.about, *each.students] is each
        print(f"{each.number:>5}  {each.date}  {_in_words(each)}{'' if counts else ', not in force now'}")


def _withdraw(books: Sequence[Markbook], number: int) -> None:
    for book in books:
        for decision in (each for each in book.record.decisions.standing() if each.number == number):
            questions = book.questions_as_graded()
            before = {each.student: each.total for each in book.scorecards(questions)}
            withdrawn = [decision, *_flags_that_came_with(decision, book)]
            for each in withdrawn:
                each.is_withdrawn = True
            book.follow_matches()
            changes = changed_totals(before, book.scorecards(questions))
            book.save()
            for each in withdrawn:
                print(f"Withdrew {each.number}, of {book.lesson}: {_in_words(each)}")
            for change in changes:
                print(f"    {change}")
            print(f"Run `blackjack grade {book.lesson}` to bring the sheets, the pages and Formgrader up to date.")
            return
    raise UserError(f"There is no decision {number} to withdraw. `blackjack decisions` lists them.")


def _flags_that_came_with(file: Decision, book: Markbook) -> list[Decision]:
    kinds = (*FLAGS, About.HANDED_IN) if file.about == About.FILE else ()
    flags = (each for about in kinds for each in book.record.decisions.on(file.students[0], about))
    return [each for each in flags if each.digest == file.digest != "" and each.number > file.number]


def _in_words(decision: Decision) -> str:
    students = decision.students
    whom = counted(len(students), "student") if students[MOST_NAMED:] else ", ".join(students)
    return clean(f"{'the class' if students == [THE_CLASS] else whom}: {_what(decision)} (from {decision.source})")


def _what(decision: Decision) -> str:
    value = decision.value
    match decision.about:
        case About.EXTENSION:
            [(unit, amount)] = value.items()
            return f"extension to {amount}" if unit == "due" else f"extension of {counted(amount, unit[:-1])}"
        case About.MARK:
            mark = "no mark" if value["mark"] is None else f"mark {value['mark']:g}"
            extra = f" and {value['extra']:g} extra" if value["extra"] else ""
            comment = f", {value['comment'][:COMMENT_SHOWN]!r}" if value["comment"] else ""
            return f"{mark}{extra} for {value['question']}{comment}"
        case About.FILE:
            return f"the file {value} counts"
        case About.MATCH:
            return f"match with {value} on the roster"
        case About.LATENESS:
            return "; ".join(value["lateness"]["notes"]) or f"late: {value['lateness']['late'] or 'no deadline'}"
    return f"{decision.about} {value}"
