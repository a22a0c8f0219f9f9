"""What every endpoint shares: its corpus, its validation, its schema and its paging."""

import json
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.inputs import LARGEST
from annotator.inputs.validation import valid_for_api
from corpora.access import Access, open_corpus
from corpora.errors import Refused

Shape = type[serializers.Serializer]
PAGING = ("limit", "offset")


class Paging(LimitOffsetPagination):
    default_limit = 100
    max_limit = 1000

    def get_offset(self, request: Request) -> int:
        return min(super().get_offset(request), LARGEST)


class PagingInput(serializers.Serializer):
    limit = serializers.IntegerField(required=False)
    offset = serializers.IntegerField(required=False)


class View(APIView):
    def page(self, rows: Any, show: Callable[[Sequence[Any]], Any]) -> Response:
        paging = Paging()
        return paging.get_paginated_response(show(paging.paginate_queryset(rows, self.request) or []))


class CorpusView(View):
    access: Access

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        layer = request.headers.get("Glossator-Layer", "")
        self.access = open_corpus(request.user, self.kwargs.pop("slug"), expected_layer=layer)  # type: ignore[arg-type]


def _body_of(request: Request) -> Any:
    try:
        if not isinstance(request.data, QueryDict):
            # JSON can spell half of a character, which can be neither stored nor quoted in an answer.
            json.dumps(request.data, ensure_ascii=False).encode()
    except RecursionError:
        raise Refused("The JSON is nested too deeply.") from None
    except UnicodeEncodeError:
        raise Refused("The JSON holds half of a surrogate pair, which is no character.") from None
    return request.data


def endpoint(
    summary: str,
    *,
    body: Shape | None = None,
    query: Shape | None = None,
    returns: Shape | None = None,
    lists: Shape | None = None,
    status: int = 200,
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The method gets the validated `body` or `query`, and the URL's ids, and returns what `returns` describes.

    With `lists` it returns a queryset to be paged, or a finished response from `View.page`.
    """

    def decorate(method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def handle(view: View, request: Request, **ids: Any) -> Any:
            sent = valid_for_api(body or serializers.Serializer, _body_of(request), also=["csrfmiddlewaretoken"])
            asked = valid_for_api(query or serializers.Serializer, request.query_params, PAGING if lists else ())
            given = [sent] if body else [asked] if query else []
            result = method(view, *given, **ids)
            if lists and isinstance(result, QuerySet):
                return view.page(result, lambda rows: lists(rows, many=True).data)
            if hasattr(result, "status_code"):
                return result
            if result is None:
                return Response(status=204)
            return Response(result if isinstance(result, dict) or not returns else returns(result).data, status=status)

        shape = _page_of(lists) if lists else returns
        parameters: list[Any] = [*filter(None, [query, lists and PagingInput])]
        responses = {status: shape} if shape else {204: None}
        return extend_schema(summary=summary, request=body, parameters=parameters, responses=responses)(handle)

    return decorate


_PAGES: dict[Shape, Any] = {}


def _page_of(shape: Shape) -> Any:
    links = {name: serializers.URLField(allow_null=True) for name in ("next", "previous")}
    members = {"count": serializers.IntegerField(), **links, "results": shape(many=True)}
    return _PAGES.setdefault(shape, inline_serializer(f"PageOf{shape.__name__}", members))  # type: ignore[arg-type]
