"""Storing runs so that readers see all of one or all of the next, and writers never wait long."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import pairwise
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from corpora import bulk
from corpora.models import Document, Kind, Layer, Run, Suggestion
from corpora.services import settling
from corpora.services.journal import EVERYWHERE
from corpora.services.settling import Said
from corpora.transactions import unhurried
from models_engine.spans import Span

Found = tuple[str, bool, list[dict[str, Any]]]
# Publishing ends by catching up with what was decided meanwhile, and reviewers wait for that.
ROWS_AT_ONCE = 1000
# A run that is still unpublished after this long was left by a worker that died.
ABANDONED_AFTER = timedelta(hours=6)


class _Part(NamedTuple):
    """As much of a document as is brought up to date at a time."""

    document: Document
    span: Span

    def holds(self, document_id: int | None, offset: int | None) -> bool:
        return document_id == self.document.pk and self.span[0] <= (offset or 0) < self.span[1]


def _revision(layer: Layer) -> int:
    return Layer.objects.values_list("revision", flat=True).get(pk=layer.pk)


def publish(layer: Layer, suggester: str, revision: int, results: Sequence[tuple[Document, Found]]) -> None:
    sizes = {number: len(rows) for number, (_, (*_, rows)) in enumerate(results)}
    with unhurried():
        for batch in bulk.batches_by_size(sizes, ROWS_AT_ONCE):
            _publish(layer, suggester, revision, [results[number] for number in batch])


@contextmanager
def _turn(layer: Layer) -> Iterator[None]:
    """The same lock that decisions take, without outdating anything."""
    with transaction.atomic():
        Layer.objects.filter(pk=layer.pk).update(revision=F("revision"))
        yield


def _publish(layer: Layer, suggester: str, revision: int, results: Sequence[tuple[Document, Found]]) -> None:
    runs = Run.objects.bulk_create(
        Run(
            layer_id=layer.pk,
            document_id=document.pk,
            version_id=document.version_id,
            suggester=suggester,
            method=method,
            revision=revision,
            calibrated=calibrated,
        )
        for document, (method, calibrated, _) in results
    )
    judged_at = _revision(layer)
    last_decision = layer.decisions.order_by("-id").values_list("pk", flat=True).first() or 0
    verdicts = settling.verdicts(layer, [run.version_id for run in runs])
    rows = (
        row | {"run_id": run.pk, "calibrated": run.calibrated, "open": verdicts[run.version_id].leave_open(_said(row))}
        for run, (_, (_, _, found)) in zip(runs, results, strict=True)
        for row in found
    )
    bulk.insert(Suggestion, rows)
    parts = [part for document, (*_, found) in results for part in _parts(document, found)]
    with _turn(layer):
        retired, stale = _switch(layer, suggester, runs)
        if suggester == Kind.INLINE:
            # The other suggesters keep suggested commentary out of the base text, so they must look again.
            layer.runs.filter(current=True, document__in=[run.document_id for run in runs]).exclude(
                suggester=suggester
            ).update(revision=0)
        decided = list(layer.decisions.filter(pk__gt=last_decision).values_list("document", "offset"))
        stale |= {document for document, _ in decided}
        # A change that is no decision, or spans documents, may have been anywhere.
        anywhere = None in stale or len(decided) < _revision(layer) - judged_at
        behind = [part for part in parts if anywhere or part.document.pk in stale]
        # Where people are working comes first, so that they do not see again what they have just decided.
        behind.sort(key=lambda part: any(part.holds(*place) for place in decided))
        _catch_up(layer, behind)
    while behind:
        with _turn(layer):
            _catch_up(layer, behind)
    abandoned = layer.runs.filter(current=False, created__lt=timezone.now() - ABANDONED_AFTER)
    _discard([*retired, *abandoned.values_list("pk", flat=True)])


def _parts(document: Document, found: Sequence[dict[str, Any]]) -> list[_Part]:
    starts = sorted(row["start"] or 0 for row in found)
    cuts = sorted({0, *starts[ROWS_AT_ONCE::ROWS_AT_ONCE], EVERYWHERE[1]})
    return [_Part(document, span) for span in pairwise(cuts)]


def _catch_up(layer: Layer, behind: list[_Part]) -> None:
    """Takes parts off the end of the list for one turn, and closes their suggestions that were decided meanwhile."""
    deadline = time.perf_counter() + bulk.TURN_SECONDS
    while behind:
        settling.refresh(layer, *behind.pop())
        if time.perf_counter() > deadline:
            return


def _said(row: dict[str, Any]) -> Said:
    return Said(0, row["kind"], row.get("description_id"), row.get("dictionary_id"), row["start"], row["end"])


def _switch(layer: Layer, suggester: str, runs: Sequence[Run]) -> tuple[list[int], set[int]]:
    """Returns the runs that lost their place, and the documents that took over restored suggestions."""
    new = {run.document_id: run for run in runs}
    retired = []
    for old in layer.runs.filter(suggester=suggester, current=True, document__in=new):
        # A slow job must not replace what a quicker one made of later decisions.
        loser = new.pop(old.document_id) if old.revision > new[old.document_id].revision else old
        retired.append(loser.pk)
    inherited = set()
    for kept in Suggestion.objects.filter(run__in=retired, restored=True, open=True).select_related("run"):
        heir = new.get(kept.run.document_id)
        if heir and heir.version_id == kept.run.version_id:
            same = heir.suggestions.filter(description=kept.description_id, dictionary=kept.dictionary_id)
            overlaps = kept.kind == Kind.INLINE and kept.span
            (same.touching(*overlaps) if overlaps else same.filter(start=kept.start, end=kept.end)).delete()
            Suggestion.objects.filter(pk=kept.pk).update(run=heir)
            inherited.add(heir.document_id)
    Run.objects.filter(pk__in=retired).update(current=False)
    Run.objects.filter(pk__in=[run.pk for run in new.values()]).update(current=True)
    return retired, inherited


def _discard(run_ids: Sequence[int]) -> None:
    for runs in bulk.batches(run_ids):
        bulk.delete(Suggestion.objects.filter(run__in=runs))
        bulk.delete(Run.objects.filter(pk__in=runs))
