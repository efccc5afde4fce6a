"""The site's python/ folder: Pyodide, the libraries and the course's own packages."""

import gzip
import hashlib
import io
import json
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from blackjack_helpers.storage import replace_file

Contents = dict[str, bytes]
SECONDS_TO_COMPILE = 300
PACKED_WASM = "pyodide.asm.wasm.packed"  # A server might unpack a .gz itself.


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
    ours = _under("libraries/", compiled, "blackjack_")
    theirs = {_beside_source(name): data for name, data in _under("libraries/", compiled).items() if name not in ours}
    rest = {name: data for name, data in libraries.items() if f"{name}c" not in theirs}
    standard = unzipped(runtime / "python_stdlib.zip") | _under("standard/", compiled)
    return {
        "runtime": _write_runtime(site, runtime),
        "lock": json.loads((runtime / "pyodide-lock.json").read_bytes())["info"],
        "standard": _write_archive(site, "standard", standard),
        "libraries": _write_archive(site, "libraries", rest | theirs),
        "course": _write_archive(site, "course", package | ours),
    }


def _write_runtime(site: Path, runtime: Path) -> str:
    """Many servers compress no WebAssembly, and do not know that .mjs is JavaScript."""
    folder, wasm = f"python/{runtime.name}/", "pyodide.asm.wasm"
    loader = (runtime / "pyodide.mjs").read_bytes().replace(wasm.encode("ascii"), PACKED_WASM.encode("ascii"))
    replace_file(site / folder / "loader.js", loader)
    replace_file(site / folder / "pyodide.asm.js", (runtime / "pyodide.asm.mjs").read_bytes())
    replace_file(site / folder / PACKED_WASM, gzip.compress((runtime / wasm).read_bytes(), 6, mtime=0))
    return folder


def _beside_source(cached: str) -> str:
    """Python looks for no __pycache__ in a zip."""
    return re.sub(r"__pycache__/([^.]+)\..*", r"\1.pyc", cached)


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
