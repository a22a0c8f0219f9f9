"""The embedded database in a backup: a copy of its file."""

import errno
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.db import connection
from django.utils import timezone

from annotator.runtime.database import Migration
from corpora import faults
from corpora.errors import Refused
from corpora.files import replacing

MEMBER = "database.sqlite3"


def _file() -> Path:
    return Path(connection.settings_dict["NAME"])


@contextmanager
def dumping(archive: ZipFile, destination: Path) -> Iterator[sqlite3.Cursor]:
    """Copies in one step, which sees one moment and stops no writer, and yields a cursor on the copy."""
    with (
        tempfile.TemporaryDirectory(dir=destination.parent, prefix=f"{destination.name}.", suffix=".part") as folder,
        closing(_open_live()) as live,
    ):
        path = Path(folder) / MEMBER
        try:
            with closing(sqlite3.connect(path)) as copy:
                # An exclusive user needs no shared memory, which network drives lack.
                copy.executescript("PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
                live.backup(copy)
                # A damaged copy must not push the sound ones out of a series.
                if (verdict := copy.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                    raise sqlite3.DatabaseError(verdict)
                yield copy.cursor()
        except sqlite3.OperationalError as error:
            # Only the copy is written to.
            if error.sqlite_errorname in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from None
            raise
        archive.write(path, MEMBER)


def _open_live(locking: str = "NORMAL") -> sqlite3.Connection:
    live = sqlite3.connect(_file(), timeout=connection.settings_dict["OPTIONS"]["timeout"])
    try:
        # Reading begins here, where it can time out. `backup` would wait for a locked database for ever.
        live.executescript(f"PRAGMA locking_mode={locking}; BEGIN; SELECT count(*) FROM sqlite_master")
    except sqlite3.Error as error:
        live.close()
        # Sharing the database takes a small file beside it. If there is no room for that, nobody is sharing.
        if locking == "NORMAL" and faults.cause_of(error) == faults.DISK_FULL:
            return _open_live("EXCLUSIVE")
        raise
    return live


def is_in_use() -> bool:
    """Only the sole user of a database can take it out of WAL mode."""
    connection.close()
    try:
        with closing(sqlite3.connect(_file(), timeout=0.5)) as probe:
            probe.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname.startswith("SQLITE_BUSY")
    return False


def set_aside() -> Path:
    """For a database too damaged to be backed up, from which an expert may still rescue something."""
    folder = settings.BACKUPS / f"damaged-{timezone.now():%Y-%m-%d-%H%M%S}"
    folder.mkdir(parents=True)
    for path in _file().parent.glob(f"{_file().name}*"):
        shutil.copy(path, folder)
    return folder


def load(archive: ZipFile, migrations: list[Migration]) -> None:
    if is_in_use():
        raise Refused("Glossator was started meanwhile. Stop it, and then restore again.")
    with replacing(_file()) as out, archive.open(MEMBER) as member:
        shutil.copyfileobj(member, out)
        # They belong to the old file, and would be replayed into the new one.
        for suffix in ("-wal", "-shm"):
            Path(f"{_file()}{suffix}").unlink(missing_ok=True)
