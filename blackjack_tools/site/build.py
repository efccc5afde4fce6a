"""Puts the site together in a scratch folder, and then in its place."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import parse_notebook, stamp_of
from blackjack_helpers.storage import replace_file
from blackjack_tools.packages import Files
from blackjack_tools.site import downloads
from blackjack_tools.site.front_page import front_page
from blackjack_tools.site.lite import build_lab, kernel_wheels
from blackjack_tools.site.python_files import bytecode, unzipped, write_python
from blackjack_tools.site.trimming import trimmed

MANIFEST = "course.json"


def write_site(files: Files, code: Files, target: Path, later: Sequence[str] = ()) -> Iterator[str]:
    """Builds the site from the student copies and our code, and says what it is about to do. `later` are not out."""
    earlier = _earlier_site(target)
    yield "Step 1 of 4: getting Python for the browser ..."
    runtime = downloads.runtime()
    yield "Step 2 of 4: getting its libraries ..."
    wheels = downloads.wheels()
    yield "Step 3 of 4: compiling them and the course ..."
    libraries, package = trimmed(unzipped(*wheels, *kernel_wheels())), _package(files, code)
    if not (compiled := bytecode(runtime, libraries | package)):
        yield "  Skipped, as Node.js 18 or later did not run. The site will work, but take a few seconds more to start."
    yield "Step 4 of 4: building JupyterLite ..."
    with tempfile.TemporaryDirectory(prefix="blackjack-site-") as scratch:
        site = build_lab(wheels, Path(scratch))
        python = write_python(site, runtime, libraries, package, compiled)
        manifest = python | _write_lessons(site, files, _largest_files(site, python))
        replace_file(site / ".nojekyll", b"")  # GitHub Pages would leave out the files whose names start with _
        manifest["later"] = list(later)
        manifest["written"] = sorted({MANIFEST, *(path.name for path in site.iterdir())})
        replace_file(site / MANIFEST, json.dumps(manifest, indent=1).encode("utf-8"))
        _put_in_place(site, target, earlier)


def _package(files: Files, code: Files) -> dict[str, bytes]:
    """The code that a student's browser runs, with the clean lessons where a wheel has them."""
    package = code | {"blackjack_tools/notebooks" / path: data for path, data in files.items()}
    return {path.as_posix(): data for path, data in package.items()}


def _largest_files(site: Path, python: dict[str, object]) -> list[str]:
    """The addresses of most of a first visit's bytes."""
    paths = [*site.glob("build/jlab_core.*.js"), *sorted(site.glob("python/*/*"))]
    archives = [str(python[name]) for name in ("standard", "libraries", "course")]
    return [path.relative_to(site).as_posix() for path in paths] + archives


def _write_lessons(site: Path, files: Files, ahead: list[str]) -> dict[str, object]:
    """Returns what work.js needs to know."""
    notebooks = {path.parts[0]: parse_notebook(data) for path, data in files.items() if path.suffix == ".ipynb"}
    for path, data in files.items():
        replace_file(site / "files" / path, data)
    replace_file(site / "index.html", front_page(notebooks, ahead).encode("utf-8"))
    releases = {lesson: stamp_of(notebook)["release"] for lesson, notebook in notebooks.items()}
    return {"releases": releases, "files": [path.as_posix() for path in files]}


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
    """Replaces the earlier site. The manifest comes first, so that a copy that is cut short can be done again."""
    replace_file(target / MANIFEST, (site / MANIFEST).read_bytes())
    for path in earlier:
        if path.is_dir():
            shutil.rmtree(path)
        elif path.name != MANIFEST:
            path.unlink()
    shutil.copytree(site, target, dirs_exist_ok=True, copy_function=shutil.copyfile)
