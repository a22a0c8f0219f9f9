"""The whole addresses of secret links, to be copied and sent."""

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from corpora.keys import key_of
from corpora.models.teams import Invitation, ReadingLink


def _whole(request: HttpRequest, name: str, key: str) -> str:
    return request.build_absolute_uri(settings.SITE_URL + reverse(name, args=[key]))


def to(request: HttpRequest, row: Invitation | ReadingLink) -> str:
    return _whole(request, "join" if isinstance(row, Invitation) else "edition", key_of(row))


def to_reset(request: HttpRequest, key: str) -> str:
    return _whole(request, "reset-password", key)
