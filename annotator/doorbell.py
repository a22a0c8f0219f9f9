"""Telling the workers that a lane has work, without ever making a request wait for the broker."""

import logging
import threading
from pathlib import PurePath
from queue import SimpleQueue

from django.conf import settings

from corpora.jobs import queue

logger = logging.getLogger(__name__)
_rings: SimpleQueue[str] = SimpleQueue()
MOST_WAITING = 32


def queue_name(lane: str) -> str:
    """Named for the database, so that several installations can share one Redis."""
    return f"{PurePath(str(settings.DATABASES['default']['NAME'])).stem}.{lane}"


def _ring(lane: str) -> None:
    if _rings.qsize() < MOST_WAITING:
        _rings.put(lane)


def _send() -> None:
    reachable = True
    while lane := _rings.get():
        # Here, so that the first page does not wait for it.
        from annotator.celery import attend

        try:
            attend.apply_async((lane,), queue=queue_name(lane), retry=False)
            reachable = True
        except Exception as error:
            if reachable:
                logger.warning("The broker cannot be reached, so jobs start up to a second later: %r", error)
            reachable = False


def install() -> None:
    threading.Thread(target=_send, daemon=True).start()
    queue.set_doorbell(_ring)
