"""Making the database ready before any command uses it."""

from pathlib import Path

from django.conf import settings
from django.db import connection

from annotator.runtime import database, earlier_backups
from annotator.runtime.backups import automatic
from annotator.runtime.data_folder import BACKED_UP_FILE
from annotator.runtime.trouble import how_to_restore
from corpora.errors import Refused


def prepare() -> None:
    file = database.embedded_file()
    # Even opening a new SQLite file can fail while another process does the same.
    if (not file or database.has_bytes(file)) and database.is_current():
        return
    with database.alone():
        if file and not (database.has_bytes(file) and connection.introspection.table_names()):
            _refuse_if_lost(file)
        elif database.is_current():
            return
        elif file:
            automatic.before_migration()
        database.migrate()


def _refuse_if_lost(file: Path) -> None:
    """A database without tables is new only if nothing beside it says otherwise."""
    # Backups that are kept elsewhere may be those of another installation.
    backed_up = (settings.DATA / BACKED_UP_FILE).exists() or (
        settings.BACKUPS.is_relative_to(settings.DATA) and earlier_backups.newest_first(settings.BACKUPS)
    )
    if backed_up or any(settings.MEDIA_ROOT.glob("*/*")):
        raise Refused(
            f"The database {file} is {'empty' if file.exists() else 'missing'}, but its folder has been worked in. "
            "Nothing was changed. To start afresh, move the folder away or set GLOSSATOR_DATA to another. "
            + how_to_restore()
        )
