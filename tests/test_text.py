import pytest

from blackjack_helpers.errors import UserError
from blackjack_tools.lms.sheets import read_sheet
from blackjack_tools.text import decode

WESTERN = "Émilie Lefèvre,François Noël,Zoë Müller"
NAMES = {
    "cp1252": WESTERN,
    "mac_roman": WESTERN,
    "cp1250": "Jiří Dvořák,Tomáš Černý,Kateřina Veselá",
    "cp1251": "Иван Петров,Ольга Смирнова,Анна Попова",
    "cp1254": "Ayşe Yılmaz,Çağrı Öztürk,İbrahim Şahin",
    "gbk": "韩梅梅,王芳,张伟,刘洋,陈静",
}
EVERYONE = ",".join(NAMES.values())


@pytest.mark.parametrize("encoding", [*NAMES, "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_roster_is_read_and_saved_again_as_excel_saved_it(encoding, tmp_path, capsys):
    names = NAMES.get(encoding, EVERYONE).split(",")
    data = "".join(f"{name},\r\n" for name in ["student", *names]).encode(encoding)
    (path := tmp_path / "roster.csv").write_bytes(data)
    sheet = read_sheet(path)
    assert [row[0] for row in sheet.rows[1:]] == names and sheet.with_column(1, {}) == data
    assert (f"gives {names[0]!r}" in capsys.readouterr().out) == (encoding in NAMES)


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [("Хорошо, но неполно", "cp1251"), ("Téměř správně, chybí příklad", "cp1250"), ("很好，但是缺少例子", "gbk")],
)
def test_a_comment_is_read_among_pages_of_english(comment, encoding):
    text = f"ada,{'Both names point at one list. ' * 30},1,{comment}\r\n" * 3
    assert decode(text.encode(encoding)).text == text


def test_the_only_accent_may_come_at_the_very_end():
    text = "x" * 300_000 + "é"
    assert decode(text.encode("utf-8")).text == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0", "ada".encode("utf-16")[:-1], b"ada\0"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(UserError, match="not text"):
        decode(data)
