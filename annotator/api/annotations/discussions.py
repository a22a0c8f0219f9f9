from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as fields

from annotator.api.base import CorpusView, endpoint
from annotator.inputs import team_inputs
from corpora.models import teams
from corpora.services.annotations import discussions


class Remark(fields.ModelSerializer):
    user = fields.CharField()

    class Meta:
        model = teams.Remark
        fields = ["id", "annotation", "user", "text", "created"]


class Remarks(CorpusView):
    @endpoint("List the remarks on all annotations, newest first", lists=Remark)
    def get(self) -> QuerySet[teams.Remark]:
        return discussions.remarks(self.access)


class OneRemark(CorpusView):
    @endpoint("Delete a remark")
    def delete(self, pk: int) -> None:
        discussions.remove(self.access, pk)


class Discussion(CorpusView):
    @endpoint("Read the discussion of an annotation", lists=Remark)
    def get(self, pk: int) -> QuerySet[teams.Remark]:
        return discussions.about(self.access, pk)

    @endpoint("Add a remark on an annotation", body=team_inputs.NewRemark, returns=Remark, status=201)
    def post(self, data: dict[str, Any], pk: int) -> teams.Remark:
        return discussions.add(self.access, pk, **data)
