"""Neither the guard nor a fault of this computer costs a mark unseen."""

import errno
import os
import tempfile

import psutil
import pytest

from blackjack_tools.marking.confine.process import Process
from tests.marking.protections import WITHOUT, at_start
from tests.marking.students import WRONG_TEN, Work


def starting_with(line):
    work = Work()
    return work.write("make_deck", work["make_deck"]["source"].replace(":\n", f":\n    {line}\n", 1))


def test_with_only_the_guard_nothing_is_harmed_and_the_teacher_is_told(evening, tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    (precious := home / "profiles.json").write_bytes(b"mine")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    at_start(WITHOUT["the kernel's"], tmp_path / "start", monkeypatch)
    evening.hand_in(
        ada=starting_with("import os; os.system('clear'); open(os.path.expanduser('~/profiles.json'), 'w')"),
        bob=Work().add(f"import shutil; shutil.rmtree({str(home)!r})", after="setup"),
        cy=starting_with(f"open({str(precious)!r}, 'a')"),
    )
    said = evening.grade("class", "--portable")
    assert "its own folder by a guard in Python." in said and precious.read_bytes() == b"mine"
    assert evening.column("total") == {"ada": "13", "bob": "13", "cy": "11"}
    assert f"did not let the code delete {home}" in evening.column("note")["bob"]
    for shown in (said, evening.grade("class")):
        assert f"by hand (1):\n    cy: test_make_deck (the grader did not let the code write {precious})" in shown


def test_a_full_disk_stops_the_run_and_stores_no_result(evening, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    evening.hand_in(ada=Work(), bob=Work().write("hand_points", WRONG_TEN))
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "TemporaryFile", full)
        assert "This computer cannot write in" in evening.grade("class", status=1)
    assert "1 run now, 1 unchanged" in evening.grade("class")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("sandbox.enter_sandbox = lambda _: sys.O_PATH", "no attribute 'O_PATH'"),
        ("sys.modules['IPython'] = None", "IPython"),
    ],
)
def test_a_python_that_cannot_start_says_why(evening, tmp_path, monkeypatch, fault, cause):
    at_start(fault, tmp_path / "start", monkeypatch)
    evening.hand_in(ada=Work())
    assert cause in evening.grade("class", "--portable", status=1)


def test_a_process_that_the_system_kills_costs_nothing(evening, monkeypatch):
    evening.hand_in(ada=Work())
    ask, seen = Process.ask, []

    def killed_once(process, request):
        if request[0] == "test" and request[1]["title"] == "deal_card":
            seen.append(process)
            if len(seen) == 2:  # The first is the master's.
                process.process.kill()
                psutil.wait_procs([process.process], timeout=1)
        return ask(process, request)

    monkeypatch.setattr(Process, "ask", killed_once)
    evening.grade("class")
    assert len(seen) == 3 and (evening.column("total"), evening.column("status")) == ({"ada": "13"}, {"ada": "graded"})
