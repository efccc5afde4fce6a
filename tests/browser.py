"""A real Chromium for the tests of what a person sees."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Error, sync_playwright

ROOT = Path(__file__).parent.parent
AXE = ROOT / "tests" / "node_modules" / "axe-core" / "axe.min.js"
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# A test is over before it gains from optimised WebAssembly, and optimising takes a fifth of the website's start.
BRIEF_VISIT = "--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering"


def skip_unless_ci(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def chromium_path():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright is open, no test can call asyncio.run."""
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=chromium_path(), args=[*QUIET, BRIEF_VISIT])
        except Error:
            skip_unless_ci("No browser. Put Chromium on PATH, or run `python -m playwright install chromium` in .venv")
        yield chromium
        chromium.close()


@contextmanager
def new_page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


@pytest.fixture
def page(browser):
    with new_page(browser) as page:
        yield page


def screenshot(target, name):
    """Save a picture of a page or an element under screenshots/, for a person to look at."""
    target.screenshot(path=ROOT / "screenshots" / f"{name}.png")


def cards_of(table, owner):
    return table.get_by_role("group", name=owner, exact=True).get_by_role("img")


def accessibility_faults(page, selector):
    """What axe-core finds wrong inside the selected elements."""
    if not AXE.exists():
        skip_unless_ci("No axe-core. Run `npm install` in tests/")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    run = "async selector => (await axe.run(selector, {resultTypes: ['violations']})).violations"
    found = page.evaluate(run, selector)
    return [(fault["id"], node["html"][:200], node["failureSummary"]) for fault in found for node in fault["nodes"]]
