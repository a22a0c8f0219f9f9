"""Bringing a backup back."""

import json
import re
import sqlite3
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection
from django.utils import timezone

from annotator.runtime import database
from annotator.runtime.backups import sqlite
from annotator.runtime.backups.packing import FORMAT, MANIFEST, engine, write
from annotator.runtime.data_folder import KEY_FILE
from annotator.runtime.earlier_backups import DAMAGED_ZIP
from annotator.runtime.invocation import command
from corpora import files
from corpora.errors import Refused

_STORED = re.compile(r"files/([\w-]+/\w+)")


class Restored(NamedTuple):
    # Where what was there before has been put.
    earlier: Path | None
    # The names of the uploads that were lost before the backup was made.
    missing: list[str]


def restore(path: Path, *, replace: bool) -> Restored:
    """Nothing changes unless the whole backup is sound."""
    try:
        with ZipFile(path) as archive:
            manifest = _checked_manifest(archive, path)
            migrations = [(app, name) for app, name in manifest["migrations"]]
            database.refuse_if_newer(migrations, str(path))
            with database.alone():
                earlier = _make_way(replace)
                _restore_files(archive)
                engine().load(archive, migrations)
                if KEY_FILE in archive.namelist():
                    with files.replacing(settings.DATA / KEY_FILE) as out:
                        out.write(archive.read(KEY_FILE))
                database.migrate()
    except DAMAGED_ZIP:
        raise Refused(f"{path}: This is not a backup, or it is damaged or cut short. Nothing was changed.") from None
    return Restored(earlier, manifest.get("missing", []))


def _checked_manifest(archive: ZipFile, path: Path) -> dict[str, Any]:
    if archive.testzip():
        raise BadZipFile
    try:
        manifest = json.loads(archive.read(MANIFEST))
        is_backup = manifest["format"] == FORMAT
    except (KeyError, ValueError, TypeError):
        is_backup = False
    if not is_backup:
        raise Refused(f"{path}: This is not a backup. A corpus archive is restored with: {command('unarchive', path)}")
    if manifest["database"] != connection.vendor:
        raise Refused(
            f"{path}: This backup is of a {manifest['database']} database, and this installation uses "
            f"{connection.vendor}. To move between the two, use the commands “archive” and “unarchive” on each corpus."
        )
    return manifest


def _make_way(replace: bool) -> Path | None:
    if engine().is_in_use():
        raise Refused("Glossator is running. Stop it and its workers, and then restore again.")
    if not _holds_work():
        return None
    if not replace:
        raise Refused("This installation is not empty. Add --replace; what it holds now is backed up first.")
    settings.BACKUPS.mkdir(parents=True, exist_ok=True)
    earlier = settings.BACKUPS / f"replaced-{timezone.now():%Y-%m-%d-%H%M%S}.zip"
    try:
        write(earlier)
    except sqlite3.DatabaseError:
        return sqlite.set_aside()
    return earlier


def _holds_work() -> bool:
    """By SQL, because the database may be of any release, or damaged."""
    try:
        if "corpora_corpus" not in connection.introspection.table_names():
            return False
        with connection.cursor() as cursor:
            cursor.execute("SELECT (SELECT count(*) FROM corpora_corpus), (SELECT count(*) FROM corpora_user)")
            corpora, users = cursor.fetchone()
        # The first start makes one account by itself.
        return corpora > 0 or users > 1
    except DatabaseError:
        return True


def _restore_files(archive: ZipFile) -> None:
    for found in filter(None, map(_STORED.fullmatch, set(archive.namelist()))):
        name, data = found[1], archive.read(found[0])
        if not default_storage.exists(name) or files.fetch(name) != data:
            default_storage.delete(name)
            default_storage.save(name, ContentFile(data))
