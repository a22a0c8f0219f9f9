"""A user's API tokens."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from annotator.api.authentication import require_browser
from annotator.api.base import View, endpoint
from annotator.inputs.team_inputs import TokenName
from corpora.models import operations
from corpora.services.accounts import api_tokens


class Token(serializers.ModelSerializer):
    class Meta:
        model = operations.Token
        fields = ["id", "name", "created", "last_used"]


class NewToken(TokenName):
    id = serializers.IntegerField()
    secret = serializers.CharField(help_text="Shown only this once.")


class Tokens(View):
    @endpoint("List your tokens", lists=Token)
    def get(self) -> QuerySet[operations.Token]:
        return api_tokens.listed(self.request.user)  # type: ignore[arg-type]

    @endpoint("Make a token, from a signed-in browser", body=TokenName, returns=NewToken, status=201)
    def post(self, data: dict[str, Any]) -> dict[str, Any]:
        require_browser(self.request, "make another")
        token, secret = api_tokens.create(self.request.user, data["name"])  # type: ignore[arg-type]
        return {"id": token.pk, "name": token.name, "secret": secret}


class OneToken(View):
    @endpoint("Revoke a token")
    def delete(self, pk: int) -> None:
        api_tokens.revoke(self.request.user, pk)  # type: ignore[arg-type]
