"""A backup is a ZIP with the database, the uploaded files and the secret key."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from annotator.runtime import database, earlier_backups
from annotator.runtime.backups import postgresql, sqlite
from annotator.runtime.data_folder import KEY_FILE
from annotator.runtime.invocation import command
from corpora import files
from corpora.plurals import counted

FORMAT = "glossator-backup"
MANIFEST = "manifest.json"
MADE_AGAIN = ("models", "exports")
# By SQL, because a database that is about to be upgraded does not fit the models.
_UPLOADS = "SELECT file, name FROM corpora_source UNION SELECT file, name FROM corpora_candidate"
MOST_NAMED = 10


@dataclass
class Backup:
    path: Path
    # The names of uploads that the storage has lost: those that an earlier backup supplied, and the others.
    recovered: list[str]
    missing: list[str]

    def losses(self) -> str:
        sentences = []
        if self.recovered:
            sentences.append(
                f"The data folder has lost {listing(self.recovered)}. The backup has taken the contents from earlier "
                f"ones, and this puts them back: {command('restore', self.path, '--replace')}"
            )
        if self.missing:
            sentences.append(
                f"{self.path} was written, but is incomplete: the data folder has lost {listing(self.missing)}. The "
                "texts and annotations are in the backup, but correcting them or exporting their TEI needs the files."
            )
        return "\n".join(sentences)


def listing(names: list[str]) -> str:
    more = ", …" if len(names) > MOST_NAMED else ""
    return f"{counted(len(names), 'uploaded file')} ({', '.join(sorted(names)[:MOST_NAMED])}{more})"


def engine() -> Any:
    return sqlite if database.embedded_file() else postgresql


def write(path: Path) -> Backup:
    """It needs room only where it is going."""
    with files.replacing(path) as out, ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        # Files never change. Listed before and after, they include all that the database names in between.
        _add_files(archive)
        with engine().dumping(archive, path) as cursor:
            migrations = cursor.execute("SELECT app, name FROM django_migrations").fetchall()
            # A first start may have been stopped before it made our tables.
            rows = cursor.execute(_UPLOADS).fetchall() if "corpora" in dict(migrations) else []
        _add_files(archive)
        uploads = {f"files/{stored}": name for stored, name in rows if stored}
        lost = {member: uploads[member] for member in uploads.keys() - set(archive.namelist())}
        recovered = []
        # Otherwise a series would in time push out the last backup that has them.
        for found in earlier_backups.find(lost, settings.BACKUPS):
            archive.writestr(found.member, found.data)
            recovered.append(lost.pop(found.member))
        if (key := settings.DATA / KEY_FILE).exists():
            archive.writestr(KEY_FILE, key.read_bytes())
        backup = Backup(path, recovered, missing=list(lost.values()))
        manifest = {"format": FORMAT, "database": connection.vendor, "made": str(timezone.now())}
        archive.writestr(MANIFEST, json.dumps(manifest | {"migrations": migrations, "missing": backup.missing}))
    return backup


def _add_files(archive: ZipFile) -> None:
    present = {member.filename: member.file_size for member in archive.infolist()}
    for name in files.listed(without=MADE_AGAIN):
        try:
            # One that was still being written is added again, and the later member counts.
            if present.get(f"files/{name}") == default_storage.size(name):
                continue
            data = files.fetch(name)
        except OSError:
            # Deleted meanwhile, or unreadable. If the database names it, it is reported as lost.
            continue
        archive.writestr(f"files/{name}", data)
