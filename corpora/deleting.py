"""Deleting many rows without holding up the people who are working."""

from typing import Any

from django.db.models import QuerySet

from corpora import bulk


def delete_in_turns(rows: QuerySet[Any]) -> None:
    """For rows on which little hangs. They are chosen before the first turn."""
    everything = rows.model._base_manager
    bulk.in_turns(list(rows.values_list("pk", flat=True)), lambda batch: everything.filter(pk__in=batch).delete())
