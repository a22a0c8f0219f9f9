"""Keeping bytes in Django's storage."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import uuid4

from django.core.files.base import ContentFile, File
from django.core.files.storage import FileSystemStorage, default_storage

from corpora import faults


def keep(folder: str, data: bytes | IO[bytes]) -> str:
    """Returns the stored name, which is ours: an uploaded name never chooses where anything is written."""
    return default_storage.save(f"{folder}/{uuid4().hex}", ContentFile(data) if isinstance(data, bytes) else File(data))


def fetch(name: str) -> bytes:
    with default_storage.open(name) as file:
        return file.read()


def listed(*, without: Collection[str] = ()) -> list[str]:
    """The names of all that is kept, except in some folders."""
    try:
        folders = [folder for folder in default_storage.listdir("")[0] if folder not in without]
    except FileNotFoundError:
        return []
    return [f"{folder}/{name}" for folder in folders for name in default_storage.listdir(folder)[1]]


def flush(path: Path) -> None:
    """Returns once a file and its name would survive a power cut."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())
    # Its folder may be new too. Windows and some network drives cannot flush a folder, and journal names themselves.
    for folder in path.absolute().parents[:2]:
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Writes a file that only its owner can read. Until it is whole and on disk, an earlier one stays in place."""
    draft = path.with_name(f"{path.name}.{uuid4().hex[:8]}.part")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as out:
            yield out
        flush(draft)
        flush(draft.replace(path))
    except OSError as error:
        # Nobody knows the draft by its name, and a write that fails names no file at all.
        if error.filename == str(draft) or (not error.filename and faults.cause_of(error)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


class DurableStorage(FileSystemStorage):
    """A file is on disk before the row that names it is written. One that did not fit is not left half written."""

    def _save(self, name: str, content: File) -> str:
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            flush(Path(self.path(name)))
        except OSError as error:
            error.filename = error.filename or self.path(name)
            self.delete(name)
            raise
        return name
