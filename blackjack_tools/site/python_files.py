"""The site's python/ folder: Pyodide, the libraries and the course's own packages."""

import hashlib
import io
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from blackjack_helpers.storage import replace_file

Contents = dict[str, bytes]
SECONDS_TO_COMPILE = 300


def unzipped(*paths: Path) -> Contents:
    """The files of these zips. A wheel's .data folder is for JupyterLab, and is left out."""
    contents: Contents = {}
    for path in paths:
        with zipfile.ZipFile(path) as archive:
            contents |= {name: archive.read(name) for name in archive.namelist() if ".data/" not in name}
    return contents


def bytecode(runtime: Path, libraries: Contents) -> Contents:
    """Compiles the libraries with the site's own Python, which only Node.js can run here. Empty if it cannot."""
    with tempfile.TemporaryDirectory() as scratch:
        source, out = Path(scratch, "source.zip"), Path(scratch, "bytecode.zip")
        source.write_bytes(_zipped(libraries))
        command = [
            shutil.which("node") or "node",
            Path(__file__).with_name("bytecode.mjs"),
            runtime.resolve(),
            Path(__file__).with_name("bytecode.py"),
            out,
            source,
        ]
        try:
            subprocess.run(list(map(str, command)), check=True, capture_output=True, timeout=SECONDS_TO_COMPILE)
        except (OSError, subprocess.SubprocessError):
            return {}
        return unzipped(out)


def write_python(
    site: Path, runtime: Path, libraries: Contents, package: Contents, compiled: Contents
) -> dict[str, object]:
    """Returns what python.js needs to know."""
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"):
        # Many servers do not know that .mjs is JavaScript, and a browser then refuses it.
        replace_file(site / "python" / runtime.name / name.replace(".mjs", ".js"), (runtime / name).read_bytes())
    ours = _under("libraries/", compiled, "blackjack_")
    theirs = {name: data for name, data in _under("libraries/", compiled).items() if name not in ours}
    standard = unzipped(runtime / "python_stdlib.zip") | _under("standard/", compiled)
    return {
        "runtime": f"python/{runtime.name}/",
        "standard": _write_archive(site, "standard", standard),
        "archives": [
            _write_archive(site, "libraries", libraries | theirs),
            _write_archive(site, "course", package | ours),
        ],
    }


def _under(folder: str, contents: Contents, start: str = "") -> Contents:
    return {name.removeprefix(folder): data for name, data in contents.items() if name.startswith(folder + start)}


def _write_archive(site: Path, name: str, contents: Contents) -> str:
    """Returns an address that changes with the contents, so that no browser keeps an old one."""
    replace_file(site / "python" / f"{name}.zip", packed := _zipped(contents))
    return f"python/{name}.zip?v={hashlib.sha256(packed).hexdigest()[:12]}"


def _zipped(contents: Contents) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, data in contents.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
