"""What pages and the API accept for dictionaries."""

from typing import Any

from rest_framework import serializers as fields

from annotator.inputs.shared_fields import Visible, revision
from corpora.formats.edition import EntryData


class Name(fields.Serializer):
    name = Visible("Give the dictionary a name.", label="Name", max_length=200)


class EntryInput(fields.Serializer):
    headword = Visible("Give the entry a headword.", label="Headword", max_length=200)
    definition = Visible("Give the entry a definition.", label="Definition", max_length=200_000)
    grammar = fields.CharField(label="Grammar", required=False, allow_blank=True, max_length=1000)
    forms = fields.ListField(
        label="Other forms", child=Visible("One of the other forms is empty.", max_length=200), required=False
    )

    def validate(self, attrs: dict[str, Any]) -> Any:
        return EntryData(**attrs)


class EntryChange(EntryInput):
    revision = revision()

    def validate(self, attrs: dict[str, Any]) -> tuple[EntryData, str | None]:
        seen = attrs.pop("revision", None)
        return EntryData(**attrs), seen


class EntryRevision(fields.Serializer):
    revision = revision()
