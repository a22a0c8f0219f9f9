"""What pages and the API accept for topics, names and first descriptions."""

from rest_framework import serializers as fields

from annotator import inputs
from corpora.services.topics import study

MOST_NAMES = 20_000


class TopicSettings(fields.Serializer):
    topic_count = fields.IntegerField(
        source="wanted_count",
        min_value=study.FEWEST_TOPICS,
        max_value=study.MOST_TOPICS,
        required=False,
        allow_null=True,
        help_text="Null leaves it to the size of the corpus.",
    )
    ignored = inputs.optional_text(50_000)


class TopicName(fields.Serializer):
    name = fields.CharField(max_length=100, allow_blank=True)


class ListOfNames(fields.Serializer):
    category = fields.CharField(max_length=60)
    names = fields.ListField(
        child=fields.CharField(max_length=500, allow_blank=True),
        max_length=MOST_NAMES,
        help_text="A name may be followed by its variants: “Odysseus = Ulixes”.",
    )


class NetworkChoice(fields.Serializer):
    left_out = fields.ListField(
        child=fields.CharField(max_length=60), max_length=200, required=False, help_text="Categories of names"
    )


class TriplesChoice(fields.Serializer):
    document = inputs.optional_number()
