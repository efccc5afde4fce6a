"""`practice` and `quiz` in JupyterLab, by keyboard."""

import pytest
from playwright.sync_api import expect

from tests.course import reference
from tests.questions.asking import answer_a_quiz, practise_until_wrong


@pytest.mark.parametrize("size", [(1366, 768), (420, 800)])
def test_both_work_by_keyboard_in_both_themes(shared_lab, size):
    lab, (width, height) = shared_lab, size
    lab.page.set_viewport_size({"width": width, "height": height})
    tools = "from blackjack_helpers import practice, quiz"
    lab.open_cells(f"questions-{width}", tools, reference("deal_card"), "practice()", "quiz('deal_card')", "6 * 7")
    if width < 500:
        lab.page.evaluate("jupyterapp.shell.collapseLeft()")
    expect(lab.cell("4")).to_contain_text("42")
    practise_until_wrong(lab.cell("2"))
    answer_a_quiz(lab.cell("3"))
    lab.page.set_viewport_size({"width": width, "height": 1500})
    lab.look_in_both_themes(f"questions-{width}", "2", "3")
