import io
import shutil
import zipfile

import pytest

from blackjack_helpers.errors import UserError
from blackjack_tools.site import build, downloads
from blackjack_tools.site.front_page import front_page
from tests.course import LESSONS, ROOT, secrets_in
from tests.marking.students import Work
from tests.site.website import served


def everything_in(folder):
    for path in folder.rglob("*.*"):
        if path.suffix == ".zip":
            with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as archive:
                yield from ((f"{path.name}/{name}", archive.read(name)) for name in archive.namelist())
        elif path.is_file():
            yield path.relative_to(folder).as_posix(), path.read_bytes()


@pytest.mark.slow
def test_it_holds_the_same_lessons_and_package_and_no_secret(www):
    files = dict(everything_in(www / "course"))
    for path in (f"{lesson}/{lesson}.ipynb" for lesson in LESSONS):
        assert files[f"files/{path}"] == (ROOT / "notebooks" / path).read_bytes()
    judge = "blackjack_helpers/checks/judge.py"
    assert files[f"course.zip/{judge}"] == (ROOT / judge).read_bytes()
    if shutil.which("node"):
        assert {"standard.zip/json/__init__.pyc", "libraries.zip/IPython/__init__.pyc"} < {*files}
    assert sum(path.stat().st_size for path in (www / "course" / "python").rglob("*.*")) < 13_000_000
    texts = [data.decode("utf-8", "replace") for name, data in files.items() if not name.endswith((".pyc", ".packed"))]
    assert secrets_in("\n".join(texts)) == []
    assert [name for name, data in files.items() if str(ROOT).encode() in data or b"blackjack-site-" in data] == []
    tools = {name.split("/")[2] for name in files if name.startswith("course.zip/blackjack_tools/")}
    assert {"marking", "browser"} < tools and tools.isdisjoint({"release", "grading", "lms", "site", "gradescope"})


def test_a_lessons_title_stays_text():
    notebook = Work().write("title", "# <script>go()</script>\n\nAbout `<b>` & more.\n\nNot this.").notebook
    page = front_page({"07 a&b": notebook})
    assert "&lt;script&gt;go()" in page and "<code>&lt;b&gt;</code> &amp; more." in page and "Not this" not in page
    assert "?path=07%20a%26b/07%20a%26b.ipynb" in page


def test_a_folder_of_other_files_is_refused_before_anything_is_fetched(tmp_path):
    (tmp_path / "grades.csv").write_bytes(b"precious")
    with pytest.raises(UserError, match="holds other files, such as grades.csv"):
        next(build.write_site({}, {}, tmp_path))
    with pytest.raises(UserError, match="is a file"):
        next(build.write_site({}, {}, tmp_path / "grades.csv"))


def test_without_npm_the_runtime_is_fetched_whole_or_not_at_all_and_once(tmp_path, monkeypatch):
    monkeypatch.setenv("BLACKJACK_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads.shutil, "which", lambda _: None)
    *first, last = downloads.RUNTIME_FILES
    for name in first:
        (tmp_path / name).write_bytes(name.encode())
    with served(tmp_path) as server:
        monkeypatch.setattr(downloads, "PYODIDE_CDN_URL", server.url.rstrip("/"))
        with pytest.raises(UserError, match=r"(?s)Pyodide [\d.]+ could not be fetched.*404.*site was not changed"):
            downloads.runtime()
        (tmp_path / last).write_bytes(last.encode())
        folder = downloads.runtime()
    assert downloads.runtime() == folder
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {n: n.encode() for n in [*first, last]}


@pytest.mark.slow
def test_a_library_that_cannot_be_fetched_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("BLACKJACK_HOME", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(UserError, match=r"(?s)libraries could not be fetched.*asttokens=="):
        downloads.wheels()
