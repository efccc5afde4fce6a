"""Fetches what the site is made of, once for each set of versions."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_PYTHON_VERSION, PYODIDE_VERSION

from blackjack_helpers.data_folder import data_folder
from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import fingerprint

LIBRARIES = Path(__file__).with_name("libraries.txt")
RUNTIME_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
SECONDS_TO_FETCH = 600
SECONDS_OF_SILENCE = 30


def runtime() -> Path:
    """A folder with the RUNTIME_FILES."""
    fetch = _runtime_from_npm if shutil.which("npm") else _runtime_from_its_makers
    return _kept(f"pyodide-{PYODIDE_VERSION}", f"Pyodide {PYODIDE_VERSION}", fetch)


def wheels() -> list[Path]:
    name = "libraries-" + fingerprint(LIBRARIES.read_text(encoding="utf-8"))
    return sorted(_kept(name, "The site's Python libraries", _wheels_from_pip).glob("*.whl"))


def _kept(name: str, title: str, fetch: Callable[[Path], None]) -> Path:
    """A download's folder, fetched once. It gets its name only when it is whole."""
    folder = data_folder() / "site-downloads" / name
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (draft := Path(scratch, name)).mkdir()
        try:
            fetch(draft)
        except (OSError, HTTPException, subprocess.SubprocessError) as problem:
            cause = "\n".join(str(getattr(problem, "stderr", None) or problem).strip().splitlines()[-6:])
            raise UserError(
                f"{title} could not be fetched:\n{cause}\n"
                "The site was not changed. Check the connection or the proxy, and run the same command again."
            ) from None
        if not folder.is_dir():
            draft.rename(folder)
    return folder


def _runtime_from_npm(folder: Path) -> None:
    """Fetches Pyodide with npm, which checks the package's hash, and knows an institution's mirror."""
    _run([str(shutil.which("npm")), "pack", f"pyodide@{PYODIDE_VERSION}", "--loglevel=error"], folder)
    [packed] = folder.glob("*.tgz")
    with tarfile.open(packed) as archive:
        for name in RUNTIME_FILES:
            member = archive.extractfile(f"package/{name}")
            assert member
            (folder / name).write_bytes(member.read())
    packed.unlink()


def _runtime_from_its_makers(folder: Path) -> None:
    for name in RUNTIME_FILES:
        with urlopen(f"{PYODIDE_CDN_URL}/{name}", timeout=SECONDS_OF_SILENCE) as response:
            (folder / name).write_bytes(response.read())


def _wheels_from_pip(folder: Path) -> None:
    for_a_browser = ["--only-binary=:all:", "--platform=any", f"--python-version={PYODIDE_PYTHON_VERSION}"]
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    _run([*pip, "download", "--no-deps", *for_a_browser, "--requirement", str(LIBRARIES)], folder)


def _run(command: list[str], folder: Path) -> None:
    subprocess.run(
        command,
        cwd=folder,
        check=True,
        timeout=SECONDS_TO_FETCH,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
