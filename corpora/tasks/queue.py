"""Asking for background work, stopping it and trying it again."""

import hashlib
import json
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from corpora.access import Access
from corpora.errors import Conflict
from corpora.models import Job, Role
from corpora.tasks import outbox
from corpora.tasks.catalogue import TASKS, named

# People who never pause must not put a job off for ever.
LONGEST_DELAY = timedelta(minutes=5)


def key_of(layer_id: int, task: str, arguments: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps([layer_id, task, arguments], sort_keys=True).encode()).hexdigest()


def enqueue(access: Access, task: str, *, title: str, delay: float = 0, **arguments: Any) -> Job:
    """Asking again for a job that has not started only moves its time, so a burst of requests runs once."""
    if not TASKS[task].for_team:
        access.require(TASKS[task].role)
    key, due = key_of(access.layer.pk, task, arguments), timezone.now() + timedelta(seconds=delay)
    waiting = _move(key, due, None if TASKS[task].for_team else access.user.pk)
    job = waiting or Job.objects.create(
        layer=access.layer, user=access.user, task=task, title=title, arguments=arguments, key=key, due=due
    )
    # One that is put off has its message already, which sends itself on if it comes too early.
    if not (waiting and delay):
        outbox.post([job])
    return job


def _move(key: str, due: datetime, user_id: int | None) -> Job | None:
    """One statement, because every decision does this twice while it holds its layer's lock."""
    moved = Job.objects.raw(
        f"UPDATE {Job._meta.db_table} SET due = CASE WHEN created > %s OR due > %s THEN %s ELSE due END "
        "WHERE key = %s AND state = 'queued' AND user_id = coalesce(%s, user_id) RETURNING *",
        [due - LONGEST_DELAY, due, due, key, user_id],
    )
    return next(iter(moved), None)


def jobs_of(access: Access) -> QuerySet[Job]:
    """The layer's jobs that this person may see, newest first."""
    return access.layer.jobs.filter(Q(user=access.user) | Q(task__in=named(private=False)), whole=None).order_by("-id")


def unfinished_jobs(access: Access) -> list[Job]:
    """Those that are under way, and those whose failure nobody has dismissed."""
    states = [Job.State.QUEUED, Job.State.RUNNING, Job.State.FAILED]
    return list(jobs_of(access).filter(state__in=states, dismissed=False)[:10])


def personal(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Those that run with the rights of whoever asked for them."""
    return jobs.filter(task__in=named(for_team=False))


def stop(jobs: QuerySet[Job]) -> None:
    for each in (Job.objects.filter(whole__in=jobs), jobs):
        each.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED)
        each.filter(state=Job.State.RUNNING).update(cancel_requested=True)


def _check_may_steer(access: Access, job: Job) -> None:
    if TASKS[job.task].for_team:
        access.require(TASKS[job.task].role)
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
    outbox.post([job])
