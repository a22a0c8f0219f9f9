"""Taking a failure off the list once later jobs have done what it was for."""

from typing import Any, NamedTuple

from django.db.models import Q

from corpora.models import Job
from corpora.tasks.catalogue import TASKS, TOPIC_TASKS


class Aim(NamedTuple):
    work: str
    subject: Any = None
    # Without one, it is for the whole corpus.
    document: int | None = None


def _aims(job: Job) -> set[Aim]:
    """A second attempt seldom has the very arguments of the first: an upload, for one, is stored under a new name."""
    document = job.arguments.get("document")
    if job.task in TOPIC_TASKS:
        return set(map(Aim, TOPIC_TASKS[: TOPIC_TASKS.index(job.task) + 1]))
    if suggesters := job.arguments.get("suggesters"):
        return {Aim("suggest", name, document) for name in suggesters}
    if uploads := job.arguments.get("waiting"):
        return {Aim("upload", name, document) for name, *_ in uploads}
    if candidates := job.arguments.get("candidates"):
        return {Aim("check", pk) for pk in candidates}
    return {Aim(job.task, (job.title, job.user_id if TASKS[job.task].private else None), document)}


def _unmet(aims: set[Aim], met: set[Aim]) -> set[Aim]:
    return {aim for aim in aims - met if aim._replace(document=None) not in met}


def dismiss_made_good(done: Job) -> None:
    jobs = Job.objects.filter(layer=done.layer_id, whole=None)
    for failed in jobs.filter(state=Job.State.FAILED, dismissed=False):
        aims = _aims(failed)
        if _unmet(aims, _aims(done)) == aims:
            continue
        since = jobs.filter(Q(pk__gt=failed.pk) | Q(pk=done.pk), state=Job.State.DONE).defer("result")
        if not _unmet(aims, set().union(*map(_aims, since))):
            jobs.filter(pk=failed.pk, state=Job.State.FAILED).update(dismissed=True)
