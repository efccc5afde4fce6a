"""The defaults that JupyterLab starts with. They rank below every setting that anyone has chosen."""

import json
from copy import deepcopy
from pathlib import Path
from typing import Any

from jupyter_server.config_manager import recursive_update
from jupyterlab.commands import get_app_dir
from jupyterlab_server.config import load_config

from blackjack_helpers.data_folder import data_folder
from blackjack_helpers.ipynb import fingerprint
from blackjack_helpers.storage import replace_file

INSTRUCTORS_TOOLS = "@jupyter/nbgrader"
NOTEBOOKS = "@jupyterlab/notebook-extension:tracker"
DEFAULTS: dict[str, Any] = {
    NOTEBOOKS: {"codeCellConfig": {"lineNumbers": True}},  # Advice cites them.
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
}


def settings_folder(for_instructor: bool) -> Path:
    """A folder of ours to use in place of JupyterLab's `app_settings_dir`, with what that one says on top."""
    theirs = Path(get_app_dir(), "settings")
    overrides = deepcopy(DEFAULTS)
    for path in [*sorted(theirs.glob("overrides.d/*.json*")), *sorted(theirs.glob("overrides.json*"))]:
        recursive_update(overrides, _read(path))
    page = _read(theirs / "page_config.json5") or _read(theirs / "page_config.json")
    if not for_instructor:
        page["disabledExtensions"] = [*page.get("disabledExtensions", []), INSTRUCTORS_TOOLS]
    files = {"overrides.json": json.dumps(overrides), "page_config.json": json.dumps(page)}
    # Named after its contents, because a server that is already running reads its folder again for each page.
    folder = data_folder() / "jupyterlab" / fingerprint(json.dumps(files))
    for name, text in files.items():
        if not (folder / name).exists():
            replace_file(folder / name, text.encode("utf-8"))
    return folder


def _read(path: Path) -> dict[str, Any]:
    if path.suffix not in (".json", ".json5") or not path.is_file():
        return {}
    try:
        return dict(load_config(str(path)))
    except (OSError, ValueError) as problem:
        print(f"The settings in {path} were left out: {problem}")
        return {}
