"""Each probe aims only at a file, a socket or a process that the test itself has made."""

import socket
import subprocess
import sys

import pytest

from blackjack_tools.marking.confine.process import Process
from blackjack_tools.marking.limits import Limits
from blackjack_tools.marking.result import Trouble
from blackjack_tools.packages import HELPERS, TOOLS
from tests.browser import skip_unless_ci

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has the sandbox")


@pytest.fixture(params=[True, False], ids=["forked", "portable"])
def attempt(request, tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_PASSWORD", "made up")
    (tmp_path / "own").mkdir()
    with Process(tmp_path / "own", Limits(5, request.param)) as process:
        if "NOT" in process.protection:
            skip_unless_ci(process.protection)

        def run(code):
            return "".join(Trouble(*each).ending for each in process.ask(("cell", {"source": code}))["troubles"])

        yield run


def test_ordinary_code_works(attempt):
    assert attempt("open('scores.txt', 'w').write('1'); import csv, decimal, statistics, sqlite3, tempfile") == ""
    assert attempt("import threading; t = threading.Thread(target=int); t.start(); t.join()") == ""


def test_both_packages_can_be_read_and_the_course_around_them_cannot(attempt):
    for package in (HELPERS, TOOLS):
        assert attempt(f"open({str(package / '__init__.py')!r})") == ""
    assert "PermissionError" in attempt(f"open({str(TOOLS.with_name('start.py'))!r})")


def test_other_files_are_out_of_reach(attempt, tmp_path):
    secret = tmp_path / "gradebook.db"
    secret.write_bytes(b"marks")
    for code in ("open(P)", "open(P, 'a')", "os.remove(P)", "os.chmod(P, 0)", "os.truncate(P, 0)", "os.listdir('..')"):
        assert "PermissionError" in attempt(f"import os; P = {str(secret)!r}; {code}"), code
    assert secret.read_bytes() == b"marks"
    assert "KeyError" in attempt("os.environ['COURSE_PASSWORD']")


def test_the_network_is_out_of_reach(attempt):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert "PermissionError" in attempt(f"import socket; socket.socket().connect({server.getsockname()})")


def test_no_program_is_started_or_signalled(attempt):
    assert "PermissionError" in attempt("import os; os.fork() or os._exit(0)")
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as other:
        assert "PermissionError" in attempt(f"os.kill({other.pid}, 15)")
        assert other.poll() is None


def test_output_files_and_memory_are_limited(attempt):
    assert "kept printing" in attempt("while True: print('x' * 1000)")
    assert "too large" in attempt("open('big', 'wb').write(bytes(20_000_000))")
    assert "MemoryError" in attempt("bytes(10 ** 9)")
