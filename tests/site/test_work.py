"""A student's work outlives the tab, the browser, the computer and the release."""

import shutil
import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from blackjack_helpers.ipynb import parse_notebook, read_notebook, write_notebook
from tests.browser import QUIET, accessibility_faults, chromium_path, screenshot
from tests.course import LESSONS, ROOT
from tests.marking.students import WRONG_TEN, Work
from tests.site.website import LESSON_1, Site


def test_it_is_saved_as_it_is_typed_and_outlives_the_browser(browser, server, tmp_path):
    for visit in ("first", "second"):
        with browser.browser_type.launch_persistent_context(
            tmp_path, executable_path=chromium_path(), args=QUIET
        ) as context:
            context.set_default_timeout(120_000)
            context.add_init_script("StorageManager.prototype.persist = async () => { window.wasAskedToKeep = true }")
            site = Site(context.new_page(), f"{server.url}course/").open()
            assert site.page.evaluate("window.wasAskedToKeep")
            expect(site.bar).to_contain_text("saved in this browser only")
            if visit == "second":
                assert site.cells()["running-demo"]["source"] == "name = 'Zoë, typed slowly'"
                continue
            site.cell("running-demo").locator(".cm-content").click()
            site.page.keyboard.press("ControlOrMeta+A")
            site.page.keyboard.type("name = 'Zoë, typed slowly'", delay=100)
            site.wait_until_saved()


def test_a_second_tab_takes_up_what_the_first_wrote(site):
    second = Site(site.open().page.context.new_page(), site.url).open()
    for writer, reader, source in ((site, second, "first = 1"), (second, site, "second = 2")):
        writer.fill({"running-demo": source})
        writer.wait_until_saved()
        reader.page.evaluate("dispatchEvent(new Event('focus'))")
        expect(reader.cell("running-demo")).to_contain_text(source)


def test_a_backup_carries_it_to_another_computer_and_displaces_nothing(computer, tmp_path):
    home, campus = computer().open(), computer()
    home.fill({"hand_points": WRONG_TEN})
    home.python("open('note.txt', 'w', encoding='utf-8').write('Tea for Zoë')")
    backup = home.back_up(tmp_path)
    home.page.close()

    campus.open().fill({"hand_points": "# begun on campus"})
    (junk := tmp_path / "essay.zip").write_bytes(backup.read_bytes()[:5000])
    campus.load(junk, "essay.zip is damaged or cut short")
    campus.load(backup, "What was here before is in backups/01_lists-backup-1.ipynb")
    assert campus.cells()["hand_points"]["source"] == WRONG_TEN
    assert campus.python("print(open('note.txt', encoding='utf-8').read())") == "Tea for Zoë\n"
    with zipfile.ZipFile(campus.back_up(tmp_path / "again")) as archive:
        assert b"begun on campus" in archive.read("backups/01_lists-backup-1.ipynb")

    campus.load(Work().save(tmp_path / "01_lists (2).ipynb"), f"Loaded {LESSON_1}")
    assert campus.cells()["hand_points"]["source"] == Work()["hand_points"]["source"]


def test_a_renamed_lesson_is_handed_in_and_a_clean_one_takes_its_place(site):
    site.open().solve("01_lists")
    site.run("setup")
    site.page.evaluate("jupyterapp.shell.currentWidget.context.rename('mine.ipynb')")
    expect(site.run("hand_in").get_by_role("button", name="Download mine.ipynb")).to_be_visible()
    expect(site.cell("hand_in")).to_contain_text("5 of 5 checks pass")
    site.wait_until_saved()
    assert site.open().cells()["make_deck"]["source"] == Work(solved=False)["make_deck"]["source"]
    site.cell("next").get_by_role("link").click()
    assert "create_deck" in site.wait_until_ready("02_dictionaries/02_dictionaries.ipynb").cells()


def test_a_released_notebook_opens_whole_and_is_offered_the_update(site):
    old = ROOT / "tests" / "released" / "frozen" / "half_done.ipynb"
    site.open().load(old, "There is a newer release of 01_lists.")
    assert [cell["source"] for cell in site.cells().values()] == [c["source"] for c in read_notebook(old)["cells"]]


def test_a_corrected_lesson_is_announced_and_another_course_is_apart(site, server, www, tmp_path):
    shutil.copytree(ROOT / "solutions", tmp_path / "solutions")
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    shutil.copytree(www / "course", www / "spring")
    spring = Site(site.page, f"{server.url}spring/").open()
    spring.fill({"hand_points": WRONG_TEN})
    spring.wait_until_saved()
    assert site.open().cells()["hand_points"]["source"] == Work(solved=False)["hand_points"]["source"]

    master = read_notebook(tmp_path / "solutions" / LESSON_1)
    (tmp_path / "solutions" / LESSON_1).with_name("my_checks.py").write_text("SUIT = '♠'", encoding="utf-8")
    next(cell for cell in master["cells"] if cell["id"] == "running")["source"] += " A correction."
    write_notebook(master, tmp_path / "solutions" / LESSON_1)
    command = [sys.executable, "-m", "blackjack_tools", "release", "--site", www / "spring"]
    subprocess.run(command, cwd=tmp_path, check=True)

    spring.open()
    expect(spring.bar).to_contain_text("There is a newer release of 01_lists. ")
    assert "A correction." not in spring.cells()["running"]["source"]
    assert accessibility_faults(spring.page, "#bj-bar") == []
    screenshot(spring.page, "site-update")
    spring.bar.get_by_role("button", name="Update").click()
    expect(spring.bar).to_contain_text("Updated 01_lists, with your answers")
    expect(spring.bar).not_to_contain_text("newer release")
    for cells in (spring.cells(), spring.open().cells()):
        assert cells["running"]["source"].endswith("A correction.") and cells["hand_points"]["source"] == WRONG_TEN
    assert spring.python("import my_checks; print(my_checks.SUIT)") == "♠\n"
    with zipfile.ZipFile(spring.back_up(tmp_path)) as archive:
        earlier = parse_notebook(archive.read("backups/01_lists-backup-1.ipynb"))
    assert WRONG_TEN in [cell["source"] for cell in earlier["cells"]]


def test_a_later_site_adds_lessons_and_only_a_dropped_one_is_announced(site, server, www, tmp_path):
    for lesson in ("01_lists", "02_dictionaries"):
        shutil.copytree(ROOT / "solutions" / lesson, tmp_path / "solutions" / lesson)
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    command = [sys.executable, "-m", "blackjack_tools", "release", "--through", "01_lists", "--site", "week-1"]
    subprocess.run(command, cwd=tmp_path, check=True)
    autumn = Site(site.page, f"{server.url}autumn/")

    def publish(folder):
        shutil.copytree(folder, www / "autumn", dirs_exist_ok=True, copy_function=shutil.copyfile)
        autumn.open()
        names = "(await jupyterapp.serviceManager.contents.get('', {content: true})).content.map(each => each.name)"
        return sorted(autumn.page.evaluate(f"async () => {names}"))

    assert "02_dictionaries" not in (tmp_path / "week-1" / "index.html").read_text(encoding="utf-8")
    assert publish(tmp_path / "week-1") == ["01_lists"]
    expect(autumn.cell("next")).to_contain_text("once your instructor has handed it out")
    autumn.fill({"hand_points": WRONG_TEN})
    autumn.wait_until_saved()
    assert publish(www / "course") == LESSONS
    expect(autumn.bar.get_by_role("status")).to_be_empty()
    assert publish(tmp_path / "week-1") == LESSONS
    expect(autumn.bar).to_contain_text(f"{', '.join(LESSONS[2:])} are no longer part of the course")
    expect(autumn.bar).not_to_contain_text("02_dictionaries")
    assert autumn.cells()["hand_points"]["source"] == WRONG_TEN
    assert accessibility_faults(autumn.page, "#bj-bar") == []
    autumn.cell("next")
    screenshot(autumn.page, "site-dropped")
