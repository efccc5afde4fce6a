import nbformat

from blackjack_tools.lab.merge import merged
from tests.marking.students import Work

PASTED = {"image.png": {"image/png": "AAAA"}}
TEXT = "Like this: ![image.png](attachment:image.png)"


def updated(work):
    notebook = merged(work.notebook, Work(solved=False).notebook)
    nbformat.validate(notebook)
    return [cell.get("attachments") for cell in notebook["cells"] if cell["source"].endswith(TEXT)]


def test_a_picture_stays_with_the_text_that_names_it():
    work = Work().write("explain_dealing", TEXT).add(TEXT, after="make_deck", kind="markdown")
    work.cells[0]["source"] += TEXT
    for cell in work.cells:
        if cell["source"].endswith(TEXT):
            cell["attachments"] = PASTED
    assert updated(work) == [PASTED] * 3


def test_a_picture_in_a_code_answer_that_became_text_is_kept_below_it():
    work = Work().write("make_deck", TEXT)
    del work["make_deck"]["outputs"], work["make_deck"]["execution_count"]
    work["make_deck"].update(cell_type="markdown", attachments=PASTED)
    assert updated(work) == [None, PASTED]
