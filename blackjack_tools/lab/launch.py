"""Starts JupyterLab on a folder."""

import os
import signal
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from jupyterlab.labapp import LabApp

from blackjack_helpers.errors import UserError
from blackjack_tools.lab.settings import settings_folder


def open_jupyterlab(folder: Path, notebook: Path | None, options: Sequence[str], for_instructor: bool = False) -> int:
    settings = {
        "--ServerApp.root_dir": str(folder.resolve()),
        "--LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",  # A student has no use for that pop-up.
    }
    if notebook:
        settings["--LabApp.default_url"] = "/lab/tree/" + quote(notebook.relative_to(folder).as_posix())
    if for_instructor:
        settings["--ContentsManager.files_handler_class"] = f"{__package__}.linked_pages.LinkedPages"
    given = {option.partition("=")[0] for option in options}
    if not given & {"--app-dir", "--LabApp.app_dir"}:
        try:
            settings["--LabApp.app_settings_dir"] = str(settings_folder(for_instructor))
        except (UserError, OSError) as problem:
            print(f"JupyterLab will start without the course's settings. {problem}")
    arguments = [*options, *(f"{name}={value}" for name, value in settings.items() if name not in given)]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in given:
        arguments.append("--allow-root")  # A container often has no other user.
    # The kernel must be this Python, whatever other Jupyter the student has installed.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    # Otherwise, on Windows, a `!command` in a cell can print only what the system's code page holds.
    os.environ.setdefault("PYTHONIOENCODING", "utf-8")
    print("Starting JupyterLab. Leave this window open while you work. To stop, press Ctrl+C twice.", flush=True)
    # Jupyter answers Ctrl+C itself only in a Unix terminal. It stops its kernels and tidies up on SIGTERM everywhere.
    signal.signal(signal.SIGINT, lambda *_: signal.raise_signal(signal.SIGTERM))
    LabApp.launch_instance(arguments)
    return 0
