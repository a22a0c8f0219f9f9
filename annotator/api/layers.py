"""Layers, agreement and merging."""

from typing import Any

from rest_framework import serializers as fields
from rest_framework.response import Response

from annotator.api import outputs
from annotator.api.base import CorpusView, endpoint
from annotator.inputs import team_inputs
from corpora.models import Decision, Job
from corpora.services.annotations.margin import annotation_item
from corpora.services.layers import agreement, layers, merging


class Layer(fields.Serializer):
    name = fields.CharField()
    title = fields.CharField()
    annotations = fields.IntegerField()
    complete = fields.IntegerField(help_text="How many documents are marked complete in it.")
    current = fields.BooleanField(help_text="Whether your requests read and write this layer.")


class LayerList(fields.Serializer):
    layers = Layer(many=True)


class Offered(outputs.Annotation):
    layer = fields.CharField()
    stamp = fields.CharField(help_text="Send it in `seen` to take this annotation only as it is now.")
    state = fields.CharField(
        help_text="Of all the listed layers. Send it to take what they agree on only as it is now."
    )


class Layers(CorpusView):
    @endpoint("List the layers that you may see", returns=LayerList)
    def get(self) -> dict[str, Any]:
        return {"layers": layers.overview(self.access)}

    @endpoint("Move to your own layer, or to the shared one", body=team_inputs.LayerName, returns=LayerList)
    def put(self, data: dict[str, Any]) -> dict[str, Any]:
        return {"layers": layers.overview(layers.work_in(self.access, data["layer"]))}


class Agreement(CorpusView):
    @endpoint("Start measuring agreement between layers", body=team_inputs.Measuring, returns=outputs.Job, status=202)
    def post(self, data: dict[str, Any]) -> Job:
        return agreement.request(self.access, **data)


class Merge(CorpusView):
    @endpoint("List the personal annotations that the shared layer lacks", query=team_inputs.Comparing, lists=Offered)
    def get(self, data: dict[str, Any], pk: int) -> Response:
        document = self.access.document(pk)
        chosen = merging.layers_at_work(self.access, document, data["layers"])
        state = merging.state_of(document, chosen)
        rows = merging.offered(self.access, document, chosen, everything=data["everything"])
        names = {layer.pk: layer.name for layer in chosen}
        return self.page(
            rows.select_related("description", "dictionary"),
            lambda page: [
                annotation_item(row) | {"layer": names[row.layer_id], "stamp": merging.stamp(row), "state": state}
                for row in page
            ],
        )

    @endpoint("Take annotations into the shared layer", body=team_inputs.Taking, returns=outputs.Decision, status=201)
    def post(self, data: dict[str, Any], pk: int) -> Decision:
        return merging.take(self.access, self.access.document(pk), **data)


class MergeAgreed(CorpusView):
    @endpoint("Take all that the layers agree on", body=team_inputs.TakingAgreed, returns=outputs.Decision, status=201)
    def post(self, data: dict[str, Any], pk: int) -> Decision:
        return merging.take_agreed(self.access, self.access.document(pk), **data)
