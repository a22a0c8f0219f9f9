"""The Celery application, with its routes. A message holds only the id of a job, whose row has the rest."""

from collections.abc import Sequence
from pathlib import PurePath

from celery import Celery, group
from django.conf import settings
from django.utils import timezone

from corpora.models import Job
from corpora.tasks.catalogue import TASKS

# Several installations can share one Redis.
_INSTALLATION = PurePath(str(settings.DATABASES["default"]["NAME"])).stem


def queue_name(lane: str) -> str:
    return f"{_INSTALLATION}.{lane}"


def task_name(name: str) -> str:
    return f"glossator.{name}"


app = Celery("glossator")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.task_routes = {task_name(name): {"queue": queue_name(task.lane)} for name, task in TASKS.items()}
app.conf.control_exchange = _INSTALLATION


def send(jobs: Sequence[Job]) -> None:
    """Each is delivered when it is due. Raises if the broker cannot be reached."""
    messages = [
        app.signature(
            task_name(job.task), [job.pk], countdown=max((job.due - timezone.now()).total_seconds(), 0) or None
        )
        for job in jobs
    ]
    (group(messages, app=app) if len(messages) > 1 else messages[0]).apply_async(retry=False)
