"""Running a job exactly once, however often a worker is told of it."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError, close_old_connections, connection
from django.db.models import Exists, F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from corpora import faults
from corpora.access import Access, open_corpus
from corpora.errors import Forbidden, NotFound, Refused
from corpora.jobs import failures, queue
from corpora.jobs.registry import TASKS
from corpora.models import Job, Role

BEAT_SECONDS = 0.7
logger = logging.getLogger(__name__)
# This process's jobs, by id.
running: dict[int, QuerySet[Job]] = {}


class Cancelled(Exception):
    pass


class Pulse:
    """Saves progress from a thread of its own, so that a long computation still shows life."""

    def __init__(self, row: QuerySet[Job]) -> None:
        self.row = row
        self.share = 0.0
        self.cancelled = False

    def progress(self, share: float) -> None:
        self.share = share
        if self.cancelled:
            raise Cancelled

    @contextmanager
    def beating(self) -> Iterator[None]:
        stop = threading.Event()
        # Inside a caller's transaction, no other connection sees the row.
        if not connection.in_atomic_block:
            threading.Thread(target=self._beat, args=[stop], daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _beat(self, stop: threading.Event) -> None:
        wanted = self.row.filter(cancel_requested=False)
        saved_share, saved_at = 0.0, time.monotonic()
        while not stop.wait(BEAT_SECONDS):
            try:
                self.cancelled = not wanted.exists()
                # Each write takes a turn from the people who are deciding.
                if self.share - saved_share >= 0.01 or time.monotonic() - saved_at > settings.WORKER_TIMEOUT / 6:
                    self.row.update(heartbeat=timezone.now(), progress=self.share)
                    saved_share, saved_at = self.share, time.monotonic()
            except (DatabaseError, InterfaceError):
                connection.close()
        connection.close()


def work(lane: str) -> None:
    """Runs a lane's jobs until none is about to be due."""
    while job := queue.coming(lane).first():
        if (wait := (job.due - timezone.now()).total_seconds()) > 0:
            time.sleep(min(wait, 0.2))
        else:
            run(job)


def run(job: Job) -> None:
    twin_running = Exists(Job.objects.filter(key=job.key, state=Job.State.RUNNING))
    claimed = Job.objects.filter(~twin_running, pk=job.pk, state=Job.State.QUEUED, attempts=job.attempts).update(
        state=Job.State.RUNNING, heartbeat=timezone.now(), attempts=F("attempts") + 1
    )
    if not claimed:
        return
    # If we are taken for dead and replaced, this matches nothing, and we stop.
    ours = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts + 1)
    pulse, started = Pulse(ours), time.monotonic()
    running[job.pk] = ours
    try:
        with pulse.beating():
            outcome = _perform(job, pulse)
            _record(ours, outcome)
    finally:
        running.pop(job.pk, None)
    logger.info("Job %s (%s) %s after %.1f s", job.pk, job.task, outcome["state"], time.monotonic() - started)
    if outcome["state"] == Job.State.DONE:
        failures.dismiss_made_good(job)


def _rights(job: Job) -> Access:
    corpus = job.layer.corpus
    if corpus.deleted:
        raise NotFound(f"“{corpus}” is in the bin.")
    if TASKS[job.task].for_team:
        return Access(job.user, corpus, Role.ANNOTATOR, job.layer)
    if not corpus.memberships.filter(user=job.user, user__is_active=True).exists():
        raise Forbidden("This needs a member of the corpus.")
    return replace(open_corpus(job.user, corpus.slug), layer=job.layer)


def _perform(job: Job, pulse: Pulse) -> dict[str, Any]:
    try:
        result = import_string(TASKS[job.task].path)(_rights(job), progress=pulse.progress, **job.arguments)
    except Cancelled:
        return {"state": Job.State.CANCELLED}
    except Forbidden:
        # Colleagues read this too, and it is not their role that is lacking.
        return {"state": Job.State.FAILED, "error": f"{job.user} asked for this, but may not do it now."}
    except Refused as refusal:
        return {"state": Job.State.FAILED, "error": str(refusal)}
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.task)
        cause = faults.cause_of(error)
        return {
            "state": Job.State.FAILED,
            "error": f"Stopped: {cause}." if cause else f"{type(error).__name__}: {error}",
        }
    return {"state": Job.State.DONE, "progress": 1, "result": result or {}}


def _record(ours: QuerySet[Job], outcome: dict[str, Any]) -> None:
    """Waits out a full disk or a database that is restarting, so that the page learns what happened."""
    while True:
        try:
            ours.update(**outcome)
            return
        except (DatabaseError, InterfaceError, ValueError) as error:
            if faults.cause_of(error):
                close_old_connections()
                time.sleep(BEAT_SECONDS)
            elif "result" in outcome or "\0" in outcome.get("error", ""):
                outcome = {"state": Job.State.FAILED, "error": f"Its result could not be stored: {error!r}"}
            else:
                raise


def hand_back() -> None:
    """For a worker that is being stopped: its jobs need not wait to be missed, and have used up no attempt."""
    for ours in list(running.values()):
        ours.filter(cancel_requested=True).update(state=Job.State.CANCELLED)
        ours.update(state=Job.State.QUEUED, attempts=F("attempts") - 1)
