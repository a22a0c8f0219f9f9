"""The API's schema, and the same as a page that needs no script."""

from collections import defaultdict
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from annotator.api.base import View

Json = dict[str, Any]


@cache
def openapi() -> Json:
    return SchemaGenerator().get_schema(public=True)


class Schema(View):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(OpenApiJsonRenderer().render(openapi(), renderer_context={}), "application/json")


def _resolved(shape: Json) -> Json:
    shape = shape | shape.get("allOf", [{}])[0]
    return openapi()["components"]["schemas"][shape["$ref"].rpartition("/")[2]] | shape if "$ref" in shape else shape


def _kind(shape: Json) -> str:
    shape = _resolved(shape)
    if "enum" in shape:
        return " | ".join(str(choice) for choice in shape["enum"] if choice not in ("", None))
    if shape.get("type") == "array":
        return f"list of {_kind(shape.get('items', {}))}"
    return "file" if shape.get("format") == "binary" else shape.get("type", "any")


def _members(shape: Json, prefix: str = "") -> list[Json]:
    """An object's members, each followed by its own."""
    shape, members = _resolved(shape), []
    for name, inner in shape.get("properties", {}).items():
        members.append(_member(prefix + name, inner, name in shape.get("required", []), inner.get("description", "")))
        members += _members(inner.get("items", inner), f"{prefix}{name}.")
    return members


def _member(name: str, shape: Json, required: bool, about: str) -> Json:
    # The choices, which the kind has already, are listed after the description.
    return {"name": name, "kind": _kind(shape), "required": required, "about": about.partition("* `")[0].strip()}


def _carried(message: Json) -> list[Json]:
    return _members(next(iter(message["content"].values()))["schema"]) if "content" in message else []


@cache
def _groups() -> dict[str, list[Json]]:
    groups = defaultdict(list)
    for path, methods in openapi()["paths"].items():
        for method, operation in methods.items():
            status, response = next(iter(operation["responses"].items()))
            query = [
                _member(one["name"], one["schema"], one.get("required", False), one.get("description", ""))
                for one in operation.get("parameters", [])
                if one["in"] == "query"
            ]
            tables = {"Query": query, "Body": _carried(operation.get("requestBody", {})), "Answer": _carried(response)}
            groups[operation["tags"][0]].append(
                {"method": method.upper(), "path": path, "summary": operation.get("summary", "")}
                | {"status": status, "tables": [(title, rows) for title, rows in tables.items() if rows]}
            )
    return dict(sorted(groups.items()))


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html", {"groups": _groups(), "site": request.build_absolute_uri("/")})
