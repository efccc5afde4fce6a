"""Lists the files of a zip or a folder alike, within limits, without unpacking or holding any of them."""

import io
import os
import re
import struct
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from blackjack_helpers.errors import UserError

MAX_FILE_MB = 50
MAX_TOTAL_MB = 5000
MAX_FILES = 100_000
MAX_INNER_FILES = 2000  # in a zip that one student handed in
CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
ENCRYPTED, UTF8_NAME = 0x1, 0x800

Parts = tuple[str, ...]


class Unreadable(UserError):
    """One student's file cannot be read. The message is the cause."""


@dataclass(frozen=True, slots=True)
class File:
    """A file or folder, on disk or in a zip. It holds nothing open, so it can go to another process."""

    parts: Parts
    source: "Path | File"
    member: zipfile.ZipInfo | None = None
    is_folder: bool = False

    @property
    def name(self) -> str:
        return self.parts[-1]

    def read(self) -> bytes:
        """The file's bytes. Raises Unreadable."""
        try:
            if self.member is None:
                return self._read_from_disk()
            return self._read_from_zip(self.member)
        except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError) as error:
            raise Unreadable(f"{self.name} is damaged inside the zip") from error
        except OSError as error:
            raise Unreadable(f"{self.name} cannot be read ({error.strerror})") from error

    def _read_from_disk(self) -> bytes:
        assert isinstance(self.source, Path)
        # A link could point at the solutions, or at another student's work.
        if self.source.is_symlink() or (self.source.exists() and not self.source.is_file()):
            raise Unreadable(f"{self.name} is a link or a device, not a file")
        self._check_size(self.source.stat().st_size)
        return self.source.read_bytes()

    def _read_from_zip(self, member: zipfile.ZipInfo) -> bytes:
        self._check_size(member.file_size)
        # Python unpacks the other methods with no bound on memory.
        if member.flag_bits & ENCRYPTED or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(f"{self.name} is zipped with a password or an unusual method")
        # Opening a ZipFile would read the whole index again for every student, so go straight to the member.
        with _open(self.source) as archive:
            archive.seek(member.header_offset)
            name_length, extra_length = struct.unpack("<26xHH", archive.read(30))
            archive.seek(name_length + extra_length, os.SEEK_CUR)
            return zipfile.ZipExtFile(archive, "r", member).read(member.file_size + 1)

    def _check_size(self, size: int) -> None:
        if size > MAX_FILE_MB * 2**20:
            raise Unreadable(f"{self.name} is larger than the limit of {MAX_FILE_MB} MB")


def files_in_folder(root: Path) -> list[File]:
    """Everything below a folder, clutter apart. Links are not followed."""
    files: list[File] = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if not _is_clutter(name)]
        above = tuple(map(name_on_disk, Path(folder).relative_to(root).parts))
        for group, is_folder in ((subfolders, True), (names, False)):
            files += [
                File((*above, name_on_disk(name)), Path(folder, name), is_folder=is_folder)
                for name in group
                if not _is_clutter(name)
            ]
        if len(files) > MAX_FILES:
            raise UserError(f"{root} holds more than {MAX_FILES:,} files. Name the folder of submissions itself.")
    return files


def files_in_zip(source: Path | File) -> list[File]:
    """Everything in a zip, clutter apart. Refuses one that is damaged, too large or has an escaping path."""
    most_files, most_mb = (MAX_FILES, MAX_TOTAL_MB) if isinstance(source, Path) else (MAX_INNER_FILES, 2 * MAX_FILE_MB)
    try:
        with _open(source) as stream, zipfile.ZipFile(stream) as archive:
            members = archive.infolist()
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
            files.append(File(parts, source, member, is_folder=bool(clutter) or name.endswith("/")))
    return files


def name_on_disk(name: str) -> str:
    """A file's name as printable text, even where an unzipper left bytes that are not UTF-8."""
    try:
        name.encode("utf-8")
    except UnicodeEncodeError:
        return os.fsencode(name).decode("cp437")
    return name


def _name_in_zip(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so
            name = name.encode("cp437").decode("utf-8")
    return name.replace("\\", "/")


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.casefold() in CLUTTER


def _open(source: Path | File) -> BinaryIO:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source.read())
