"""Ways for long work to use the database without holding up the people who are working."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads see one moment. Not `atomic`, which on SQLite would take the lock that writers need."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


@contextmanager
def without_syncing() -> Iterator[None]:
    """Commits do not wait for the disk. Only for what can be made again: a power cut may take the last of them."""
    if connection.in_atomic_block:
        yield
        return
    settings = {
        "sqlite": ("PRAGMA synchronous=NORMAL", "PRAGMA synchronous=FULL"),
        "postgresql": ("SET synchronous_commit TO off", "RESET synchronous_commit"),
    }
    relax, reset = settings[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(relax)
        try:
            yield
        finally:
            cursor.execute(reset)
