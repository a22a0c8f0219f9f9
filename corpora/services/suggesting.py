"""Running a suggester over documents, and answering for loose passages."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from django.db import IntegrityError
from django.db.models import Exists, OuterRef, Q

from corpora.access import Access
from corpora.bulk import batches_by_size
from corpora.errors import Refused
from corpora.jobs import queue, sharing
from corpora.models import Job, Kind, Layer, Role, Run, Stretch
from corpora.models.operations import Share
from corpora.services import descriptions, fitting, learning, publishing
from corpora.services.fitting import Fitted
from corpora.suggesters.registry import suggester
from corpora.suggesters.texts import documents_of
from models_engine.progress import Progress, no_progress, part_of

BATCH_CHARACTERS = 1_000_000
# A run is cut into about so many shares for other workers to take, but into none smaller than this.
SHARES = 64
SMALLEST_SHARE = 50_000


def suggest(
    access: Access,
    name: str,
    *,
    method: str = "default",
    documents: Collection[int] = (),
    progress: Progress = no_progress,
) -> str:
    """For some documents, or for all that are not complete. Returns the advice, if there was too little to learn."""
    access.require(Role.ANNOTATOR)
    layer = access.layer
    fitted = fitting.current(layer, suggester(name), method, part_of(progress, 0, 0.5))
    here = {"layer": layer, "version": OuterRef("version")}
    complete = Stretch.objects.filter(**here, active=True, start=None)
    runs = Run.objects.filter(**here, suggester=name, current=True)
    waiting = access.documents().exclude(Exists(complete))
    waiting = waiting.exclude(Exists(runs.filter(revision__gte=fitted.revision, method=method)))
    if not fitted.model:
        # Only old suggestions to withdraw, and editions whose base text makes training needless.
        waiting = waiting.filter(Exists(runs) | Q(base__isnull=False))
    sizes = dict((waiting.filter(pk__in=documents) if documents else waiting).values_list("pk", "version__length"))
    propose, progress = partial(_propose, layer, name, method, fitted), part_of(progress, 0.5, 1)
    if fitted.model and not documents and queue.has_doorbell():
        size = min(max(sum(sizes.values()) // SHARES, SMALLEST_SHARE), BATCH_CHARACTERS)
        run = {"layer": layer, "suggester": name, "method": method, "revision": fitted.revision}
        sharing.share_out([Share(**run, documents=batch) for batch in batches_by_size(sizes, size)], propose, progress)
    else:
        batches = list(batches_by_size(sizes, BATCH_CHARACTERS))
        for done, batch in enumerate(batches):
            progress(done / len(batches))
            propose(batch)
    return fitted.advice


def _propose(layer: Layer, name: str, method: str, fitted: Fitted, ids: list[int]) -> None:
    kind, present = suggester(name), documents_of(layer).filter(pk__in=ids)
    documents = list(present.select_related("version"))
    texts = {text.key: text for text in kind.targets(layer, present.all())}
    # Whatever was deleted or corrected meanwhile has asked for a run of its own.
    unchanged = set(present.filter(pk__in=texts).values_list("version", flat=True))
    if documents := [one for one in documents if one.version_id in unchanged]:
        found = kind.propose(fitted.model, method, documents, [texts[one.pk] for one in documents])
        publishing.publish(layer, name, fitted.revision, list(zip(documents, found, strict=True)))


def prepare_to_help(share: Share) -> sharing.Work | None:
    """What another worker needs for the shares of this run, if it can read the run's model."""
    fitted = fitting.latest(share.layer, suggester(share.suggester), share.method, since=share.revision)
    return partial(_propose, share.layer, share.suggester, share.method, fitted) if fitted else None


def suggest_job(
    access: Access, *, progress: Progress, suggesters: list[str], method: str = "default", document: int | None = None
) -> None:
    documents = [document, *_also_open(access.layer)] if document else []
    for index, name in enumerate(suggesters):
        step = part_of(progress, index / len(suggesters), (index + 1) / len(suggesters))
        try:
            suggest(access, name, method=method, documents=documents, progress=step)
        except IntegrityError:
            # A document or dictionary was deleted for good under our hands.
            suggest(access, name, method=method, documents=documents, progress=step)


def _also_open(layer: Layer) -> list[int]:
    """Colleagues' documents that wait their turn. One training serves them all."""
    waiting = layer.jobs.filter(task="suggest-open", state=Job.State.QUEUED)
    return [arguments["document"] for arguments in waiting.values_list("arguments", flat=True)]


def query(
    access: Access,
    name: str,
    questions: Sequence[dict[str, Any]],
    *,
    method: str = "default",
    progress: Progress = no_progress,
) -> list[dict[str, Any]]:
    kind = suggester(name)
    fitted = fitting.current(access.layer, kind, method, progress)
    if not fitted.model:
        raise Refused(f"There is too little to learn from. {fitted.advice}")
    return kind.answer(access.layer, fitted.model, questions)


def best_descriptions(access: Access, text: str) -> list[dict[str, Any]]:
    """From the model as last fitted, because a selection cannot wait for training."""
    fitted = fitting.latest(access.layer, suggester("scd"))
    if not fitted and access.can_annotate and access.layer.fitted_models.filter(suggester="scd").exists():
        # The model is damaged, or an earlier release made it.
        learning.layer_changed(access, [Kind.SCD])
    if not fitted or not fitted.model:
        return []
    scores = {int(label): float(score) for label, score in fitted.model.rank([text])[0]}
    labels = dict(descriptions.visible(access.layer).filter(pk__in=scores).values_list("pk", "label"))
    return [
        {"id": pk, "label": labels[pk], "score": score if fitted.model.calibrated else None}
        for pk, score in scores.items()
        if pk in labels
    ]
