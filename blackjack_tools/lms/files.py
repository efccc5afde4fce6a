"""Lists the files of a zip or a folder alike, within limits, without unpacking or holding any of them."""

import io
import os
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from blackjack_helpers.errors import UserError

MAX_FILE_MB = 50
MAX_TOTAL_MB = 5000
MAX_FILES = 100_000
MAX_INNER_FILES = 2000  # in a zip that one student handed in
MAX_INNER_MB = 100
CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
ENCRYPTED, UTF8_NAME = 0x1, 0x800
WINDOWS_NAMES = "cp850"  # in a zip, in Western Europe. It has every Latin letter of cp437, which the US has.

Parts = tuple[str, ...]


class Unreadable(UserError):
    """One student's file cannot be read. The message is the cause."""


@dataclass(frozen=True, slots=True)
class File:
    """A file or folder, on disk or in a zip. It holds nothing open, so it can go to another process."""

    parts: Parts
    source: "Path | Zip"
    member: zipfile.ZipInfo | None = None
    is_folder: bool = False

    @property
    def name(self) -> str:
        return self.parts[-1]

    def read(self) -> bytes:
        """The file's bytes. Raises Unreadable."""
        try:
            if isinstance(self.source, Path):
                return self._read_from_disk(self.source)
            return self._read_from_zip(self.source)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
            raise Unreadable(f"{self.name} is damaged inside the zip") from error
        except OSError as error:
            raise Unreadable(f"{self.name} cannot be read ({error.strerror})") from error

    def _read_from_disk(self, path: Path) -> bytes:
        # A link could point at the solutions, or at another student's work.
        if path.is_symlink() or (path.exists() and not path.is_file()):
            raise Unreadable(f"{self.name} is a link or a device, not a file")
        self._check_size(path.stat().st_size)
        return path.read_bytes()

    def _read_from_zip(self, archive: "Zip") -> bytes:
        member = self.member
        assert member is not None
        self._check_size(member.file_size)
        # Python unpacks the other methods with no bound on memory.
        if member.flag_bits & ENCRYPTED or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(f"{self.name} is zipped with a password or an unusual method")
        with _indexed(archive).open(member) as file:
            return file.read(member.file_size + 1)  # With no size, a member that lies about its own could fill memory.

    def _check_size(self, size: int) -> None:
        if size > MAX_FILE_MB * 2**20:
            raise Unreadable(f"{self.name} is larger than the limit of {MAX_FILE_MB} MB")


@dataclass(frozen=True, eq=False)
class Zip:
    """One listing of a zip. Each is unlike any other, so a zip that is listed again has its index read again."""

    source: Path | File


@lru_cache(maxsize=2)  # the download, and one student's own zip inside it
def _indexed(archive: Zip) -> zipfile.ZipFile:
    """The open zip. It is kept, because a new ZipFile for each student would read the whole index again."""
    if isinstance(archive.source, Path):
        return zipfile.ZipFile(archive.source, metadata_encoding=WINDOWS_NAMES)
    return zipfile.ZipFile(io.BytesIO(archive.source.read()), metadata_encoding=WINDOWS_NAMES)


def files_in_folder(root: Path) -> list[File]:
    """Everything below a folder, clutter apart. Links are not followed."""
    files: list[File] = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if not _is_clutter(name)]
        above = tuple(map(name_on_disk, Path(folder).relative_to(root).parts))
        for name in subfolders:
            files.append(File((*above, name_on_disk(name)), Path(folder, name), is_folder=True))
        for name in names:
            if not _is_clutter(name):
                files.append(File((*above, name_on_disk(name)), Path(folder, name)))
        if len(files) > MAX_FILES:
            raise UserError(f"{root} holds more than {MAX_FILES:,} files. Name the folder of submissions itself.")
    return files


def files_in_zip(source: Path | File) -> list[File]:
    """Everything in a zip, clutter apart. Refuses one that is damaged, too large or has an escaping path."""
    is_download = isinstance(source, Path)
    most_files = MAX_FILES if is_download else MAX_INNER_FILES
    most_mb = MAX_TOTAL_MB if is_download else MAX_INNER_MB
    archive = Zip(source)
    try:
        members = _indexed(archive).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise Unreadable(f"{source.name} is damaged, cut short or not a zip") from error
    if len(members) > most_files:
        raise Unreadable(f"{source.name} holds more than the limit of {most_files:,} files")
    # An oversized member is never unpacked, so it costs its owner and not the class.
    if sum(min(member.file_size, MAX_FILE_MB * 2**20) for member in members) > most_mb * 2**20:
        raise Unreadable(f"{source.name} unpacks to more than the limit of {most_mb:,} MB")
    files = []
    for member in members:
        name = _name_in_zip(member)
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if ".." in parts or (parts and re.match(r"/|[A-Za-z]:/", name)):
            raise Unreadable(f"{source.name} is refused: the path {name!r} leads outside it")
        if clutter := [at for at, part in enumerate(parts) if _is_clutter(part)]:
            parts = parts[: clutter[0]]  # a folder of nothing but clutter is still someone's
        if parts:
            files.append(File(parts, archive, member, is_folder=bool(clutter) or name.endswith("/")))
    return files


def name_on_disk(name: str) -> str:
    """A file's name as printable text, even where an unzipper left bytes that are not UTF-8."""
    try:
        name.encode("utf-8")
    except UnicodeEncodeError:
        return os.fsencode(name).decode(WINDOWS_NAMES)
    return name


def _name_in_zip(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so
            name = name.encode(WINDOWS_NAMES).decode("utf-8")
    return name.replace("\\", "/")


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.casefold() in CLUTTER
