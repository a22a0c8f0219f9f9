"""What a decision records: for each group of rows, some columns before and after."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypedDict

from django.apps import apps
from django.db.models import Model, QuerySet

from corpora.bulk import batches

Values = dict[str, Any]
# For each model and primary key, the columns that change and their new values.
Outcome = dict[type[Model], dict[int, Values]]


class Change(TypedDict):
    model: str
    ids: list[int]
    before: dict
    after: dict


def model_of(change: Change) -> type[Model]:
    return apps.get_model(change["model"])


def outcome_of(changes: Iterable[Change]) -> Outcome:
    outcome: Outcome = defaultdict(dict)
    for change in changes:
        rows, after = outcome[model_of(change)], change["after"]
        for pk in change["ids"]:
            rows[pk] = rows[pk] | after if pk in rows else after
    return outcome


def where_in(rows: QuerySet, column: str, wanted: Iterable[Any], columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """These columns of the rows whose `column` is wanted, however many that are."""
    for batch in batches(wanted):
        yield from rows.filter(**{f"{column}__in": batch}).values_list(*columns)


def stored_values(model: type[Model], ids: Iterable[int], columns: Sequence[str]) -> Iterator[tuple[int, Values]]:
    for pk, *values in where_in(model._base_manager.all(), "pk", ids, ["pk", *columns]):
        yield pk, dict(zip(columns, values, strict=True))
