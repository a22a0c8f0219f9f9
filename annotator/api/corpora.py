"""Corpora, uploads, exports and jobs."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotator import inputs
from annotator.api import outputs
from annotator.api.base import CorpusView, View, endpoint
from annotator.downloads import exported_file
from annotator.inputs import document_inputs
from corpora.access import corpora_of, get_or_not_found
from corpora.models import Corpus, Job
from corpora.services import corpora, uploads
from corpora.services.publishing import exports
from corpora.services.suggestions import evaluation
from corpora.tasks import queue
from corpora.tasks.queue import jobs_of


class Corpora(View):
    @endpoint("List your corpora", lists=outputs.Corpus)
    def get(self) -> QuerySet[Corpus]:
        return corpora_of(self.request.user)  # type: ignore[arg-type]

    @endpoint("Create a corpus", body=inputs.NewCorpus, returns=outputs.Corpus, status=201)
    def post(self, data: dict[str, Any]) -> Corpus:
        return corpora.create_corpus(self.request.user, **data).corpus  # type: ignore[arg-type]


class OneCorpus(CorpusView):
    @endpoint("Get a corpus", returns=outputs.Corpus)
    def get(self) -> Corpus:
        return self.access.corpus

    @endpoint("Rename a corpus, or move its threshold", body=inputs.CorpusChange, returns=outputs.Corpus)
    def patch(self, data: dict[str, Any]) -> Corpus:
        corpora.change_corpus(self.access, **data)
        return self.access.corpus

    @endpoint("Delete a corpus")
    def delete(self) -> None:
        corpora.delete_corpus(self.access)


class Uploads(CorpusView):
    @endpoint(
        "Upload editions, annotations or dictionaries", body=document_inputs.Upload, returns=outputs.Job, status=202
    )
    def post(self, data: dict[str, Any]) -> Job:
        return uploads.receive(self.access, data.pop("files"), **data)


class Exports(CorpusView):
    @endpoint("Start an export", body=document_inputs.ExportInput, returns=outputs.Job, status=202)
    def post(self, export: exports.Export) -> Job:
        return exports.request(self.access, export)


class EvaluationInput(serializers.Serializer):
    thorough = serializers.BooleanField(default=False)


class Evaluations(CorpusView):
    @endpoint("Start a cross-validation", body=EvaluationInput, returns=outputs.Job, status=202)
    def post(self, data: dict[str, Any]) -> Job:
        return evaluation.request(self.access, **data)


class Jobs(CorpusView):
    @endpoint("List jobs, newest first", lists=outputs.Job)
    def get(self) -> QuerySet[Job]:
        return jobs_of(self.access)


class OneJob(CorpusView):
    @endpoint("Get a job's progress or result", returns=outputs.Job)
    def get(self, pk: int) -> Job:
        return get_or_not_found(jobs_of(self.access), pk=pk)

    @endpoint("Cancel a job")
    def delete(self, pk: int) -> None:
        queue.cancel(self.access, get_or_not_found(jobs_of(self.access), pk=pk))


class Retry(CorpusView):
    @endpoint("Try a failed job again")
    def post(self, pk: int) -> None:
        queue.retry(self.access, get_or_not_found(jobs_of(self.access), pk=pk))


class Download(CorpusView):
    @extend_schema(summary="Download a finished export", responses={(200, "*/*"): bytes})
    def get(self, request: Request, pk: int) -> FileResponse:
        return exported_file(self.access, pk)
