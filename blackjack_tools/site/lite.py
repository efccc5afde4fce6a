"""JupyterLab for a browser, as `jupyter lite build` makes it, with the course's extension and settings."""

import json
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from importlib.metadata import version
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_tools.lab.settings import DEFAULTS, NOTEBOOKS

EXTENSION = Path(__file__).with_name("extension")
KERNEL = Path(sysconfig.get_path("data"), "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension")
# The kernel would install these one by one at each start. python.js has unpacked all that it needs by then.
NOT_TO_INSTALL = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
EARLY = (
    '<script id="bj-early" type="module" async src="../extensions/blackjack-course/static/early.js" '
    f'data-lite="{version("jupyterlite-core")}"></script>'
    "<style>.jupyterlite-moon { display: none }</style>"  # Drawing their orbits slows the start that they wait for.
)
UNUSED = "audio csvviewer htmlviewer inspector json-lines lsp mermaid pdf terminal vega5 video workspaces"
PAGE = {
    "appName": "Blackjack Course",
    "defaultKernelName": "python3",
    "disabledExtensions": [
        "@jupyterlab/apputils-extension:splash",
        *(f"@jupyterlab/{name}-extension" for name in UNUSED.split()),
    ],
    "exposeAppInBrowser": True,
    "showLoadingIndicator": True,
    "settingsOverrides": {
        **DEFAULTS,
        NOTEBOOKS: DEFAULTS[NOTEBOOKS] | {"kernelShutdown": True},  # Closing a lesson frees its Python's memory.
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    },
    "litePluginSettings": {
        "@jupyterlite/pyodide-kernel-extension:kernel": {
            "pyodideUrl": "./extensions/blackjack-course/static/python.js",
            "loadPyodideOptions": {"packages": NOT_TO_INSTALL},
            "disablePyPIFallback": True,
        }
    },
}


def kernel_wheels() -> list[Path]:
    return sorted(path for path in KERNEL.glob("static/pypi/*.whl") if not path.name.startswith("widgetsnbextension"))


def build_lab(wheels: list[Path], scratch: Path) -> Path:
    """Returns the folder that holds the site so far."""
    # The buttons' two halves must match, so the page's half comes from the wheel that the site's Python has.
    with zipfile.ZipFile(next(path for path in wheels if path.name.startswith("jupyterlab_widgets"))) as wheel:
        wheel.extractall(scratch / "widgets")
    [widgets] = scratch.glob("widgets/*.data/data/share/jupyter/labextensions/*/*")
    ours = scratch / "extension"
    shutil.copytree(EXTENSION, ours / "static")
    shutil.copyfile(next(KERNEL.glob("static/comlink.worker.*.js")), ours / "static" / "lite_worker.js")
    entry = {"_build": {"load": "static/entry.js", "extension": "./extension"}}
    _write(ours / "package.json", {"name": "blackjack-course", "version": "1.0.0", "jupyterlab": entry})
    options = {
        "apps": ["lab"],
        "federated_extensions": [str(KERNEL), str(widgets), str(ours)],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "output_dir": "site",
    }
    lite = scratch / "lite"
    _write(lite / "jupyter_lite_config.json", {"LiteBuildConfig": options})
    _write(lite / "jupyter-lite.json", {"jupyter-lite-schema-version": 0, "jupyter-config-data": PAGE})
    command = [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build"]
    built = subprocess.run(command, cwd=lite, capture_output=True, encoding="utf-8", errors="replace")
    if built.returncode:
        raise UserError(f"JupyterLite could not build the site, which was not changed:\n{built.stderr[-2000:]}")
    page = lite / "site" / "lab" / "index.html"
    page.write_text(page.read_text(encoding="utf-8").replace("<script", f"{EARLY}<script", 1), encoding="utf-8")
    return lite / "site"


def _write(path: Path, settings: object) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(settings), encoding="utf-8")
