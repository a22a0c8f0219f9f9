"""How the endpoints are described in OpenAPI."""

import re
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

_INPUTS = ("inputs", "dictionary_inputs", "document_inputs", "queue_inputs")
_UNPREFIXED = {*(f"annotator.{name}" for name in _INPUTS), "annotator.api.outputs", "drf_spectacular.utils", __name__}


class Error(serializers.Serializer):
    detail = serializers.CharField(help_text="What went wrong, in a sentence.")


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "annotator.api.authentication.Bearer"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def _nouns(self) -> list[str]:
        """The path's words, less those that all of a corpus's endpoints share."""
        return re.findall(r"/([\w-]+)", self.path.removeprefix("/api").removeprefix("/corpora/{slug}")) or ["corpora"]

    def get_tags(self) -> list[str]:
        return self._nouns()[:1]

    def get_operation_id(self) -> str:
        words = re.findall(r"[a-z]+", self.path.removeprefix("/api").replace("/corpora/{slug}", "/corpus"))
        return "_".join([self.method.lower(), *words])

    def get_description(self) -> str:  # type: ignore[override]
        return ""

    def get_serializer_name(self, serializer: Any, direction: Any) -> str:
        """Modules name their serializers freely, so two may share a name."""
        kind = type(serializer)
        if kind.__module__ in _UNPREFIXED:
            return kind.__name__
        return kind.__module__.rpartition(".")[2].title().replace("_", "") + kind.__name__

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        error = self._get_response_for_code(Error, "4XX", direction=direction) | {"description": "Not done."}
        return super()._get_response_bodies(direction) | {"4XX": error, "5XX": error}
