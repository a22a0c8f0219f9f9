"""Deleting rows with all that hangs on them, in short transactions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import CASCADE, FileField, Model, QuerySet
from django.db.models.deletion import Collector, get_candidate_relations_to_delete

from corpora import bulk
from corpora.models import Corpus, Decision, Document, Job


def erase(rows: QuerySet) -> None:
    """What hangs on a row goes first, so it can be stopped anywhere and run again."""
    model = rows.model
    for ids in bulk.batches(list(rows.order_by("-pk").values_list("pk", flat=True))):
        for dependents in _dependents(model, ids):
            erase(dependents)
        bulk.in_turns(ids, lambda batch: erase_at_once(model._base_manager.filter(pk__in=batch)))


def _dependents(model: type[Model], ids: Sequence[int]) -> list[QuerySet]:
    relations: Iterable[Any] = get_candidate_relations_to_delete(model._meta)
    found = [
        relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": ids})
        for relation in relations
        if relation.on_delete is CASCADE and relation.related_model is not model
    ]
    # A source cannot go before its documents, and decisions go faster after their annotations.
    return sorted(found, key=lambda rows: (model is Corpus and rows.model is not Document, rows.model is Decision))


@transaction.atomic(savepoint=False)
def erase_at_once(rows: QuerySet) -> None:
    """Deletes rows, all that hangs on them and, once that is sure, the stored files of any of them."""
    doomed = Collector(using=rows.db, origin=rows)
    doomed.collect(rows)
    names = [name for model, found in doomed.data.items() for name in _files(model, found)]
    names += [name for found in doomed.fast_deletes for name in _files(found.model, found)]
    doomed.delete()
    for name in filter(None, names):
        transaction.on_commit(partial(default_storage.delete, name))


def _files(model: type[Model], rows: Iterable[Any]) -> Iterator[str]:
    for field in model._meta.concrete_fields:
        if isinstance(field, FileField):
            yield from (getattr(row, field.name).name for row in rows)
    if model is Job:
        for job in rows:
            uploads = [*job.arguments.get("waiting", []), *filter(None, [job.arguments.get("upload")])]
            yield from [job.result.get("file"), job.arguments.get("stored"), *(stored for _, stored in uploads)]
