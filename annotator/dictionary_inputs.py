"""What pages and the API accept for dictionaries."""

from typing import Any

from rest_framework import serializers as fields

from annotator.inputs import optional_text
from corpora.formats.edition import EntryData


class Name(fields.Serializer):
    name = fields.CharField(max_length=200)


class EntryInput(fields.Serializer):
    headword = fields.CharField(max_length=200)
    definition = fields.CharField(max_length=200_000)
    grammar = optional_text(1000)
    forms = fields.ListField(child=fields.CharField(max_length=200), required=False)

    def validate(self, attrs: dict[str, Any]) -> EntryData:
        return EntryData(**attrs)
