"""Suggestions, decisions and their history."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.response import Response

from annotator import inputs
from annotator.api import outputs
from annotator.api.base import CorpusView, endpoint
from annotator.inputs import queue_inputs
from annotator.inputs.queue_inputs import InDocument, RunInput
from corpora.access import get_or_not_found
from corpora.models import Decision, Job, Rejection
from corpora.services.annotations import margin, reviewing
from corpora.services.history import history
from corpora.services.suggestions import retraining, worklist


class Suggestions(CorpusView):
    @endpoint("List the open suggestions", query=queue_inputs.QueueFilters, lists=outputs.Suggestion)
    def get(self, filters: worklist.Filters) -> Response:
        return self.page(
            worklist.Waiting(self.access, filters), lambda page: margin.suggestion_items(self.access, page)
        )

    @endpoint("Make suggestions with a chosen method", body=RunInput, returns=outputs.Job, status=202)
    def post(self, data: dict[str, Any]) -> Job:
        return retraining.request_run(self.access, data["kind"], data["method"])


class Question(serializers.Serializer):
    text = serializers.CharField(max_length=100_000, trim_whitespace=False)
    keyword = inputs.pair(required=False)


class QueryInput(RunInput):
    questions = serializers.ListField(child=Question(), max_length=1000)


class Query(CorpusView):
    @endpoint("Answer for loose passages, storing none", body=QueryInput, returns=outputs.Answers)
    def post(self, data: dict[str, Any]) -> dict[str, Any]:
        from corpora.suggesters.querying import query

        return {"answers": query(self.access, data["kind"], data["questions"], method=data["method"])}


class Decisions(CorpusView):
    @endpoint("List the history, newest first", query=InDocument, lists=outputs.Decision)
    def get(self, filters: dict[str, Any]) -> QuerySet[Decision]:
        return history.listed(self.access).filter(**filters)

    @endpoint("Accept or reject suggestions", body=inputs.Verdict, returns=outputs.Decision, status=201)
    def post(self, data: dict[str, Any]) -> Decision:
        return reviewing.decide(self.access, **data)


class Undo(CorpusView):
    @endpoint("Undo a decision", returns=outputs.Decision, status=201)
    def post(self, pk: int) -> Decision:
        return history.undo(self.access, get_or_not_found(self.access.decisions(), pk=pk))


class UndoLatest(CorpusView):
    @endpoint("Undo your latest decision", body=InDocument, returns=outputs.Decision, status=201)
    def post(self, data: dict[str, Any]) -> Decision:
        document = self.access.document(data["document"]) if data else None
        return history.undo(self.access, history.latest_undoable(self.access, document))


class Rejections(CorpusView):
    @endpoint("List rejected suggestions", query=InDocument, lists=outputs.Rejection)
    def get(self, filters: dict[str, Any]) -> QuerySet[Rejection]:
        return history.rejections(self.access).filter(**filters)


class OneRejection(CorpusView):
    @endpoint("Restore a rejected suggestion", returns=outputs.Decision)
    def delete(self, pk: int) -> Decision:
        return history.restore(self.access, pk)
