"""Rows that are switched off rather than deleted, so that the history can bring them back."""

from typing import Any, ClassVar, Self

from django.db import models


class InForce(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(active=True)


class Switched(models.Model):
    """`objects` and the related managers see only the rows in force. A join, or a one-to-one field, sees all."""

    active = models.BooleanField(default=True)

    objects: ClassVar[models.Manager[Self]] = InForce()
    stored: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True
