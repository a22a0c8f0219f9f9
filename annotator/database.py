"""Making the database ready before any command uses it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from annotator.backups import earlier
from annotator.data_folder import BACKED_UP_FILE
from annotator.invocation import command
from corpora.errors import Refused

Migration = tuple[str, str]
# Any number, as long as every process uses the same.
_SETUP_LOCK = 0x676C6F73


def embedded_file() -> Path | None:
    return Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None


def refuse_if_newer(applied: Collection[Migration], what: str) -> None:
    loader = MigrationLoader(None)
    known = {*loader.disk_migrations, *(old for new in loader.disk_migrations.values() for old in new.replaces)}
    if any(migration not in known for migration in applied):
        raise Refused(
            f"A newer Glossator has written {what}, and this one could damage it. Nothing was changed. Install the "
            "newer release again, or restore a backup from before the upgrade."
        )


def _is_current() -> bool:
    loader = MigrationLoader(connection)
    applied = set(loader.applied_migrations)
    if applied - set(loader.disk_migrations):
        refuse_if_newer(applied, "this database")
    return applied >= set(loader.graph.nodes)


@contextmanager
def alone() -> Iterator[None]:
    """Makes other processes wait with setting up. On PostgreSQL they may be on other machines."""
    if embedded_file():
        from filelock import FileLock

        with FileLock(settings.DATA / "setup.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_SETUP_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_SETUP_LOCK])


def migrate() -> None:
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def prepare() -> None:
    file = embedded_file()
    # Even opening a new SQLite file can fail while another process does the same.
    if (not file or has_bytes(file)) and _is_current():
        return
    with alone():
        if file and not (has_bytes(file) and connection.introspection.table_names()):
            _refuse_if_lost(file)
        elif _is_current():
            return
        elif file:
            from annotator.backups import automatic

            automatic.before_migration()
        migrate()


def has_bytes(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def _refuse_if_lost(file: Path) -> None:
    """A database without tables is new only if nothing beside it says otherwise."""
    # Backups that are kept elsewhere may be those of another installation.
    backed_up = (settings.DATA / BACKED_UP_FILE).exists() or (
        settings.BACKUPS.is_relative_to(settings.DATA) and earlier.newest_first(settings.BACKUPS)
    )
    if backed_up or any(settings.MEDIA_ROOT.glob("*/*")):
        raise Refused(
            f"The database {file} is {'empty' if file.exists() else 'missing'}, but its folder has been worked in. "
            "Nothing was changed. To start afresh, move the folder away or set GLOSSATOR_DATA to another. "
            + how_to_restore()
        )


def how_to_restore(*options: str) -> str:
    if backups := earlier.newest_first(settings.BACKUPS):
        return f"This brings back the latest backup: {command('restore', backups[0], *options)}"
    return f"{settings.BACKUPS} holds no backup. If you have one elsewhere: {command('restore', 'FILE', *options)}"
