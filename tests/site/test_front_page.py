import pytest
from playwright.sync_api import expect

from tests.browser import accessibility_faults, screenshot
from tests.course import LESSONS
from tests.site.website import LESSON_1, Site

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


def test_in_a_frame_a_lesson_offers_its_own_tab(site, www, server):
    lesson = f"{site.url}lab/index.html?path={LESSON_1}"
    (www / "lms.html").write_text(f'<iframe src="{lesson}" width="420" height="700"></iframe>', encoding="utf-8")
    site.page.emulate_media(color_scheme="dark")
    site.page.goto(f"{server.url}lms.html")
    link = site.page.frame_locator("iframe").get_by_role("link", name="Open in its own tab")
    expect(link).to_have_attribute("href", lesson)
    expect(link).to_have_attribute("target", "_blank")
    Site(site.page.frames[1], site.url).wait_until_ready()
    assert accessibility_faults(site.page.frames[1], "#bj-bar") == []
    screenshot(site.page, "site-framed")


def test_python_starts_without_waiting_for_jupyterlab(site):
    site.page.route("**/config-utils.js*", lambda route: route.fulfill(body="", content_type="text/javascript"))
    with site.page.context.expect_event("request", lambda request: ".wasm" in request.url):
        site.page.goto(f"{site.url}lab/index.html?path={LESSON_1}")
