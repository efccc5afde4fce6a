import os
import pickle
import sys
import zipfile
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack_helpers.errors import UserError
from blackjack_tools.lms import files
from blackjack_tools.lms.people import student_ids
from tests.lms.samples import make_folder, make_windows_zip, make_zip, take_in

BLACKBOARD = "Lab_1_j_doe_attempt_2026-03-01-10-00-00"
LAYOUTS = {
    "flat": (
        {"ada.ipynb": "a", "bob.ipynb.txt": "b", "cy.pdf": "%PDF", "README.txt": "", "di.ipynb": ""},
        {"ada": "a", "bob": "b", "cy": "a PDF, not a notebook: cy.pdf", "di": "di.ipynb is empty"},
    ),
    "folders": (
        {"ada/01_lists.ipynb": "a", "ada/.ipynb_checkpoints/01_lists.ipynb": "x", "bob/w/x.ipynb": "b", "cy/": ""},
        {"ada": "a", "bob": "b", "cy": "the folder is empty"},
    ),
    "one folder": ({"ada/01_lists.ipynb": "a"}, {"ada": "a"}),
    "one nbgrader folder": ({"ada/01_lists/renamed.ipynb": "a"}, {"ada": "a"}),
    "nbgrader": (
        {
            "ada/01_lists/renamed.ipynb": "a",
            "ada/02_dicts/02_dicts.ipynb": "x",
            "ada/02_dicts/timestamp.txt": "",
            "bob/01_lists/": "",
            "cy/02_dicts/02_dicts.ipynb": "x",
            "cy/02_dicts/timestamp.txt": "",
        },
        {"ada": "a", "bob": "the folder is empty"},
    ),
    "canvas": (
        {
            "leesam_12_900_01_lists.ipynb": "old",
            "leesam_12_1000_01_lists-1.ipynb": "new",
            "leesam_LATE_13_902_my work_2_3_.ipynb": "b",
            "núñezjosé_11_text.html": "",
            "LATE_anon_aB3xZ_903_x.ipynb": "c",
        },
        {"leesam_12": "new", "leesam_13": "b", "núñezjosé_11": "a text entry or a link, not a notebook"}
        | {"anon_aB3xZ": "c"},
    ),
    "like canvas": (
        {"hw_2026_10_ada.ipynb": "a", "hw_2026_10_bob.ipynb": "b"},
        {"hw_2026_10_ada": "a", "hw_2026_10_bob": "b"},
    ),
    "moodle": (
        {
            "Sam Lee_12_assignsubmission_file/sub/x.ipynb": "a",
            "Sam Lee_12_assignsubmission_onlinetext/onlinetext.html": "",
            "Sam Lee_13_assignsubmission_file_/x.ipynb": "b",
            "Al B_14_assignsubmission_file_x.ipynb": "c",
        },
        {"Sam Lee_12": "a", "Sam Lee_13": "b", "Al B_14": "c"},
    ),
    "blackboard": (
        {
            f"{BLACKBOARD}.txt": "Name: Jo Doe (j_doe)\r\n",
            f"{BLACKBOARD}_x.ipynb": "old",
            "Lab_1_j_doe_attempt_2026-03-02-10-00-00_a.ipynb": "new",
            "Lab_1_k_doe_attempt_2026-03-01-10-00-00.txt": "",
        },
        {"j_doe": "new", "k_doe": "no file was attached"},
    ),
    "brightspace": (
        {"1-2 - Al B - Sep 24, 2024 1126 AM/x.ipynb": "old", "1-2 - Al B - Sep 24, 2024 126 PM/x.ipynb": "new"},
        {"Al B_1-2": "new"},
    ),
}


def outcomes(source):
    return {
        student: submission.problem or submission.attempts[-1].file.read().decode()
        for student, submission in take_in(source).items()
    }


@pytest.mark.parametrize("make", [make_zip, make_folder])
@pytest.mark.parametrize("wrapper", ["", "export/", "export/class/", "submitted/"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_one_record_per_student(tmp_path, layout, wrapper, make):
    contents, expected = LAYOUTS[layout]
    if wrapper == "submitted/" and layout == "folders":
        contents = {name.replace("/w/", "/01_lists/"): text for name, text in contents.items()}
    clutter = {"__MACOSX/._ada.ipynb": "x", ".DS_Store": "x", "index.html": "x"}
    assert outcomes(make(tmp_path, {wrapper + name: text for name, text in contents.items()} | clutter)) == expected


@pytest.mark.parametrize("layout", ["flat", "canvas", "moodle", "one nbgrader folder"])
def test_a_single_late_file_has_the_id_it_has_in_the_download(tmp_path, layout):
    contents = {name.replace("/sub/", "/"): text for name, text in LAYOUTS[layout][0].items() if ".ipynb" in name}
    folder = make_folder(tmp_path / "submitted", contents)
    assert {student for name in contents for student in take_in(folder / name)} == set(take_in(folder))


def test_a_single_blackboard_file_is_named_by_its_receipt_or_by_the_teacher(tmp_path):
    late = make_folder(tmp_path, LAYOUTS["blackboard"][0]) / f"{BLACKBOARD}_x.ipynb"
    assert take_in(late)["j_doe"].person.name == "Jo Doe"
    (tmp_path / f"{BLACKBOARD}.txt").unlink()
    assert list(take_in(late)) == ["Lab_1_j_doe"]
    assert take_in(late, student="j_doe")["j_doe"].person.lms_id == "j_doe"
    with pytest.raises(UserError, match="names one student"):
        take_in(tmp_path, student="j_doe")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_receipt_and_a_timestamp_are_read_in_any_encoding(tmp_path, encoding):
    contents = {
        f"{BLACKBOARD}.txt": "Name: Zoë Doe (j_doe)\r\n".encode(encoding),
        f"{BLACKBOARD}_x.ipynb": "a",
        "ada/01_lists/timestamp.txt": "2026-03-01 10:00:00.5 UTC\r\n".encode(encoding),
        "ada/01_lists/01_lists.ipynb": "b",
    }
    found = take_in(make_zip(tmp_path, contents))
    assert found["j_doe"].person.name == "Zoë Doe"
    assert found["ada"].attempts[0].time == datetime(2026, 3, 1, 10, 0, 0, 500000, UTC)


def test_only_nbgraders_own_timestamp_gives_a_time(tmp_path):
    stamps = {"ada": "2026-03-01 10:00:00.5 UTC", "bob": "soon", "C_1_assignsubmission_file": "2026-03-01"}
    for student, stamp in stamps.items():
        make_folder(tmp_path / student / "01_lists", {"x.ipynb": "a", "timestamp.txt": stamp})
    found = take_in(tmp_path)
    assert found["ada"].attempts[0].time == datetime(2026, 3, 1, 10, 0, 0, 500000, UTC)
    assert found["bob"].notes == ("timestamp.txt holds no readable time",)
    assert found["bob"].attempts[0].time is found["C_1"].attempts[0].time is None


def test_several_notebooks_are_resolved_and_noted(tmp_path):
    contents = {"ada/01_lists.ipynb": "other", "ada/mine.ipynb": "a", "bob/01_lists.ipynb": "b", "bob/z.ipynb": "x"}
    source = make_zip(tmp_path, contents | {f"section/s{n}.ipynb": "x" for n in range(5)})
    found, results = take_in(source), outcomes(source)
    assert (results["ada"], results["bob"]) == ("a", "b")
    assert found["ada"].notes == ("passed over: 01_lists.ipynb is not this lesson",)
    assert found["bob"].notes == ("several notebooks: took bob/01_lists.ipynb, not bob/z.ipynb",)
    assert "5 notebooks in one folder" in results["section"]


def test_a_students_own_zip_is_opened_and_its_attempt_survives_pickling(tmp_path):
    inner = make_zip(tmp_path, {"work/01_lists.ipynb": "a"}).read_bytes()
    found = take_in(make_zip(tmp_path, {"ada.zip": inner, "bob.zip": "junk"}))
    assert pickle.loads(pickle.dumps(found["ada"])).attempts[0].file.read() == b"a"
    assert "bob.zip is damaged" in found["bob"].problem


def test_a_zips_index_is_read_once(tmp_path, monkeypatch):
    inner = make_zip(tmp_path, {"01_lists.ipynb": "a"}).read_bytes()
    path = make_zip(tmp_path, {"ada.zip": inner, "bob.ipynb": "b", "cy.zip": inner, "di.ipynb": "d"})
    sizes = []

    class Watched(zipfile.ZipFile):
        def __init__(self, file, **options):
            super().__init__(file, **options)
            sizes.append(len(self.infolist()))

    monkeypatch.setattr(zipfile, "ZipFile", Watched)
    assert outcomes(path) == {"ada": "a", "bob": "b", "cy": "a", "di": "d"}
    assert sizes.count(4) == 1


def test_a_new_download_under_the_same_name_is_read_afresh(tmp_path):
    assert outcomes(make_zip(tmp_path, {"ada.ipynb": "a"})) == {"ada": "a"}
    assert outcomes(make_zip(tmp_path, {"bob.ipynb": "b"})) == {"bob": "b"}


@pytest.mark.parametrize(("name", "encoding"), [("josé", "utf-8"), ("josé", "cp437"), ("Søren Møller", "cp850")])
def test_names_in_a_zip_that_does_not_state_its_encoding(tmp_path, name, encoding):
    assert outcomes(make_windows_zip(tmp_path, f"{name}.ipynb", encoding)) == {name: "a"}


@pytest.mark.parametrize("name", ["../x.ipynb", "/x.ipynb", "a\\..\\..\\x.ipynb", "C:/x.ipynb"])
def test_a_zip_with_an_escaping_path_is_refused(tmp_path, name):
    with pytest.raises(UserError, match="leads outside"):
        take_in(make_zip(tmp_path, {"ada.ipynb": "a", name: "x"}))


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_TOTAL_MB"])
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 1)
    with pytest.raises(UserError, match="limit of 1"):
        take_in(make_zip(tmp_path, {"ada.ipynb": "a" * 2**20, "bob.ipynb": "b"}))


def test_a_bad_member_costs_only_its_owner(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_MB", 1)
    path = make_zip(tmp_path, {"ada.ipynb": "abcdefgh", "bob.ipynb": "b" * 2**21, "cy.ipynb": "c"})
    data = bytearray(path.read_bytes())
    data[30 + len("ada.ipynb") + 2] ^= 0xFF
    path.write_bytes(data)
    assert outcomes(path) == {
        "ada": "ada.ipynb is damaged inside the zip",
        "bob": "bob.ipynb is larger than the limit of 1 MB",
        "cy": "c",
    }


def test_a_missing_empty_or_truncated_source_says_so(tmp_path):
    for source, cause in [(tmp_path / "nowhere", "no file or folder"), (tmp_path, "holds no submissions")]:
        with pytest.raises(UserError, match=cause):
            take_in(source)
    path = make_zip(tmp_path, {"ada.ipynb": "a"})
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(UserError, match="cut short"):
        take_in(path)


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and file names of any bytes")
def test_links_pipes_and_raw_names_in_a_folder(tmp_path):
    make_folder(tmp_path, {"ada.ipynb": "a", os.fsdecode(b"jos\x82.ipynb"): "j"})
    (tmp_path / "bob.ipynb").symlink_to(tmp_path / "ada.ipynb")
    os.mkfifo(tmp_path / "cy.ipynb")
    results = outcomes(tmp_path)
    assert results["josé"] == "j"
    assert all("a link or a device" in results[student] for student in ("bob", "cy"))


@pytest.mark.slow
@settings(derandomize=True, database=None, deadline=None)
@given(st.sets(st.text(max_size=120) | st.sampled_from(["Ada", "ada", "a:b", "a?b", "CON", "é", "e\u0301", "x."])))
def test_ids_are_distinct_and_safe_file_names(labels):
    ids = list(student_ids(labels).values())
    assert len({student.casefold() for student in ids}) == len(labels)
    for student in ids:
        assert student.isprintable() and 0 < len(student.encode()) < 120
        assert not set(student) & set('<>:"/\\|?*') and student == student.strip(". ") and student != "CON"


@pytest.mark.parametrize(
    ("path", "time"),
    [
        ("Sam Lee - Mar 1, 2026 926 PM/a.ipynb", datetime(2026, 3, 1, 21, 26)),
        ("Sam Lee - 1 March, 2026 926 PM/a.ipynb", datetime(2026, 3, 1, 21, 26)),
        ("N0100001 - Sam Lee- 1 March, 2026 1226 AM - a.ipynb", datetime(2026, 3, 1, 0, 26)),
        ("Sam Lee - 01 Mar 2026 2126/a.ipynb", datetime(2026, 3, 1, 21, 26)),
        ("Sam Lee - 1 maart 2026 2126/a.ipynb", None),
    ],
)
def test_brightspace_dates_follow_the_sites_locale(tmp_path, path, time):
    found = take_in(make_zip(tmp_path, {f"1201-3400 - {path}": "a", f"1202-3400 - {path}": "b", "index.html": ""}))
    assert [(key, each.attempts[0].time) for key, each in found.items()] == [
        ("Sam Lee_1201-3400", time),
        ("Sam Lee_1202-3400", time),
    ]
