"""Celery's broker where none is installed: kombu's SQLAlchemy transport, on a file that is disposable.

The file holds only the ids of jobs, which the periodic check sends again. So if it is damaged, it is simply remade.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from django.conf import settings
from filelock import FileLock
from kombu.transport import sqlalchemy as transport
from kombu.transport.sqlalchemy.models import metadata
from sqlalchemy import URL, Engine, NullPool, create_engine
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.orm import sessionmaker

from corpora import faults

FILE = settings.DATA / "broker.sqlite3"
logger = logging.getLogger(__name__)


@cache
def _engine() -> Engine:
    # A URL in one string would be cut at a "?" or ";" in the path. A pool would hold on to a file that was deleted.
    return create_engine(URL.create("sqlite", database=str(FILE)), poolclass=NullPool)


class Channel(transport.Channel):
    def _open(self) -> tuple[Engine, Any]:
        """Kombu would create its tables here, which fails when two processes do so at once."""
        return _engine(), sessionmaker(_engine())

    def _new_queue(self, queue: str, **options: Any) -> None:
        self._mending(partial(super()._new_queue, queue))

    def _size(self, queue: str) -> int:
        return self._mending(partial(super()._size, queue))

    def _put(self, *args: Any, **options: Any) -> None:
        self._mending(partial(super()._put, *args, **options))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        payload = self._mending(partial(super()._get, queue))
        self._mending(self._forget_delivered)
        return payload

    def _forget_delivered(self) -> None:
        """Kombu only hides them."""
        self.session.query(self.message_cls).filter_by(visible=False).delete()
        self.session.commit()

    def _mending(self, action: Callable[[], Any]) -> Any:
        try:
            with self.session:
                return action()
        except (SQLAlchemyError, ValueError) as error:
            # A new file would be no less busy, and the disk no less full.
            if faults.cause_of(getattr(error, "orig", None) or error):
                raise
        with FileLock(settings.DATA / "broker.lock"):
            # Another process may have mended it meanwhile.
            with suppress(SQLAlchemyError, ValueError), self.session:
                return action()
            _renew()
        with self.session:
            return action()


def _renew() -> None:
    if FILE.exists() and FILE.stat().st_size:
        logger.warning("%s was damaged, and has been made again. It held no work.", FILE)
    # Emptied, because Windows cannot delete a file that another process has open.
    FILE.write_bytes(b"")
    metadata.create_all(_engine())


class Transport(transport.Transport):
    Channel = Channel
    # After these, Celery connects again rather than ending with the jobs that it is running.
    connection_errors: Any = (DBAPIError, OSError)
