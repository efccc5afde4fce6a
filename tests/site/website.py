"""The course's website on a plain web server, and a person's ways of using it."""

import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from blackjack_tools.marking.assignment import is_answer
from tests.course import ROOT
from tests.jupyter import Lab
from tests.marking.students import Work

LESSON_1 = "01_lists/01_lists.ipynb"


class PlainFiles(SimpleHTTPRequestHandler):
    def send_response(self, code, message=None):
        self.server.answered.append((int(code), self.path))
        super().send_response(code, message)

    def log_message(self, *_):
        pass


@contextmanager
def served(folder, handler=PlainFiles):
    """Gives the server, whose `answered` lists each request's status and path."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        server.answered, server.url = [], f"http://127.0.0.1:{server.server_port}/"
        server.handle_error = lambda *_: None  # A page that closes hangs up in mid-answer.
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@contextmanager
def computers(browser, server):
    """Makes browsers that have not seen the site. Any other address is blocked, and asking for one fails the test."""
    asked = []
    with served(ROOT / "no-such-folder") as proxy, ExitStack() as contexts:

        def new(**options):
            options = {"viewport": {"width": 1280, "height": 1000}} | options
            around = {"server": proxy.url, "bypass": f"<-loopback>,127.0.0.1:{server.server_port}"}
            context = contexts.enter_context(browser.new_context(proxy=around, **options))
            context.set_default_timeout(120_000)
            context.on("request", lambda request: asked.append(request.url))
            return Site(context.new_page(), f"{server.url}course/")

        yield new
    assert any(".wasm" in url for url in asked) or not any("/lab/" in url for url in asked), "workers were not watched"
    assert [url for url in asked if not url.startswith((server.url, "data:", "blob:"))] == []
    # A browser looks for an icon, and JupyterLab for the files in a traceback. Neither needs an answer.
    missing = [path for status, path in server.answered if status >= 400]
    assert [path for path in missing if path != "/favicon.ico" and "/api/resolvePath" not in path] == []


class Site(Lab):
    def __init__(self, page, url):
        super().__init__(page, url, folder=None)
        self.bar = page.locator("#bj-bar")

    def open(self, path=LESSON_1):
        self.page.goto(f"{self.url}lab/index.html?path={path}")
        return self.wait_until_ready(path)

    def read(self, path=LESSON_1):
        """As `open`, with no wait for Python."""
        self.page.goto(f"{self.url}lab/index.html?path={path}")
        return self.wait_until_shown(path)

    def wait_until_shown(self, path):
        self.page.wait_for_function(
            "path => { const panel = window.jupyterapp?.shell.currentWidget;"
            " return panel?.context?.path == path && panel.isRevealed }",
            arg=path,
        )
        return self

    def wait_until_ready(self, path=LESSON_1):
        super().wait_until_ready(path)
        self.page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.session.kernel.info }")
        return self

    def cell(self, cell_id):
        # A cell that is off the screen is otherwise not laid out, and a scroll towards it can miss.
        self.page.add_style_tag(content=".jp-Cell { content-visibility: visible !important }")
        self.page.evaluate(
            """async id => { const notebook = jupyterapp.shell.currentWidget.content;
            await notebook.scrollToCell(notebook.widgets.find(cell => cell.model.id == id), 'center') }""",
            cell_id,
        )
        cell = self.page.evaluate_handle(
            "id => jupyterapp.shell.currentWidget.content.widgets.find(cell => cell.model.id == id).node", cell_id
        )
        cell.evaluate("(node, id) => node.dataset.cell = id", cell_id)
        return self.page.locator(f'.jp-NotebookPanel:visible [data-cell="{cell_id}"]')

    def fill(self, sources):
        """As if each were typed over the cell with that id."""
        self.page.evaluate(
            """sources => { for (const cell of jupyterapp.shell.currentWidget.model.sharedModel.cells)
                if (cell.id in sources && cell.source != sources[cell.id]) cell.source = sources[cell.id] }""",
            sources,
        )

    def cells(self):
        found = self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
        return {cell["id"]: cell for cell in found}

    def stored_sources(self, path=LESSON_1):
        stored = self.page.evaluate("path => jupyterapp.serviceManager.contents.get(path, {content: true})", path)
        return {cell["id"]: "".join(cell["source"]) for cell in stored["content"]["cells"]}

    def python(self, code):
        """What the code prints, in the open notebook's kernel."""
        return self.page.evaluate(
            """async code => {
                const running = jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({code});
                let printed = '';
                running.onIOPub = ({content}) => { printed += content.text ?? '' };
                const {content} = await running.done;
                if (content.status != 'ok') throw new Error(content.traceback.join('\\n'));
                return printed }""",
            code,
        )

    def download(self, button, folder):
        with self.page.expect_download() as started:
            button.click()
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path

    def back_up(self, folder):
        return self.download(self.bar.get_by_role("button", name="Back up"), folder)

    def load(self, path, expected):
        with self.page.expect_file_chooser() as chooser:
            self.bar.get_by_role("button", name="Load a backup").click()
        chooser.value.set_files(path)
        expect(self.bar).to_contain_text(expected)

    def run_all(self):
        super().run_all()
        self.python("pass")  # The command returns at the first error, while later cells still wait.

    def solve(self, lesson):
        self.fill({cell["id"]: cell["source"] for cell in Work(lesson).cells if is_answer(cell)})

    def errors(self):
        return {
            name: output.get("evalue", output.get("text"))
            for name, cell in self.cells().items()
            for output in cell.get("outputs", [])
            if output["output_type"] == "error" or output.get("name") == "stderr"
        }

    def wait_until_saved(self):
        self.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")

    def type_in_console(self, code):
        self.command("notebook:create-console")
        console = self.page.locator(".jp-CodeConsole")
        console.locator(".jp-CodeConsole-promptCell .cm-content").fill(code)
        self.page.keyboard.press("Shift+Enter")
        return console

    def answer(self, question, reply):
        box = self.page.locator(".jp-Stdin:has(input:visible)", has_text=question).locator("input")
        box.fill(reply)
        asked = box.element_handle()
        box.press("Enter")
        asked.wait_for_element_state("hidden")
