"""Faults of the machine, in a scholar's words."""

import errno
import sqlite3

from django.db import InterfaceError, OperationalError

DISK_FULL = "the disk where Glossator keeps its data is full, or cannot be written to. Free some space and try again"
NO_DATABASE = "the database is busy or cannot be reached. Try again in a moment"
_NO_ROOM = {errno.ENOSPC, errno.EFBIG, errno.EROFS, getattr(errno, "EDQUOT", errno.ENOSPC)}
_POSTGRESQL_DISK_FULL = "53100"


def cause_of(error: BaseException) -> str | None:
    """None if the fault is the program's."""
    if isinstance(error, OSError):
        return DISK_FULL if error.errno in _NO_ROOM else None
    if not isinstance(error, OperationalError | InterfaceError | sqlite3.OperationalError):
        return None
    if isinstance(cause := _from_driver(error), sqlite3.Error):
        name = getattr(cause, "sqlite_errorname", "")
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")):
            return DISK_FULL
        return NO_DATABASE if name.startswith(("SQLITE_BUSY", "SQLITE_CANTOPEN")) else None
    state = getattr(cause, "sqlstate", None)
    # Class 54 is a statement past a limit of PostgreSQL's, which trying again will not cure.
    return DISK_FULL if state == _POSTGRESQL_DISK_FULL else None if str(state).startswith("54") else NO_DATABASE


def _from_driver(error: BaseException) -> BaseException | None:
    """Django wraps the errors of the database's driver, except where we use the driver ourselves."""
    return error if isinstance(error, sqlite3.Error) else error.__cause__
