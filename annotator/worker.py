"""One lane of a worker: a Celery process that `annotator.supervisor` keeps alive."""

import logging
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable

import django
from django.conf import settings
from django.db import close_old_connections, connection

from annotator.cli import configure

THREADS = {"quick": 4, "open": 2, "slow": 2}
SWEEP_SECONDS = 1
HOUSEKEEPING_SECONDS = 600
BACKUP_SECONDS = 60

logger = logging.getLogger(__name__)
_free = {lane: threading.BoundedSemaphore(count) for lane, count in THREADS.items()}


def attend(lane: str) -> None:
    """Works until the lane has nothing left, if a thread is free to."""
    from corpora.jobs import runner, sharing

    if not _free[lane].acquire(blocking=False):
        return
    try:
        runner.work(lane)
        if lane == "slow" and sharing.on_offer():
            from corpora.services.suggesting import prepare_to_help

            sharing.help_out(prepare_to_help)
    except Exception as error:
        _report(error)
    finally:
        _free[lane].release()
        connection.close()


def sweep(lane: str) -> None:
    """Finds the work that no ring announced, or that a dead worker left."""
    from corpora.jobs import queue, runner, sharing

    queue.recover(lane, alive=list(runner.running))
    if queue.coming(lane).exists() or (lane == "slow" and sharing.on_offer()):
        threading.Thread(target=attend, args=[lane], daemon=True).start()


def _report(error: Exception) -> None:
    from corpora.errors import Refused
    from corpora.faults import cause_of

    if isinstance(error, Refused):
        logger.error("%s", error)
        return
    cause = cause_of(error)
    logger.error("The worker cannot go on: %s", cause or "an unexpected error", exc_info=None if cause else error)


def _repeat(duty: Callable[[], None], seconds: float, *, first_after: float = 0, after_failure: float = 0) -> None:
    def repeat() -> None:
        time.sleep(first_after)
        while True:
            try:
                duty()
            except Exception as error:
                _report(error)
                close_old_connections()
                time.sleep(after_failure)
            time.sleep(seconds)

    threading.Thread(target=repeat, daemon=True).start()


def _exit_with_parent(lifeline: int) -> None:
    """The pipe closes when the supervisor ends, however it ends, on every system."""
    while os.read(lifeline, 1):
        pass
    try:
        # The database may be locked or gone.
        threading.Timer(2, os._exit, [0]).start()
        if runner := sys.modules.get("corpora.jobs.runner"):
            runner.hand_back()
    finally:
        os._exit(0)


def main(lane: str) -> None:
    # On Windows, libraries that look at the standard input as they load would wait for a read of it to end.
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_exit_with_parent, args=[lifeline], daemon=True).start()
    if hasattr(os, "nice"):
        os.nice({"quick": 1, "open": 3, "slow": 5}[lane])
    configure()
    # Celery would run Django's checks, which load every page and endpoint.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    django.setup()
    from annotator import doorbell, housekeeping
    from annotator.backups import automatic
    from annotator.celery import app

    if settings.EMBEDDED_BROKER:
        from annotator.broker import Transport

        # As a transport option this raises.
        Transport.polling_interval = 1 if lane == "slow" else 0.2
    doorbell.install()
    _repeat(lambda: sweep(lane), SWEEP_SECONDS)
    if lane == "slow":
        _repeat(housekeeping.keep_house, HOUSEKEEPING_SECONDS, first_after=5)
        _repeat(automatic.when_due, BACKUP_SECONDS, first_after=5, after_failure=HOUSEKEEPING_SECONDS)
    # It is about pickled messages, which we refuse, and advises an option that our commands lack.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    options = "--pool threads --without-gossip --without-mingle --without-heartbeat --loglevel WARNING"
    own = f"--queues {doorbell.queue_name(lane)} --concurrency {THREADS[lane]}"
    app.worker_main(["--quiet", "worker", *options.split(), *own.split()])


if __name__ == "__main__":
    # Under its own name, which is the one that Celery's task knows.
    from annotator import worker

    worker.main(sys.argv[1])
