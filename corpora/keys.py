"""Secret keys to rows. A key is computed from its row, so the database holds none, and deleting the row revokes it."""

from typing import TypeVar

from django.db.models import QuerySet
from django.utils.crypto import constant_time_compare, salted_hmac

from corpora.models.teams import Invitation, ReadingLink

Keyed = TypeVar("Keyed", Invitation, ReadingLink)


def key_of(row: Invitation | ReadingLink) -> str:
    # With the time, an id that a restored backup gives out again gets another key.
    seal = salted_hmac(row._meta.label_lower, f"{row.pk} {row.created.isoformat()}", algorithm="sha256")
    return f"{row.pk}-{seal.hexdigest()[:32]}"


def opened_by(key: str, rows: QuerySet[Keyed]) -> Keyed | None:
    number = key.partition("-")[0]
    row = rows.filter(pk=number).first() if number.isdecimal() and len(number) < 18 else None
    return row if row and constant_time_compare(key, key_of(row)) else None
