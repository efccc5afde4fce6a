import zipfile

import nbformat

from blackjack_tools.lms import Person, write_feedback_zip
from tests.lms.samples import make_folder, make_zip, take_in


def test_pages_are_named_as_each_lms_reads_them(tmp_path):
    names = ["lee_LATE_12_900_x.ipynb", "b_13_text.html", "Al B_14_assignsubmission_file/x.ipynb", "cy.ipynb"]
    found = take_in(make_zip(tmp_path, dict.fromkeys(names, "x")))
    pages = make_folder(tmp_path / "feedback", {f"{student}.html": f"<p>{student} ♠</p>" for student in found})
    packed = write_feedback_zip(tmp_path / "back.zip", [each.person for each in found.values()], pages)
    assert packed == ["Al B_14", "lee_12"]
    with zipfile.ZipFile(tmp_path / "back.zip") as archive:
        assert archive.read("Al B_14_assignsubmission_file_feedback.html").decode() == "<p>Al B_14 ♠</p>"
        notebook = nbformat.reads(archive.read("lee_LATE_12_900_x.ipynb").decode(), 4)
    nbformat.validate(notebook)
    assert notebook.cells[0].outputs[0].data["text/html"] == "<p>lee_12 ♠</p>"


def test_no_zip_is_written_when_no_lms_would_take_it(tmp_path):
    make_folder(tmp_path, {"cy.html": "x"})
    assert write_feedback_zip(tmp_path / "back.zip", [Person("cy")], tmp_path) == []
    assert not (tmp_path / "back.zip").exists()
