"""nbgrader_config.py"""

import pytest

from blackjack_helpers.errors import UserError
from blackjack_tools.course import CONFIG, Course
from blackjack_tools.release.stock_files import HandOutUsedFiles
from tests.course import ROOT

FIRST_RELEASES = (ROOT / "tests/released/frozen/course" / CONFIG).read_text(encoding="utf-8")


def course_with(root, text):
    (root / CONFIG).write_text(text, encoding="utf-8")
    return Course.at(root)


def test_an_instructors_own_settings_count(tmp_path):
    own = "c.CourseDirectory.course_id = 'cs101'\nc.CourseDirectory.source_directory = 'masters'\n"
    course = course_with(tmp_path, (ROOT / CONFIG).read_text(encoding="utf-8") + own)
    assert (course.directory.course_id, course.solutions.name) == ("cs101", "masters")


@pytest.mark.parametrize("text", [FIRST_RELEASES, "c = get_config()\n", ""], ids=["older", "stock", "empty"])
def test_one_without_the_safeguards_is_refused_with_the_lines_that_bring_them(tmp_path, text):
    with pytest.raises(UserError) as refusal:
        course_with(tmp_path, text)
    lines = str(refusal.value).partition("\n\n")[2]
    assert HandOutUsedFiles in course_with(tmp_path, lines).config.GenerateAssignment.preprocessors
