import pytest
from playwright.sync_api import expect

from tests.browser import accessibility_faults, screenshot
from tests.course import LESSONS

SCREENS = {"laptop": (1280, 800), "tablet": (768, 1024), "phone": (375, 700)}


@pytest.mark.parametrize("screen", SCREENS)
def test_the_front_page_leads_to_each_lesson(computer, screen):
    width, height = SCREENS[screen]
    site = computer(viewport={"width": width, "height": height}, has_touch=screen != "laptop")
    site.page.goto(site.url)
    links = site.page.get_by_role("listitem").get_by_role("link")
    expect(links).to_contain_text([f"Lesson {number}: " for number in range(1, len(LESSONS) + 1)])
    assert [link.get_attribute("href") for link in links.all()] == [
        f"lab/index.html?path={n}/{n}.ipynb" for n in LESSONS
    ]
    for theme in ("light", "dark"):
        site.page.emulate_media(color_scheme=theme)
        assert site.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert accessibility_faults(site.page, "html") == []
        screenshot(site.page, f"site-front-{screen}-{theme}")
