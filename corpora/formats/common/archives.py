"""ZIP files, unpacked in memory within the stated limits. A member's name is a label and never a path."""

import io
import lzma
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath, PureWindowsPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from corpora.formats.common import limits
from corpora.formats.edition import File, FormatError

# What operating systems and brat leave beside the files that people mean.
_LITTER = {"thumbs.db", "desktop.ini", "icon\r", "annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf"}
# Office documents and e-books are ZIPs too, and are known by these members.
_DOCUMENT_MEMBERS = {"[Content_Types].xml", "mimetype"}


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def check_size(file: File) -> None:
    if len(file.data) > limits.MAX_FILE_BYTES:
        raise FormatError(f"The file is larger than the limit of {limits.MAX_FILE_BYTES // limits.MEGABYTE} MB.")


class _Allowance:
    """Counts what the ZIPs' directories declare, so a refusal comes before the unpacking."""

    def __init__(self) -> None:
        self.size = self.count = 0

    def spend(self, members: list[ZipInfo]) -> None:
        self.size += sum(member.file_size for member in members)
        self.count += len(members)
        if self.count > limits.MAX_MEMBERS:
            raise FormatError(f"It holds more than the limit of {limits.MAX_MEMBERS:,} files.")
        if self.size > limits.MAX_UNPACKED_BYTES:
            raise FormatError(f"Unpacked, it is over the limit of {limits.MAX_UNPACKED_BYTES // limits.MEGABYTE} MB.")
        if any(member.flag_bits & 1 for member in members):
            raise FormatError("It is protected by a password. Save it without one.")


@contextmanager
def open_zip(data: bytes, allowance: _Allowance | None = None) -> Iterator[ZipFile]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            (allowance or _Allowance()).spend(archive.infolist())
            yield archive
    except NotImplementedError:
        raise FormatError("It is packed by an unusual method. Pack it again as an ordinary ZIP.") from None
    except (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError):
        raise FormatError("The file is damaged or cut short.") from None


def read_member(archive: ZipFile, name: ZipInfo | str) -> bytes:
    """Unpacks no more than the directory declares, whatever the member really holds."""
    member = archive.getinfo(name) if isinstance(name, str) else name
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def unpack(file: File) -> list[File]:
    """The members of a ZIP, or any other file itself."""
    if not is_zip(file.data):
        return [file]
    check_size(file)
    found = list(_members(PurePosixPath(), file, _Allowance(), depth=0))
    if not found:
        raise FormatError("The ZIP holds no files.")
    uses = Counter(member.name for _, member in found)
    return [
        member if uses[member.name] == 1 else File(" - ".join([*folder.parts, member.name]), member.data)
        for folder, member in found
    ]


def _members(
    folder: PurePosixPath, file: File, allowance: _Allowance, depth: int
) -> Iterator[tuple[PurePosixPath, File]]:
    if not is_zip(file.data) or (depth and PurePosixPath(file.name).suffix.lower() != ".zip"):
        yield folder, file
        return
    if depth == limits.MAX_ZIP_NESTING:
        raise FormatError(f"It has ZIPs inside ZIPs beyond the limit of {limits.MAX_ZIP_NESTING} levels.")
    with open_zip(file.data, allowance) as archive:
        if _DOCUMENT_MEMBERS.intersection(archive.namelist()):
            yield folder, file
            return
        inside = folder / file.name if depth else folder
        for member in archive.infolist():
            path = PureWindowsPath(member.filename)
            parts = [part for part in path.parts if part not in (path.anchor, "..")]
            if parts and not member.filename.endswith(("/", "\\")) and not _is_litter(parts):
                unpacked = File(parts[-1], read_member(archive, member))
                yield from _members(inside.joinpath(*parts[:-1]), unpacked, allowance, depth + 1)


def _is_litter(parts: list[str]) -> bool:
    return parts[-1].lower() in _LITTER or any(part.startswith((".", "~$", "__MACOSX")) for part in parts)
