import pytest
from playwright.sync_api import expect

from tests.site.website import LESSON_1, PlainFiles


@pytest.mark.weekly
def test_a_download_that_breaks_off_is_reported(site, monkeypatch):
    send = PlainFiles.copyfile
    monkeypatch.setattr(PlainFiles, "copyfile", lambda self, *files: ".wasm" in self.path or send(self, *files))
    site.page.goto(f"{site.url}lab/index.html?path={LESSON_1}")
    expect(site.bar).to_contain_text("Python could not start")


@pytest.mark.weekly
def test_with_no_service_worker_only_typing_fails(site):
    site.page.add_init_script("delete Navigator.prototype.serviceWorker")  # as on a plain http:// address
    site.open().solve("01_lists")
    expect(site.bar).to_contain_text("typed input() cannot work")
    site.run_all()
    assert site.errors() == {}
    expect(site.cell("hand_in")).to_contain_text("5 of 5 checks pass")
    site.page.context.route("**/api/stdin/*", lambda route: route.abort())
    expect(site.run("running-demo", "input()")).to_contain_text("cannot reach the keyboard")
