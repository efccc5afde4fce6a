"""Puts the site together in a scratch folder, and then in its place."""

import hashlib
import io
import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.instructor.release import Files, package_files
from blackjack_helpers.instructor.site import downloads
from blackjack_helpers.instructor.site.front_page import front_page
from blackjack_helpers.instructor.site.lite import build_lab, kernel_wheels
from blackjack_helpers.ipynb import parse_notebook, stamp_of
from blackjack_helpers.storage import replace_file

MANIFEST = "course.json"


def write_site(files: Files, target: Path) -> Iterator[str]:
    """`files` are the student copies. Says what it is about to do."""
    earlier = _earlier_site(target)
    yield "Step 1 of 4: getting Python for the browser ..."
    runtime = downloads.runtime()
    yield "Step 2 of 4: getting its libraries ..."
    wheels = downloads.wheels()
    with tempfile.TemporaryDirectory(prefix="blackjack-site-") as scratch:
        yield "Step 3 of 4: building JupyterLite ..."
        site = build_lab(wheels, Path(scratch))
        yield "Step 4 of 4: adding the course ..."
        _add_course(site, files, runtime, [*wheels, *kernel_wheels()])
        _put_in_place(site, target, earlier)


def _add_course(site: Path, files: Files, runtime: Path, wheels: list[Path]) -> None:
    notebooks = {path.parts[0]: parse_notebook(data) for path, data in files.items() if path.suffix == ".ipynb"}
    for path, data in files.items():
        replace_file(site / "files" / path, data)
    for name in downloads.RUNTIME_FILES:
        # Many servers do not know that .mjs is JavaScript, and a browser then refuses it.
        replace_file(site / "python" / runtime.name / name.replace(".mjs", ".js"), (runtime / name).read_bytes())
    package = package_files() | {"blackjack_helpers/notebooks" / path: data for path, data in files.items()}
    archives = {"libraries": _contents_of(wheels), "course": {path.as_posix(): data for path, data in package.items()}}
    manifest = {
        "runtime": f"python/{runtime.name}/",
        "archives": [_write_archive(site, f"python/{name}.zip", contents) for name, contents in archives.items()],
        "releases": {lesson: stamp_of(notebook)["release"] for lesson, notebook in notebooks.items()},
        "files": [path.as_posix() for path in files],
    }
    replace_file(site / "index.html", front_page(notebooks).encode("utf-8"))
    replace_file(site / ".nojekyll", b"")  # GitHub Pages would leave out the files whose names start with _
    manifest["written"] = sorted({MANIFEST, *(path.name for path in site.iterdir())})
    replace_file(site / MANIFEST, json.dumps(manifest, indent=1).encode("utf-8"))


def _contents_of(wheels: list[Path]) -> dict[str, bytes]:
    contents: dict[str, bytes] = {}
    for path in wheels:
        with zipfile.ZipFile(path) as wheel:
            contents |= {name: wheel.read(name) for name in wheel.namelist() if ".data/" not in name}
    return contents


def _write_archive(site: Path, name: str, contents: Mapping[str, bytes]) -> str:
    """Returns an address that changes with the contents, so that no browser keeps an old one."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, data in contents.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    replace_file(site / name, packed.getvalue())
    return f"{name}?v={hashlib.sha256(packed.getvalue()).hexdigest()[:12]}"


def _earlier_site(target: Path) -> list[Path]:
    """What an earlier build wrote there. Only that is ever replaced, so a CNAME or a .git stays."""
    if target.is_file():
        raise UserError(f"{target} is a file. --site needs a folder.")
    try:
        written = json.loads((target / MANIFEST).read_text(encoding="utf-8"))["written"]
    except (OSError, ValueError, LookupError, TypeError):
        if others := [path.name for path in target.glob("[!.]*") if path.name != "CNAME"]:
            raise UserError(
                f"{target} holds other files, such as {min(others)}, and everything in it would be published. "
                "Give --site a new or empty folder."
            ) from None
        return []
    return [path for path in target.iterdir() if path.name in written]


def _put_in_place(site: Path, target: Path, earlier: list[Path]) -> None:
    """The manifest comes first, so that a copy that is cut short can be done again."""
    replace_file(target / MANIFEST, (site / MANIFEST).read_bytes())
    for path in earlier:
        if path.is_dir():
            shutil.rmtree(path)
        elif path.name != MANIFEST:
            path.unlink()
    shutil.copytree(site, target, dirs_exist_ok=True, copy_function=shutil.copyfile)
