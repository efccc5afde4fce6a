import json
import os
import signal
import sys
from urllib.request import urlopen

import psutil
import pytest

from tests.jupyter import jupyter_server

# Jupyter treats Ctrl+C without a terminal as it does on Windows.
LAB = "import sys, blackjack_tools.cli as cli; sys.stdin = None; sys.exit(cli.main())"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C would reach pytest's whole console")
def test_ctrl_c_lets_jupyterlab_stop_its_kernels_and_tidy_up(tmp_path):
    command = [sys.executable, "-c", LAB, "lab", "--ServerApp.disable_check_xsrf=True"]
    with jupyter_server(command, tmp_path, tmp_path) as url:
        [record] = tmp_path.glob("run/jpserver-*.json")
        server = psutil.Process(json.loads(record.read_text(encoding="utf-8"))["pid"])
        urlopen(f"{url}api/kernels", b"{}").close()
        assert list(tmp_path.glob("run/kernel-*.json"))
        os.kill(server.pid, signal.SIGINT)
        assert server.wait(60) == 0
    assert list(tmp_path.glob("run/*.json")) == []
