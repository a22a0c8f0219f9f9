"""What pages and the API accept for checking a text and for borrowing."""

from rest_framework import serializers as fields

from annotator import inputs
from corpora.services.suggestions.catalogue import BORROWED, SUGGESTERS

LONGEST_PASTED = 1_000_000


class CheckOptions(fields.Serializer):
    optimise = fields.BooleanField(default=False, help_text="Move the windows by Alg. 4. It is slower, and no better.")


class CheckInput(CheckOptions):
    files = fields.ListField(child=fields.FileField(allow_empty_file=True), required=False, source="uploads")
    text = inputs.optional_text(LONGEST_PASTED)
    title = inputs.optional_text()


class BorrowInput(fields.Serializer):
    source = fields.CharField(max_length=80, help_text="The slug of a corpus that you may read.")  # type: ignore[assignment]
    method = fields.ChoiceField(list(SUGGESTERS[BORROWED].methods), default="default")
