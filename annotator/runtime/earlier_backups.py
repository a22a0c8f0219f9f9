"""Finding in earlier backups what the data folder has lost. It needs no settings, as the secret key is among them."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

DAMAGED_ZIP = (BadZipFile, zlib.error, EOFError)


class Found(NamedTuple):
    member: str
    data: bytes
    backup: Path


def newest_first(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.glob("*.zip")), key=lambda path: path.stat().st_mtime, reverse=True)


def find(members: Iterable[str], folder: Path) -> Iterator[Found]:
    """Each from the newest backup that has it."""
    wanted = set(members)
    for backup in newest_first(folder):
        if not wanted:
            return
        with suppress(OSError, *DAMAGED_ZIP), ZipFile(backup) as archive:
            for member in wanted.intersection(archive.namelist()):
                if data := archive.read(member):
                    wanted.remove(member)
                    yield Found(member, data, backup)
