import re

import pytest
from playwright.sync_api import expect

from tests.browser import accessibility_faults, screenshot
from tests.course import LESSONS

SCREENS = {"laptop": (1280, 800), "tablet": (768, 1024), "phone": (375, 700)}


def on(computer, screen, theme):
    width, height = SCREENS[screen]
    return computer(viewport={"width": width, "height": height}, color_scheme=theme, has_touch=screen != "laptop")


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("screen", SCREENS)
def test_the_front_page_leads_to_each_lesson(computer, screen, theme):
    site = on(computer, screen, theme)
    site.page.goto(site.url)
    links = site.page.get_by_role("listitem").get_by_role("link")
    expect(links).to_contain_text([f"Lesson {number}: " for number in range(1, len(LESSONS) + 1)])
    assert [link.get_attribute("href") for link in links.all()] == [
        f"lab/index.html?path={n}/{n}.ipynb" for n in LESSONS
    ]
    assert site.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert accessibility_faults(site.page, "html") == []
    screenshot(site.page, f"site-front-{screen}-{theme}")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_lesson_is_played_by_touch_on_a_tablet(computer, theme):
    site = on(computer, "tablet", theme).open("03_dealer/03_dealer.ipynb")
    expect(site.page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme.title()}")
    site.solve("03_dealer")
    site.run_all()
    table = site.cell("play")
    table.get_by_role("button", name="Stand").tap()
    expect(table.get_by_role("status")).to_contain_text(re.compile("win|Push"))
    felt, bar = table.locator(".bj-table").bounding_box(), site.bar.bounding_box()
    assert felt["width"] > 500 and felt["x"] + felt["width"] <= 768
    assert site.page.locator("#main").bounding_box()["y"] == pytest.approx(bar["height"], abs=1)
    assert accessibility_faults(site.page, "#bj-bar, .bj-table, .bj-download") == []
    screenshot(site.page, f"site-tablet-{theme}")
