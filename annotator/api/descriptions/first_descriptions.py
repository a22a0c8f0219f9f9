from typing import Any

from rest_framework import serializers as fields

from annotator import inputs
from annotator.api import outputs
from annotator.api.base import CorpusView, endpoint
from annotator.inputs.topic_inputs import TriplesChoice
from corpora.models import Job
from corpora.services.descriptions import first_descriptions
from corpora.services.descriptions.descriptions import Wording
from corpora.services.suggestions import worklist
from corpora.services.suggestions.catalogue import GROUPS, TRIPLES
from corpora.services.texts import languages


class PassageGroup(fields.Serializer):
    description = fields.IntegerField(help_text="Filter the suggestions by this to get the passages.")
    label = fields.CharField()  # type: ignore[assignment]
    count = fields.IntegerField()


class PassageGroups(fields.Serializer):
    groups = PassageGroup(many=True)


class PipelineReport(fields.Serializer):
    installed = fields.ListField(child=fields.DictField())
    languages = fields.ListField(child=fields.DictField())


class Groups(CorpusView):
    @endpoint("List the groups of similar passages that wait for review", returns=PassageGroups)
    def get(self) -> Any:
        return PassageGroups({"groups": first_descriptions.groups(self.access)}).data

    @endpoint("Propose groups of similar passages as first descriptions", returns=outputs.Job, status=202)
    def post(self) -> Job:
        return first_descriptions.request_groups(self.access)

    @endpoint("Withdraw all undecided groups")
    def delete(self) -> None:
        worklist.withdraw(self.access, GROUPS)


class OneGroup(CorpusView):
    @endpoint("Propose a group under other words", body=inputs.WordingInput)
    def patch(self, wording: Wording, pk: int) -> None:
        first_descriptions.relabel(self.access, pk, wording)

    @endpoint("Withdraw a group")
    def delete(self, pk: int) -> None:
        worklist.withdraw(self.access, GROUPS, pk)


class Triples(CorpusView):
    @endpoint("Propose the next triples that a parser finds", body=TriplesChoice, returns=outputs.Job, status=202)
    def post(self, data: dict[str, Any]) -> Job:
        return first_descriptions.request_triples(self.access, **data)

    @endpoint("Withdraw all undecided triples")
    def delete(self) -> None:
        worklist.withdraw(self.access, TRIPLES)


class Pipelines(CorpusView):
    @endpoint("See which languages have a spaCy pipeline", returns=PipelineReport)
    def get(self) -> dict[str, Any]:
        return languages.pipeline_report(self.access)
