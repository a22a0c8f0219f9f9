"""Asking for background work, and recovering what a dead worker left."""

import hashlib
import json
from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from corpora.access import Access
from corpora.errors import Conflict
from corpora.jobs.registry import TASKS
from corpora.models import Job, Role

# Each lane has a process of its own, so no work waits for the lanes after it, not even for Python's one lock.
LANES = ("quick", "open", "slow")
# A worker waits for a job that is due within this time.
SOON = timedelta(seconds=1.5)
# People who never pause must not put a job off for ever.
LONGEST_DELAY = timedelta(minutes=5)
MOST_ATTEMPTS = 3
WORKER_KEPT_STOPPING = "The worker stopped each time it tried this. It may have run out of memory."

_doorbell: Callable[[str], None] | None = None


def set_doorbell(ring: Callable[[str], None] | None) -> None:
    """Commands have none. Workers look for jobs every second anyway, so a ring that is lost costs only that."""
    global _doorbell
    _doorbell = ring


def has_doorbell() -> bool:
    return _doorbell is not None


def ring(lane: str) -> None:
    if _doorbell:
        _doorbell(lane)


def lane_of(task: str) -> str:
    """Someone waits for the open document's suggestions too, but they need training, which may be long."""
    return "open" if task == "suggest-open" else TASKS[task].lane


def in_lane(lane: str) -> QuerySet[Job]:
    return Job.objects.filter(task__in=[task for task in TASKS if lane_of(task) == lane])


def coming(lane: str) -> QuerySet[Job]:
    """The jobs that can start now or soon, in their order."""
    twin_running = Exists(Job.objects.filter(key=OuterRef("key"), state=Job.State.RUNNING))
    queued = in_lane(lane).filter(~twin_running, state=Job.State.QUEUED, due__lte=timezone.now() + SOON)
    return queued.order_by("due", "id")


def enqueue(access: Access, task: str, *, title: str, delay: float = 0, **arguments: Any) -> Job:
    """Asking again for a job that has not started only moves its time, so a burst of requests runs once."""
    key = hashlib.sha256(json.dumps([access.layer.pk, task, arguments], sort_keys=True).encode()).hexdigest()
    due = timezone.now() + timedelta(seconds=delay)
    waiting = _move(key, due, None if TASKS[task].for_team else access.user.pk)
    job = waiting or Job.objects.create(
        layer=access.layer, user=access.user, task=task, title=title, arguments=arguments, key=key, due=due
    )
    if delay <= SOON.total_seconds() and not (waiting and delay):
        transaction.on_commit(lambda: ring(lane_of(task)))
    return job


def _move(key: str, due: datetime, user_id: int | None) -> Job | None:
    """One statement, because every decision does this twice while it holds its layer's lock."""
    moved = Job.objects.raw(
        f"UPDATE {Job._meta.db_table} SET due = CASE WHEN created > %s OR due > %s THEN %s ELSE due END "
        "WHERE key = %s AND state = 'queued' AND user_id = coalesce(%s, user_id) RETURNING *",
        [due - LONGEST_DELAY, due, due, key, user_id],
    )
    return next(iter(moved), None)


def personal(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Those that run with the rights of whoever asked for them."""
    return jobs.exclude(task__in=[name for name, task in TASKS.items() if task.for_team])


def stop(jobs: QuerySet[Job]) -> None:
    jobs.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED)
    jobs.filter(state=Job.State.RUNNING).update(cancel_requested=True)


def _check_may_steer(access: Access, job: Job) -> None:
    if TASKS[job.task].for_team:
        access.require(Role.ANNOTATOR)
    elif job.user_id != access.user.pk:
        access.require(Role.EDITOR)


def cancel(access: Access, job: Job) -> None:
    """Stops a job, or dismisses one that has failed."""
    _check_may_steer(access, job)
    jobs = Job.objects.filter(pk=job.pk)
    jobs.filter(state=Job.State.FAILED).update(dismissed=True)
    stop(jobs)


def retry(access: Access, job: Job) -> None:
    """It becomes the job of whoever tries it again, and runs with their rights."""
    _check_may_steer(access, job)
    stopped = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    fresh = {"error": "", "cancel_requested": False, "dismissed": False, "attempts": 0, "progress": 0}
    if not stopped.update(state=Job.State.QUEUED, user=access.user, **fresh):
        raise Conflict("Only a job that failed or was cancelled can be tried again.")
    transaction.on_commit(lambda: ring(lane_of(job.task)))


def recover(lane: str, alive: Collection[int] = ()) -> None:
    """Requeues the jobs whose worker has fallen silent. Those known to be `alive` may only have been asleep."""
    silent_since = timezone.now() - timedelta(seconds=settings.WORKER_TIMEOUT)
    abandoned = in_lane(lane).filter(state=Job.State.RUNNING, heartbeat__lt=silent_since).exclude(pk__in=alive)
    if abandoned.exists():
        abandoned.filter(cancel_requested=True).update(state=Job.State.CANCELLED)
        abandoned.filter(attempts__gte=MOST_ATTEMPTS).update(state=Job.State.FAILED, error=WORKER_KEPT_STOPPING)
        abandoned.update(state=Job.State.QUEUED)
