"""SQLite, with writers that take turns and with capitals ignored in every script.

SQLite's own waiting sleeps ever longer, up to a tenth of a second, and so keeps missing the gaps between a busy
worker's transactions. Here the next writer holds a turnstile, which the busy one must pass before it writes again.
"""

import os
import threading
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base, operations
from filelock import BaseFileLock, FileLock

POLL_SECONDS = 0.004
# A process that was suspended while it waited must not stop all the others.
TURNSTILE_SECONDS = 1
_CASELESS = ("iexact", "icontains", "istartswith", "iendswith")

# One thread of a process watches for a gap, and the others queue behind it.
_next_in_line = threading.Lock()
# Wakes it at once when the writer was of this process.
_committed = threading.Event()


@cache
def _turnstile(database: str, process: int) -> BaseFileLock:
    """One for each process, since a server may fork after it has loaded the application."""
    return FileLock(f"{database}.turn", timeout=TURNSTILE_SECONDS, poll_interval=POLL_SECONDS)


def _casefold(text: str | None) -> str | None:
    return text and unicodedata.normalize("NFC", text.casefold())


class DatabaseOperations(operations.DatabaseOperations):
    def lookup_cast(self, lookup_type: str, internal_type: str | None = None) -> str:
        return "casefold(%s)" if lookup_type in _CASELESS else "%s"


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations
    # SQLite's LIKE knows the capitals of ASCII alone.
    operators = base.DatabaseWrapper.operators | dict.fromkeys(_CASELESS, r"LIKE casefold(%s) ESCAPE '\'")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.execute_wrappers.append(self._write_in_turn)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        opened = super().get_new_connection(conn_params)
        opened.create_function("casefold", 1, _casefold, deterministic=True)
        return opened

    @contextmanager
    def _in_line(self) -> Iterator[None]:
        with _next_in_line, ExitStack() as held:
            # Its timeout is an OSError too. The turnstile is only for fairness, so writing goes on without it.
            with suppress(OSError):
                held.enter_context(_turnstile(str(self.settings_dict["NAME"]), os.getpid()))
            yield

    def _write_in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self.connection.in_transaction or not sql.startswith(("INSERT", "UPDATE", "DELETE")):
            return execute(sql, *rest)
        return self._when_free(lambda: execute(sql, *rest))

    def _start_transaction_under_autocommit(self) -> None:
        self._when_free(super()._start_transaction_under_autocommit)  # type: ignore[misc]

    def _when_free(self, write: Callable[[], Any]) -> Any:
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        self.connection.execute("PRAGMA busy_timeout = 0")
        try:
            with self._in_line():
                while True:
                    _committed.clear()
                    try:
                        return write()
                    except OperationalError as error:
                        if time.monotonic() > deadline or "BUSY" not in getattr(
                            error.__cause__, "sqlite_errorname", ""
                        ):
                            raise
                    _committed.wait(POLL_SECONDS)
        finally:
            self.connection.execute(f"PRAGMA busy_timeout = {1000 * patience}")

    def _commit(self) -> None:
        super()._commit()  # type: ignore[misc]
        _committed.set()
