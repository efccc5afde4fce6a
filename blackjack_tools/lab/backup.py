"""A student's whole folder as one zip, and back again. What a backup displaces is kept."""

import io
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from blackjack_helpers.errors import UserError
from blackjack_helpers.ipynb import Notebook, parse_notebook, stamp_of, write_notebook
from blackjack_helpers.storage import replace_file
from blackjack_tools.lab.folder import back_up
from blackjack_tools.lab.released import is_untouched

MAX_BYTES = 100_000_000
MAX_FILES = 2_000
CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


def packed(folder: Path) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            archive.write(path, path.relative_to(folder))
    return data.getvalue()


def restore(name: str, data: bytes, folder: Path, lessons: Collection[str]) -> str:
    """Loads a zip of a student's folder, or one notebook, and says what was done."""
    is_zip = data.startswith(b"PK")
    incoming = _unpacked(name, data, lessons) if is_zip else {_place_of(name, data, lessons): data}
    loaded, kept, refused = [], [], []
    # The zip's own backups go first, or one could take the name under which something was just kept.
    for path, content in sorted(incoming.items(), key=lambda file: file[0].parts[0] != "backups"):
        try:
            notebook = parse_notebook(content) if path.suffix == ".ipynb" else None
        except UserError as problem:
            refused.append(f"{path} was left out: {problem}")
            continue
        target = folder / str(path).replace("%", " percent")  # JupyterLite cannot store a name with that sign.
        if target.is_file():
            here = _notebook_at(target)
            if _adds_nothing(notebook, here) if notebook else content == target.read_bytes():
                continue
            if not (here and is_untouched(here)):
                kept.append(back_up(target, folder).relative_to(folder).as_posix())
        if notebook:
            write_notebook(notebook, target)
        else:
            replace_file(target, content)
        loaded.append(target.relative_to(folder).as_posix())
    said = [f"Loaded {_listed(loaded)}." if loaded else f"{name} has no work that is not here already."]
    said += [f"What was here before is in {_listed(kept)}."] if kept else []
    return " ".join(said + refused[:3])


def _adds_nothing(notebook: Notebook, here: Notebook | None) -> bool:
    return is_untouched(notebook) or (here is not None and list(_writing(here)) == list(_writing(notebook)))


def _writing(notebook: Notebook) -> Iterator[object]:
    return ((cell["source"], cell.get("attachments") or {}) for cell in notebook["cells"])


def _notebook_at(path: Path) -> Notebook | None:
    with suppress(UserError):
        return parse_notebook(path.read_bytes())
    return None


def _place_of(name: str, data: bytes, lessons: Collection[str]) -> PurePosixPath:
    """Where a notebook goes. A lesson goes to its own place, whatever the browser called the download."""
    try:
        lesson = stamp_of(parse_notebook(data)).get("lesson")
    except UserError as problem:
        raise UserError(f"{name} was not loaded: {problem} Choose a backup (.zip) or a notebook (.ipynb).") from None
    is_lesson = isinstance(lesson, str) and lesson in lessons
    return PurePosixPath(f"{lesson}/{lesson}.ipynb" if is_lesson else f"{PurePosixPath(name).stem}.ipynb")


def _unpacked(name: str, data: bytes, lessons: Collection[str]) -> dict[PurePosixPath, bytes]:
    """The zip's files, by their paths from the folder that holds the lessons, so a zip of my-work/ will do."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            paths = {PurePosixPath(each.filename.replace("\\", "/")): each for each in archive.infolist()}
            members = {path: each for path, each in paths.items() if _is_work(path, each)}
            if len(members) > MAX_FILES or sum(each.file_size for each in members.values()) > MAX_BYTES:
                raise UserError(f"{name} holds more than {MAX_FILES:,} files or {MAX_BYTES // 1_000_000} MB.")
            roots = {path.parent.parent for path in members if path.suffix == ".ipynb" and path.parent.name in lessons}
            if not roots:
                raise UserError(f"{name} holds no lesson's folder, such as {min(lessons)}. Nothing was loaded.")
            root = min(roots, key=lambda root: (root.name != "my-work", len(root.parts), root))
            return {
                path.relative_to(root): archive.read(each) for path, each in members.items() if root in path.parents
            }
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError):
        raise UserError(f"{name} is damaged or cut short. Nothing was loaded.") from None
    except RuntimeError:
        raise UserError(f"{name} has a password, or is packed in an unusual way. Nothing was loaded.") from None


def _is_work(path: PurePosixPath, member: zipfile.ZipInfo) -> bool:
    """Whether to load it. Leaving out names that start with a dot also leaves out a path that climbs with `..`."""
    is_clutter = any(part in CLUTTER or part.startswith(".") for part in path.parts)
    return not is_clutter and not member.filename.endswith(("/", "\\"))


def _listed(names: list[str]) -> str:
    return ", ".join(names[:6]) + (f" and {len(names) - 6} more" if len(names) > 6 else "")
