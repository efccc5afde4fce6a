import pytest

from blackjack_tools.grading.attachments import pieces_of, with_pictures_cut_short, without_picture_data

PNG = {"image/png": "AAAA"}
MISSING = "[a picture that is not in the notebook]"


def shown(source, attachments):
    pieces = pieces_of({"source": f"a {source} b", "attachments": attachments})
    return [piece if isinstance(piece, str) else piece.url for piece in pieces]


@pytest.mark.parametrize(
    ("source", "attachments"),
    [
        ("![x](attachment:image.png)", {"image.png": PNG}),
        ('![](attachment:image.png "A title")', {"image.png": {"text/html": "AAAA", "image/png": ["AA\n", "AA"]}}),
        ("![x](attachment:Screen%20Shot.png)", {"Screen Shot.png": PNG}),
        ("![x](attachment:my deck (1).png)", {"my deck (1).png": PNG}),
        ("![x](<attachment:a b.png>)", {"a b.png": PNG}),
        ('<img width=200 src="attachment:image.png" onload="x()"/>', {"image.png": PNG}),
        ("![x](data:image/png;base64,AAAA)", None),
    ],
)
def test_ways_to_name_a_picture(source, attachments):
    assert shown(source, attachments) == ["a ", "data:image/png;base64,AAAA", " b"]


@pytest.mark.parametrize("forms", [None, "AAAA", {"text/html": "AAAA"}, {"image/png": 'A" onload="x()'}])
def test_what_is_no_picture_becomes_words(forms):
    assert shown("![x](attachment:a)", {"a": forms}) == ["a ", MISSING, " b"]


def test_a_picture_that_is_named_in_another_way_comes_last():
    source = "![x][deck]\n\n[deck]: attachment:a.png\n"
    assert shown(source, {"a.png": PNG, "deleted.png": PNG}) == [f"a {source} b", "data:image/png;base64,AAAA"]


def test_words_after_a_large_picture_still_fit_a_spreadsheet():
    short = with_pictures_cut_short(f"Before ![x](data:image/png;base64,{'A' * 90_000}==) after")
    assert len(short) < 200 and without_picture_data(short) == "Before ![x](picture) after"
