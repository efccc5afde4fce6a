import os
import subprocess
import sys

import pytest
from filelock import FileLock

from tests.course import ROOT
from tests.site.website import computers, served


@pytest.fixture(scope="session")
def www(tmp_path_factory):
    """A server's folder, with the site under course/. The tests' workers share one build."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "www"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "course").exists():
            command = [sys.executable, "-m", "blackjack_tools", "release", "--check", "--site", folder / "course"]
            subprocess.run(command, cwd=ROOT, check=True)
    return folder


@pytest.fixture
def server(www):
    with served(www) as server:
        yield server


@pytest.fixture
def computer(browser, server):
    with computers(browser, server) as new:
        yield new


@pytest.fixture
def site(computer):
    return computer()
