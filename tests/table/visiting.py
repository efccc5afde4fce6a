"""Devices that visit the table's pages."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser import accessibility_faults, screenshot

PHONE, DESKTOP, PROJECTOR, OLD_PROJECTOR = (360, 640), (1366, 700), (1920, 1080), (1024, 768)
SPILLS = """[...document.querySelectorAll('#felt .cards svg, .plate, .total, .outcome, button, #qr, #address, li')]
    .filter(part => { const box = part.getBoundingClientRect(); return box.left < 0 || box.right > innerWidth })
    .map(part => part.outerHTML.slice(0, 80))"""


@pytest.fixture
def visit(browser):
    """Opens an address on a new device, and at the end checks that no page had an error."""
    errors = []
    with ExitStack() as devices:

        def visit(url, size=DESKTOP, name=None, script="", motion="reduce"):
            viewport = {"width": size[0], "height": size[1]}
            page = devices.enter_context(browser.new_context(viewport=viewport, reduced_motion=motion)).new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.add_init_script(script)
            page.goto(url)
            if name:
                page.get_by_label("Your name").fill(name)
                page.keyboard.press("Enter")
                expect(page.locator(".seat.me .name")).to_have_text(name)
            return page

        yield visit
    assert errors == []


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def look_at(page, name):
    """Save a screenshot of a page that is accessible and fits without scrolling."""
    faults = accessibility_faults(page, "html")
    screenshot(page, f"table-{name}")
    assert faults == []
    assert page.evaluate(SPILLS) == []
    assert page.evaluate("document.documentElement.scrollHeight - innerHeight") <= 0
