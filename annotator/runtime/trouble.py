"""Why a command or a backup stopped, for the person at the terminal."""

import sqlite3
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, DataError, IntegrityError

from annotator.runtime import earlier_backups
from annotator.runtime.invocation import command
from corpora import faults
from corpora.errors import Refused


def explanation(error: Exception) -> str | None:
    """None if the fault is the program's, whose traceback someone will need."""
    if isinstance(error, Refused):
        return str(error)
    cause = faults.cause_of(error)
    if isinstance(error, OSError):
        if cause and isinstance(error.filename, str) and Path(error.filename).is_relative_to(settings.DATA):
            return f"Stopped: {cause}. ({error.filename}: {error.strerror})"
        return f"{error.filename or 'Stopped'}: {error.strerror or error}."
    detail = str(error).strip().partition("\n")[0]
    if cause:
        return f"Stopped: {cause}. ({detail})"
    # Django words some faults as errors of its own, and rolling back after one may fail too.
    if isinstance(error, DatabaseError) and isinstance(error.__context__, DatabaseError):
        return explanation(error.__context__)
    # An error that Django raises by itself, or a row that breaks a rule, is no fault of the database's.
    from_database = isinstance(error, sqlite3.DatabaseError) or (isinstance(error, DatabaseError) and error.__cause__)
    if from_database and not isinstance(error, IntegrityError | DataError):
        return f"The database cannot be used ({detail}). {how_to_restore('--replace')}"
    return None


def how_to_restore(*options: str) -> str:
    if backups := earlier_backups.newest_first(settings.BACKUPS):
        return f"This brings back the latest backup: {command('restore', backups[0], *options)}"
    return f"{settings.BACKUPS} holds no backup. If you have one elsewhere: {command('restore', 'FILE', *options)}"
