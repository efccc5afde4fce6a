"""A real JupyterLab, started by `blackjack lab`, and a person's ways of using it."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from blackjack_tools.cli import main
from tests.browser import accessibility_faults, new_page, screenshot

expect.set_options(timeout=60_000)


def choose_settings(home, plugin, values):
    """As the user would in JupyterLab's Settings. They count from the next time that a page is opened."""
    path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(values), encoding="utf-8")


def draw_every_cell(home):
    """JupyterLab otherwise leaves out the cells that are off the screen."""
    choose_settings(home, "notebook-extension/tracker", {"windowingMode": "none"})


@contextmanager
def jupyter_server(command, home, cwd):
    """Run the command, with Jupyter's own files under `home`, and give the server's address."""
    draw_every_cell(home)
    folders = {
        "BLACKJACK_HOME": "data",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_RUNTIME_DIR": "run",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "tabs",
    }
    environment = os.environ | {name: str(home / folder) for name, folder in folders.items()}
    options = ["--no-browser", "--ip=127.0.0.1", "--port=0", "--IdentityProvider.token=", "--expose-app-in-browser"]
    with (home / "server.log").open("wb") as log:
        server = psutil.Popen([*command, *options], cwd=cwd, env=environment, stdout=log, stderr=subprocess.STDOUT)
    try:
        deadline = time.monotonic() + 120
        while not (found := [path for path in home.glob("run/jpserver-*.json") if path.stat().st_size]):
            assert server.poll() is None and time.monotonic() < deadline, (home / "server.log").read_bytes()
            time.sleep(0.1)
        yield json.loads(found[0].read_text(encoding="utf-8"))["url"]
    finally:
        for process in [*server.children(recursive=True), server] if server.poll() is None else []:
            process.kill()
        server.wait()


class Lab:
    def __init__(self, page, url, folder):
        self.page, self.url, self.folder = page, url, folder

    def open(self, path):
        """In place of the other notebooks. A page that has JupyterLab is not loaded again, as that is slow."""
        if self.page.url.startswith(self.url):
            self.page.evaluate(
                """path => { for (const panel of [...jupyterapp.shell.widgets('main')])
                    if (panel.context && panel.context.path != path) panel.dispose() }""",
                path,
            )
            self.command("docmanager:open", path=path)
        else:
            self.page.goto(f"{self.url}lab/tree/{path}?reset")
        self.wait_until_ready(path)

    def wait_until_ready(self, path):
        self.page.wait_for_function(
            "path => { const panel = window.jupyterapp?.shell.currentWidget;"
            " return panel?.context?.path == path && panel.sessionContext.kernelDisplayStatus == 'idle' }",
            arg=path,
        )

    def open_cells(self, name, *sources):
        """A new notebook of these code cells, whose ids are "0", "1" and so on, with all of them run."""
        cells = [nbformat.v4.new_code_cell(source, id=str(number)) for number, source in enumerate(sources)]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / f"{name}.ipynb")
        self.open(f"{name}.ipynb")
        self.run_all()

    def settings(self, plugin, **values):
        self.leave()
        choose_settings(self.folder.parent, plugin, values)

    def leave(self):
        self.page.goto("about:blank")

    def stop_kernels(self):
        for session in self.page.request.get(f"{self.url}api/sessions").json():
            assert self.page.request.delete(f"{self.url}api/sessions/{session['id']}").ok

    def command(self, name, **arguments):
        self.page.evaluate("async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def cell(self, cell_id):
        index = self.page.evaluate(
            "id => jupyterapp.shell.currentWidget.content.widgets.findIndex(cell => cell.model.id == id)", cell_id
        )
        assert index >= 0, f"no cell {cell_id}"
        cell = self.page.locator(".jp-NotebookPanel:visible .jp-Cell").nth(index)
        cell.scroll_into_view_if_needed()
        return cell

    def run(self, cell_id, source=None):
        """Type over the cell if there is a source, press Ctrl+Enter, and give its output."""
        cell = self.cell(cell_id)
        cell.locator(".cm-content").first.click()
        if source is not None:
            self.page.keyboard.press("ControlOrMeta+A")
            self.page.keyboard.insert_text(source)
        prompt = cell.locator(".jp-InputPrompt")
        before = prompt.inner_text()
        self.page.keyboard.press("Control+Enter")
        expect(prompt).not_to_have_text(before)
        return cell.locator(".jp-OutputArea")

    def theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {name}")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def both_themes(self):
        """Shows each in turn, starting with the one that is on, since a change is slow."""
        is_light = self.page.locator("body").get_attribute("data-jp-theme-light") == "true"
        for name in ("Light", "Dark") if is_light else ("Dark", "Light"):
            self.theme(name)
            yield name

    def look_in_both_themes(self, name, *cell_ids):
        for theme in self.both_themes():
            for cell_id in cell_ids:
                screenshot(self.cell(cell_id), f"{name}-{cell_id}-{theme.lower()}")
            assert accessibility_faults(self.page, ".bj-panel, .bj-table, .bj-button") == []


@pytest.fixture(scope="session")
def lab_server(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    command = [sys.executable, "-m", "blackjack_tools", "lab", "--ServerApp.disable_check_xsrf=True"]
    with jupyter_server(command, home, cwd=home) as url:
        yield url, home / "my-work"


def tidied_lab(page, url, folder):
    """The one server, with no kernel, file or setting left from an earlier test."""
    lab = Lab(page, url, folder)
    lab.stop_kernels()
    for path in [*folder.rglob("*"), *folder.parent.glob("tabs/*"), *folder.parent.glob("settings/*/*/*")]:
        if path.is_file():
            path.unlink()
    draw_every_cell(folder.parent)
    assert main(["lab", str(folder), "--no-open"]) == 0
    return lab


@pytest.fixture
def lab(page, lab_server):
    return tidied_lab(page, *lab_server)


@pytest.fixture(scope="module")
def shared_lab(browser, lab_server):
    """One page for a module's tests. Each opens its own notebook, and finds the theme and size as they were left."""
    with new_page(browser) as page:
        yield tidied_lab(page, *lab_server)
