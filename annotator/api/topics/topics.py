from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as fields
from rest_framework.response import Response

from annotator.api import outputs
from annotator.api.base import CorpusView, endpoint
from annotator.inputs.topic_inputs import TopicName, TopicSettings
from corpora.models import Job
from corpora.models.topics import Mixture, Topic, TopicStudy
from corpora.services.topics import study


class TopicModelState(TopicSettings):
    perplexity = fields.FloatField(allow_null=True, help_text="On held-out words, at the last training.")
    steps = fields.ListField(child=fields.DictField())
    comparison = fields.DictField(allow_null=True)


class TopicSummary(fields.ModelSerializer):
    colour = fields.CharField()
    words = fields.ListField(child=fields.CharField())

    class Meta:
        model = Topic
        fields = ["id", "name", "colour", "words", "share"]


class TopicExemplar(fields.Serializer):
    document = fields.IntegerField(source="version.document_id")
    start = fields.IntegerField(allow_null=True)
    end = fields.IntegerField(allow_null=True)
    share = fields.FloatField()


class TopicInFull(fields.Serializer):
    topic = TopicSummary()
    passages = TopicExemplar(many=True)
    documents = TopicExemplar(many=True)


class TopicShare(fields.Serializer):
    topic = fields.IntegerField()
    share = fields.FloatField()


class TopicMixture(fields.Serializer):
    document = fields.IntegerField()
    strategy = fields.ChoiceField(Mixture.Strategy.choices)
    shares = TopicShare(many=True, help_text="Of every topic; empty if the model knows none of the words.")


class RelatedDocument(fields.Serializer):
    document = fields.IntegerField(source="document.pk")
    distance = fields.FloatField(help_text="Hellinger distance")


class TopicsOfDocument(TopicMixture):
    related = RelatedDocument(many=True)


def _mixture(mixture: Mixture, topics: Sequence[Topic]) -> dict[str, Any]:
    shares = [{"topic": topic.pk, "share": share} for topic, share in study.shares(mixture, topics, least=0)]
    return {"document": mixture.document_id, "strategy": mixture.strategy, "shares": shares}


class Model(CorpusView):
    @endpoint("Get the topic model's settings, history and figures", returns=TopicModelState)
    def get(self) -> TopicStudy:
        return study.get(self.access)

    @endpoint("Find the topics, or find them afresh", body=TopicSettings, returns=outputs.Job, status=202)
    def post(self, settings: dict[str, Any]) -> Job:
        return study.request(self.access, **settings)


class Updates(CorpusView):
    @endpoint("Resume keeping the topics up to date after a cancelled job", returns=outputs.Job, status=202)
    def post(self) -> Job:
        return study.request_update(self.access)


class Comparisons(CorpusView):
    @endpoint("Compare fold-in, online LDA and retraining on this corpus", returns=outputs.Job, status=202)
    def post(self) -> Job:
        return study.request_comparison(self.access)


class Topics(CorpusView):
    @endpoint("List the topics", lists=TopicSummary)
    def get(self) -> QuerySet[Topic]:
        return study.topics(self.access)


class OneTopic(CorpusView):
    @endpoint("Get a topic with its best passages and documents", returns=TopicInFull)
    def get(self, pk: int) -> Any:
        topic = study.topic(self.access, pk)
        passages, documents = (study.exemplars(topic, whole=whole) for whole in (False, True))
        return TopicInFull({"topic": topic, "passages": passages, "documents": documents}).data

    @endpoint("Name a topic", body=TopicName, returns=TopicSummary)
    def patch(self, data: dict[str, str], pk: int) -> Topic:
        return study.rename(self.access, study.topic(self.access, pk), data["name"])


class Mixtures(CorpusView):
    @endpoint("List each document's mixture of topics", lists=TopicMixture)
    def get(self) -> Response:
        topics = list(study.topics(self.access))
        return self.page(study.mixtures(self.access), lambda rows: [_mixture(row, topics) for row in rows])


class DocumentTopics(CorpusView):
    @endpoint("Get a document's topics and related documents", returns=TopicsOfDocument)
    def get(self, pk: int) -> dict[str, Any]:
        mixture = study.mixture(self.access, self.access.document(pk))
        related = RelatedDocument(study.relatives(self.access, mixture), many=True).data
        return _mixture(mixture, list(study.topics(self.access))) | {"related": related}
