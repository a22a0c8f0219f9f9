from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from annotator import inputs
from annotator.api import outputs
from annotator.api.base import CorpusView, endpoint
from annotator.inputs.description_inputs import Renaming
from corpora.models import Decision, Description
from corpora.services.descriptions import characteristic_words, descriptions
from corpora.services.descriptions.descriptions import Wording
from corpora.services.texts import quotes

LONGEST_RANKED = 20_000


class Typed(serializers.Serializer):
    text = inputs.optional_text(10_000)


class EditableDescription(outputs.Description):
    revision = serializers.SerializerMethodField()

    class Meta(outputs.Description.Meta):
        fields = [*outputs.Description.Meta.fields, "revision"]

    def get_revision(self, row: Description) -> str:
        return descriptions.revision_of(row)


class Descriptions(CorpusView):
    @endpoint("List descriptions, or complete a wording", query=Typed, lists=EditableDescription)
    def get(self, data: dict[str, Any]) -> QuerySet[Description]:
        layer = self.access.layer
        return descriptions.with_counts(layer, descriptions.matching(layer, data.get("text", "")))

    @endpoint("List a description before using it", body=inputs.WordingInput, returns=EditableDescription, status=201)
    def post(self, wording: Wording) -> Description:
        return descriptions.add_to_list(self.access, wording)


class OneDescription(CorpusView):
    @endpoint("Rename a description", body=Renaming, returns=EditableDescription)
    def patch(self, renaming: tuple[Wording, str | None], pk: int) -> Description:
        return descriptions.rename(self.access, descriptions.get(self.access, pk), *renaming)


class Merge(CorpusView):
    @endpoint("Merge a description into another", body=inputs.Target, returns=outputs.Decision)
    def post(self, data: dict[str, Any], pk: int) -> Decision:
        access = self.access
        return descriptions.merge(access, descriptions.get(access, pk), into=descriptions.get(access, data["id"]))


class Words(serializers.Serializer):
    words = serializers.ListField(child=serializers.CharField())


class CharacteristicWords(CorpusView):
    @endpoint("Get the words that are characteristic of a description's passages", returns=Words)
    def get(self, pk: int) -> dict[str, list[str]]:
        return {"words": characteristic_words.of(self.access, descriptions.get(self.access, pk))}


class Best(CorpusView):
    @endpoint("Get the best descriptions for a selection", query=inputs.Selection, returns=outputs.Choices)
    def get(self, selection: tuple[int, int], pk: int) -> dict[str, Any]:
        from corpora.suggesters.querying import best_descriptions

        span = (selection[0], min(selection[1], selection[0] + LONGEST_RANKED))
        return {"choices": best_descriptions(self.access, quotes.text_at(self.access.document(pk).version_id, span))}
