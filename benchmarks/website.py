"""The website beside installed JupyterLab: the wait for the first cell, the megabytes, and a click's time to its card.

Run it from the course's folder, as `python -m benchmarks.website`. It needs the test extra and Chromium.
"""

import argparse
import gzip
import os
import platform
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import unquote, urlsplit

import psutil
from playwright.sync_api import Page, expect, sync_playwright

from tests.browser import QUIET, chromium_path
from tests.jupyter import Lab, jupyter_server
from tests.site.website import LESSON_1, PlainFiles, Site, served

BLACKJACK = [sys.executable, "-m", "blackjack_tools"]
CLICKS = 15
BITS_PER_SECOND = 10_000_000
TIME_A_HIT = """async table => {
    const cards = () => table.querySelectorAll('.bj-hand [role=img]').length;
    const [before, start] = [cards(), performance.now()];
    [...table.querySelectorAll('button')].find(button => button.textContent.trim() == 'Hit').click();
    while (cards() == before) await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""


class SlowLine(PlainFiles):
    """All answers share one line. A browser's own throttle would miss its workers."""

    line = threading.Lock()

    def copyfile(self, source: Any, outputfile: Any) -> None:
        while piece := source.read(64_000):
            with self.line:
                time.sleep(len(piece) * 8 / BITS_PER_SECOND)
            outputfile.write(piece)


def seconds_until_ready(page: Page, address: str) -> float:
    """From following the link until the lesson's first cell has run."""
    start = time.perf_counter()
    page.goto(address)
    site = Site(page, "").wait_until_ready()
    site.python(site.cells()["setup"]["source"])
    return time.perf_counter() - start


def seconds_for_a_click(page: Page) -> float:
    site = Site(page, "")
    site.solve("01_lists")
    site.run_all()
    table = site.cell("play")
    expect(table.get_by_role("button", name="Hit")).to_be_visible()
    return median(table.evaluate(TIME_A_HIT) for _ in range(CLICKS))


def megabytes(site: Path, answered: list[tuple[int, str]]) -> tuple[float, float]:
    """As sent, and as a server that compresses would send them."""
    sent = [(site / unquote(urlsplit(path).path[1:])).read_bytes() for status, path in answered if status == 200]
    return sum(map(len, sent)) / 1e6, sum(len(gzip.compress(data, 6)) for data in sent) / 1e6


def measure(scratch: Path, runs: int) -> None:
    site, seconds = scratch / "site", defaultdict[str, list[float]](list)
    subprocess.run([*BLACKJACK, "release", "--check", "--site", str(site)], check=True)
    with (
        served(site) as server,
        served(site, SlowLine) as slow,
        jupyter_server([*BLACKJACK, "lab", "--ServerApp.disable_check_xsrf=True"], scratch, scratch) as lab,
        sync_playwright() as play,
    ):
        addresses = {"website": f"{server.url}lab/index.html?path={LESSON_1}", "installed": f"{lab}lab/tree/{LESSON_1}"}
        for run in range(runs):
            for where, address in addresses.items():
                for visit in ("first visit", "second visit"):
                    profile = scratch / f"{where}-{run}"
                    with play.chromium.launch_persistent_context(
                        profile, executable_path=chromium_path(), args=QUIET
                    ) as browser:
                        page = browser.new_page()
                        Lab(page, lab, None).stop_kernels()
                        server.answered.clear()
                        seconds[f"{where}, {visit}"].append(seconds_until_ready(page, address))
                        if where == "website" and run == 0:
                            print(f"{visit}: %.1f MB, or %.1f MB with gzip" % megabytes(site, server.answered))
                        if visit == "second visit":
                            seconds[f"{where}, click"].append(seconds_for_a_click(page))
                        page.close(run_before_unload=False)
            with play.chromium.launch(executable_path=chromium_path(), args=QUIET) as fresh:
                page = fresh.new_page()
                page.set_default_timeout(120_000)
                seconds["slow"].append(seconds_until_ready(page, f"{slow.url}lab/index.html?path={LESSON_1}"))
            (scratch / "my-work" / LESSON_1).write_bytes((site / "files" / LESSON_1).read_bytes())
    for what in ("first visit", "second visit", "click"):
        ours, peer = seconds[f"website, {what}"], median(seconds[f"installed, {what}"])
        print(
            f"{what}: {median(ours):.3f} s ({min(ours):.3f} to {max(ours):.3f}), "
            f"installed {peer:.3f} s, ratio {median(ours) / peer:.2f}"
        )
    print(f"first visit at {BITS_PER_SECOND / 1e6:.0f} Mbit/s: {median(seconds['slow']):.1f} s")
    print(f"{platform.platform()}, {os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        measure(Path(folder), parser.parse_args().runs)
