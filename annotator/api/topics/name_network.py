from typing import Any

from rest_framework import serializers as fields
from rest_framework.response import Response

from annotator.api import outputs
from annotator.api.base import CorpusView, endpoint
from annotator.inputs.topic_inputs import ListOfNames, NetworkChoice
from corpora.errors import NotFound
from corpora.models import Job
from corpora.services.topics import network


class NetworkOfNames(fields.Serializer):
    outdated = fields.BooleanField()
    links = fields.IntegerField()
    perplexity = fields.FloatField(allow_null=True, help_text="Of the relational topic model")
    plain_perplexity = fields.FloatField(allow_null=True, help_text="Of LDA, on the same held-out words")
    categories = fields.ListField(child=fields.DictField())
    topics = fields.ListField(child=fields.DictField())
    nodes = fields.ListField(child=fields.DictField())
    edges = fields.ListField(child=fields.DictField())


class Network(CorpusView):
    @endpoint("Get the network of shared names and its relational topic model", returns=NetworkOfNames)
    def get(self) -> dict[str, Any]:
        if not (found := network.read(self.access)):
            raise NotFound("The network has not been drawn yet.")
        return found

    @endpoint("Link the texts by their names", body=NetworkChoice, returns=outputs.Job, status=202)
    def post(self, data: dict[str, Any]) -> Job:
        return network.request(self.access, **data)


class NameLists(CorpusView):
    @endpoint("List the name lists", lists=ListOfNames)
    def get(self) -> Response:
        return self.page(
            network.name_lists(self.access),
            lambda rows: [{"category": row.category, "names": row.names.splitlines()} for row in rows],
        )

    @endpoint("Set the names of a category; none removes it", body=ListOfNames)
    def post(self, data: dict[str, Any]) -> None:
        network.set_name_list(self.access, **data)
