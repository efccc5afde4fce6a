import nbformat
import pytest

from blackjack_tools.marking.assignment import grade_id_of
from blackjack_tools.marking.mend.repair import repair
from tests.marking.students import Work, assignment_of
from tests.marking.test_marking import bare

NAME, WORDS = "explain_dealing", "Two names, one list."
BLANK = Work(solved=False)[NAME]["source"]


def blank():
    return Work(solved=False)


def neighbour(offset):
    work = blank()
    return work.cells[work.cells.index(work[NAME]) + offset]["id"]


def mended(work):
    copy = repair(work.notebook, assignment_of())
    nbformat.validate(copy.notebook)
    return copy


PLACES = {
    "a cell below": lambda: blank().add(WORDS, after=NAME, kind="markdown"),
    "a cell above": lambda: blank().add(WORDS, before=NAME, kind="markdown"),
    "a raw cell": lambda: blank().add(WORDS, after=NAME, kind="raw"),
    "in its place": lambda: blank().add(WORDS, after=NAME, kind="markdown").delete(NAME),
    "under the question": lambda: blank().append(neighbour(-1), f"\n{WORDS}"),
    "on the question's line": lambda: blank().write(neighbour(-1), f"{blank()[neighbour(-1)]['source']} {WORDS}"),
}


@pytest.mark.parametrize("damage", [bare, lambda work: work], ids=["bare", "whole"])
@pytest.mark.parametrize("place", PLACES)
def test_an_answer_is_found_near_its_question(place, damage):
    copy = mended(damage(PLACES[place]()))
    assert copy.answers()[NAME] == WORDS
    assert f"took the answer from another cell: {NAME}" in copy.repairs


def test_an_answer_typed_above_the_next_heading_is_found():
    following = neighbour(1)
    assert mended(blank().write(following, f"{WORDS}\n\n{blank()[following]['source']}")).answers()[NAME] == WORDS


@pytest.mark.parametrize(
    "code", [WORDS, f"# {WORDS}", f"'''{WORDS}'''", f"print('{WORDS}')", f"answer = '{WORDS}'", "print('Aliasing')"]
)
def test_words_in_a_code_cell_are_an_answer(code):
    assert mended(blank().add(code, after=NAME)).answers()[NAME] == code


@pytest.mark.parametrize("code", ["hand = ['A♠']\nprint(hand)", "", Work()["hand_points"]["source"] + "\n# my try"])
def test_scratch_code_is_no_answer(code):
    assert mended(blank().add(code, after=NAME)).answers()[NAME] == BLANK


def test_an_answer_goes_on_in_further_cells():
    copy = mended(blank().write(NAME, "First.").add("# Third", after=NAME).add("Second.", after=NAME, kind="markdown"))
    assert copy.answers()[NAME] == "First.\n\nSecond.\n\n# Third"
    assert copy.repairs == [f"added text from another cell to the answer: {NAME}"]


def test_two_pictures_of_one_name_both_reach_the_answer():
    link = "![](attachment:image.png)"
    work = blank().write(NAME, f"Before {link}").add(f"After {link}", after=NAME, kind="markdown")
    at = work.cells.index(work[NAME])
    for cell, data in zip(work.cells[at : at + 2], ["AAAA", "BBBB"], strict=True):
        cell["attachments"] = {"image.png": {"image/png": data}}
    [answer] = [cell for cell in mended(work).notebook["cells"] if grade_id_of(cell) == NAME]
    shown = [part.partition(")")[0] for part in answer["source"].split("attachment:")[1:]]
    assert [answer["attachments"][name]["image/png"] for name in shown] == ["AAAA", "BBBB"]
