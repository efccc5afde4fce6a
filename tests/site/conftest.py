import os
import subprocess
import sys
from contextlib import ExitStack

import pytest
from filelock import FileLock

from tests.course import ROOT
from tests.site.website import Site, served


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
    """Gives a browser that has not seen the site. Any other address is blocked, and asking for one fails the test."""
    asked = []
    with served(ROOT / "no-such-folder") as proxy, ExitStack() as contexts:

        def new(**options):
            options = {"viewport": {"width": 1280, "height": 1000}} | options
            around = {"server": proxy.url, "bypass": f"<-loopback>,127.0.0.1:{server.server_port}"}
            context = contexts.enter_context(browser.new_context(proxy=around, **options))
            context.set_default_timeout(120_000)
            context.on("request", lambda request: asked.append(request.url))
            return Site(context.new_page(), f"{server.url}course/")

        yield new
    assert any(".wasm" in url for url in asked) or not any("/lab/" in url for url in asked), "workers were not watched"
    assert [url for url in asked if not url.startswith((server.url, "data:", "blob:"))] == []
    # A browser looks for an icon, and JupyterLab for the files in a traceback. Neither needs an answer.
    missing = [path for status, path in server.answered if status >= 400]
    assert [path for path in missing if path != "/favicon.ico" and "/api/resolvePath" not in path] == []


@pytest.fixture
def site(computer):
    return computer()
