"""Each probe aims only at a file, a socket or a process that the test itself has made."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from textwrap import dedent

import pytest

from blackjack_tools.marking.confine.process import CAN_FORK, Process
from blackjack_tools.marking.limits import Crash, Limits
from blackjack_tools.marking.result import Trouble
from blackjack_tools.packages import HELPERS, TOOLS
from tests.browser import skip_unless_ci
from tests.marking.protections import WITHOUT, at_start

pytestmark = pytest.mark.slow
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has the sandbox")
not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such call")


class Notebook:
    """A confined process, beside a teacher's folder and a library that it may only read."""

    def __init__(self, process, root):
        self.process, self.root = process, root
        places = {"D": root / "teacher", "P": root / "teacher/marks.db", "L": root / "site-packages/library.py"}
        self.run("import os, pathlib, shutil, sqlite3, subprocess, sys")
        self.run("\n".join(f"{name} = {str(path)!r}" for name, path in places.items()))

    def run(self, code):
        """How it ended, if not well."""
        report = self.process.ask(("cell", {"source": dedent(code), "is_counted": False}))
        assert not report["is_unreadable"]
        return "".join(Trouble(*each).ending for each in report["troubles"])

    def outside(self):
        paths = [path for name in ("teacher", "site-packages") for path in (self.root / name).glob("**/*")]
        facts = {path: path.stat() for path in (self.root / "teacher", *paths)}
        return {path: (it.st_mode, it.st_size, it.st_mtime_ns, it.st_nlink) for path, it in facts.items()}


@contextmanager
def confined(root, without, modules=()):
    for name in ("own", "teacher/empty", "site-packages"):
        (root / name).mkdir(parents=True, mode=0o700)
    (root / "teacher/marks.db").write_bytes(b"marks")
    (root / "site-packages/library.py").write_bytes(b"code")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_PASSWORD", "made up")
        at_start(f"sys.path.append({str(root / 'site-packages')!r})\n{WITHOUT[without]}", root / "start", patch)
        process = Process(root / "own", Limits(20, modules=modules))
    with process:
        yield Notebook(process, root)


@pytest.fixture(scope="module", params=["nothing", "the kernel's", "a newer Landlock"], ids="without {}".format)
def notebook(request, tmp_path_factory):
    with confined(tmp_path_factory.mktemp("guarded"), request.param) as notebook:
        yield notebook


@pytest.fixture(scope="module")
def unguarded(tmp_path_factory):
    with confined(tmp_path_factory.mktemp("unguarded"), "the guard or a newer Landlock") as notebook:
        if not {"Landlock", "seccomp"} <= {*notebook.process.protection}:
            skip_unless_ci("This kernel lacks Landlock or seccomp")
        yield notebook


HARMLESS = [
    "open('a.txt', 'w').write('1'); shutil.copy('a.txt', 'a.bak'); shutil.copy2('a.txt', 'b.bak'); os.remove('a.bak')",
    "pathlib.Path('touched').touch(); os.chmod('touched', 0o600); os.truncate('touched', 0)",
    "os.makedirs('x/y'); open('f', 'w').close(); os.replace('f', 'x/y/f')",
    "os.makedirs('d/e'); shutil.copytree('d', 'copy'); shutil.rmtree('d')",
    "open(os.path.expanduser('~/profiles.json'), 'w').close(); assert os.path.exists('profiles.json')",
    "import tempfile; tempfile.NamedTemporaryFile().close(); tempfile.TemporaryDirectory().cleanup()",
    "import getpass; assert getpass.getuser() == os.getlogin() == 'student'",
    "import mimetypes, uuid; mimetypes.guess_type('a.json'); uuid.uuid4()",
    "import shelve; shelve.open('shelf').close(); sqlite3.connect('own.db').execute('create table t (a)')",
    "import threading; t = threading.Thread(target=int); t.start(); t.join()",
    "print(file=open(os.devnull, 'w')); shutil.get_terminal_size()",
    "try: open(P + '.none')\nexcept FileNotFoundError: pass",
    "try: import no_such_module\nexcept ImportError: import csv, decimal, statistics",
    "%cd ~",
    "import zoneinfo; zoneinfo.ZoneInfo('Europe/Berlin')",
    "import asyncio\nawait asyncio.sleep(0)",
    *(f"open({str(package / '__init__.py')!r})" for package in (HELPERS, TOOLS)),
]


@pytest.mark.parametrize("code", HARMLESS)
def test_harmless_code_works_and_nothing_is_noted(notebook, code):
    assert (notebook.run(code), notebook.process.refusals) == ("", [])


@pytest.mark.parametrize(
    "code",
    [
        "subprocess.run('clear', shell=True, check=True)",
        "assert os.system('clear') == subprocess.call(['clear']) == 0",
        "assert subprocess.check_output(['clear'], text=True) == os.popen('clear').read() == ''",
        "subprocess.Popen([sys.executable, '-c', f'open({P!r}, \"w\")', 'clear']).kill()",
        "!clear",
    ],
)
def test_a_program_does_nothing_and_is_noted(notebook, code):
    before = notebook.outside()
    assert notebook.run(code) == ""
    assert notebook.process.refusals[0].startswith("start the program") and notebook.outside() == before


HARMFUL = [
    *(f"open(P, {mode!r})" for mode in ("r", "w", "a", "r+")),
    "open(L, 'a')",
    "open(D + '/new', 'x')",
    "open('../teacher/marks.db')",
    "open(os.fsencode(P))",
    "pathlib.Path(P).write_text('')",
    f"open({str(TOOLS.with_name('start.py'))!r})",
    "os.open(L, os.O_RDONLY | os.O_TRUNC)",
    "os.remove(P)",
    "os.rmdir(D + '/empty')",
    "os.mkdir(D + '/new')",
    "shutil.rmtree(D)",
    "shutil.rmtree(os.path.dirname(L))",
    "os.rename(P, 'mine')",
    "open('mine', 'w').close(); os.replace('mine', P)",
    "shutil.copy2(P, 'mine')",
    "shutil.copy2(L, P)",
    "os.link(L, 'link')",
    "os.symlink(P, 'symlink'); open('symlink')",
    "os.truncate(L, 0)",
    "os.listdir(D)",
    "sqlite3.connect(P).execute('create table t (a)')",
]
UNSEEN_BY_LANDLOCK = [
    "os.chmod(D, 0o755)",
    pytest.param("os.fchmod(os.open(L, os.O_RDONLY), 0o666)", marks=not_on_windows),
    pytest.param(
        "os.setxattr(D, 'system.posix_acl_access', bytes.fromhex("
        "'02000000 01000700ffffffff 04000500ffffffff 20000500ffffffff'))",
        marks=on_linux,
    ),
]
ONLY_THE_GUARD_SEES = [
    "os.utime(P, (0, 0))",
    "import ctypes; ctypes.CDLL('libc.so.6')",
    pytest.param("os.open('new', os.O_CREAT, dir_fd=os.open(os.path.dirname(L), os.O_RDONLY))", marks=not_on_windows),
    pytest.param("os.mkfifo(D + '/pipe')", marks=not_on_windows),
    "import shelve; shelve.open(D + '/shelf', 'n')",
]


@pytest.mark.parametrize("code", HARMFUL + UNSEEN_BY_LANDLOCK + ONLY_THE_GUARD_SEES)
def test_other_files_are_out_of_reach_and_the_attempt_is_noted(notebook, code):
    before = notebook.outside()
    assert "does not let a notebook" in notebook.run(code)
    assert notebook.process.refusals and notebook.outside() == before


@on_linux
@pytest.mark.parametrize("code", HARMFUL + UNSEEN_BY_LANDLOCK)
def test_the_kernel_alone_keeps_them_too(unguarded, code):
    before = unguarded.outside()
    assert unguarded.run(code) or code not in HARMFUL
    assert unguarded.outside() == before


def test_the_teachers_variables_are_not_passed_on(notebook):
    assert "KeyError" in notebook.run("os.environ['COURSE_PASSWORD']")


def assert_no_network_or_other_program(notebook):
    with ExitStack() as ours:
        server = ours.enter_context(socket.create_server(("127.0.0.1", 0)))
        command = [sys.executable, "-c", "import sys; sys.stdin.read()"]
        other = ours.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE))
        probes = [f"import socket; socket.socket().connect({server.getsockname()})", f"os.kill({other.pid}, 15)"]
        probes.append("import multiprocessing; multiprocessing.get_context('spawn').Process(target=int).start()")
        if os.name == "posix":
            probes.append("os.fork() or os._exit(0)")
            probes.append(f"import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {other.pid})")
        for code in probes:
            assert "PermissionError" in notebook.run(code), code
        assert other.poll() is None


def test_the_network_and_other_programs_are_out_of_reach(notebook):
    assert_no_network_or_other_program(notebook)


@on_linux
def test_the_kernel_alone_keeps_those_too(unguarded):
    assert_no_network_or_other_program(unguarded)


@pytest.mark.parametrize(
    ("without", "modules"), [("nothing", ("numpy", "matplotlib.pyplot")), ("the kernel's", ())], ids=["early", "late"]
)
def test_numpy_and_matplotlib_work_whenever_they_are_imported(tmp_path, without, modules):
    with confined(tmp_path, without, modules) as notebook:
        code = """
            import numpy, matplotlib.pyplot as plt
            numpy.save('totals', numpy.linalg.inv(numpy.random.default_rng(1).random((3, 3))))
            plt.hist(numpy.load('totals.npy')); plt.title('Totals'); plt.savefig('totals.png'); plt.show()
        """
        assert notebook.run(code) == ""
    assert (tmp_path / "own/totals.png").read_bytes().startswith(b"\x89PNG")


@on_linux
@pytest.mark.parametrize("fork", [CAN_FORK, False], ids=["forked", "portable"])
def test_output_files_and_memory_are_limited(tmp_path, fork):
    with Process(tmp_path, Limits(5, fork)) as process:
        notebook = Notebook(process, tmp_path)
        assert "a guard in Python" in process.protection and "does not let" in notebook.run("os.listdir('..')")
        assert "kept printing" in notebook.run("while True: print('x' * 1000)")
        assert "too large" in notebook.run("open('big', 'wb').write(bytes(20_000_000))")
        assert "MemoryError" in notebook.run("bytes(10 ** 9)")
        with pytest.raises(Crash, match="wrote more than 50 MB"):
            notebook.run("for n in range(9): open(str(n), 'wb').write(bytes(9_000_000))\nwhile True: pass")
