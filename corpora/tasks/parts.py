"""A large job hands its work to a Celery group of smaller ones, and ends when the last of them does."""

from collections import Counter
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from corpora.models import Job
from corpora.tasks import outbox, queue

# The share of the progress that is made before the parts begin.
BEGUN = 0.5


class Parts(NamedTuple):
    """What a task returns in place of a result: another task, and the arguments for each run of it."""

    task: str
    arguments: list[dict[str, Any]]


@transaction.atomic
def hand_out(job: Job, ours: QuerySet[Job], parts: Parts) -> None:
    """The whole stays running, without a worker and so without a heartbeat."""
    if ours.update(heartbeat=None, progress=BEGUN):
        same = {"layer": job.layer, "user": job.user, "title": job.title, "due": job.due, "whole": job}
        made = Job.objects.bulk_create(
            Job(task=parts.task, arguments=each, key=queue.key_of(job.layer_id, parts.task, each), **same)
            for each in parts.arguments
        )
        outbox.post(made)


def handed_out() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.RUNNING, heartbeat=None)


def gather(whole: Job) -> str | None:
    """Brings the whole up to date with its parts. Returns the state in which it has ended, if it has."""
    with transaction.atomic():
        waiting = handed_out().filter(pk=whole.pk)
        if not (now := waiting.select_for_update().first()):
            return None
        failed = whole.parts.filter(state=Job.State.FAILED).first()
        if failed or now.cancel_requested:
            queue.stop(whole.parts.all())
        states = Counter(whole.parts.values_list("state", flat=True))
        if states[Job.State.QUEUED] or states[Job.State.RUNNING]:
            waiting.update(progress=BEGUN + (1 - BEGUN) * states[Job.State.DONE] / states.total())
            return None
        if failed:
            waiting.update(state=(state := Job.State.FAILED), error=failed.error)
        elif states[Job.State.CANCELLED]:
            waiting.update(state=(state := Job.State.CANCELLED))
        else:
            waiting.update(state=(state := Job.State.DONE), progress=1)
        whole.parts.all().delete()
        return state
