"""What the pages of a corpus share."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

from corpora.access import Access, open_corpus
from corpora.models import Anchored, Decision, Job
from corpora.services.texts.quotes import Quote, quote_all

View = Callable[..., HttpResponseBase]


def in_corpus(*methods: str) -> Callable[[View], View]:
    """The view gets `(request, access, **ids)`. To a stranger the corpus does not exist."""

    def decorate(view: View) -> View:
        @wraps(view)
        @require_http_methods(list(methods or ["GET", "HEAD"]))
        def respond(request: HttpRequest, slug: str, **ids: Any) -> HttpResponseBase:
            layer = request.headers.get("Glossator-Layer", "")
            return view(request, open_corpus(request.user, slug, expected_layer=layer), **ids)  # type: ignore[arg-type]

        return respond

    return decorate


def show(request: HttpRequest, access: Access, template: str, **context: Any) -> HttpResponse:
    return render(request, template, {"access": access, "corpus": access.corpus, **context})


def url(access: Access, name: str, *ids: Any, **query: Any) -> str:
    return reverse(name, args=[access.corpus.slug, *ids]) + (f"?{urlencode(query)}" if query else "")


def safe(request: HttpRequest, target: str | None, fallback: str) -> str:
    return target if target and url_has_allowed_host_and_scheme(target, request.get_host()) else fallback


def back(request: HttpRequest, access: Access) -> HttpResponse:
    return redirect(safe(request, request.headers.get("Referer"), url(access, "corpus")))


def to_job(access: Access, job: Job, then: str = "") -> HttpResponse:
    """Shows the job's progress, and afterwards its result or the page `then`."""
    return redirect(url(access, "job", job.pk, **({"next": then} if then else {})))


def announce(request: HttpRequest, decision: Decision) -> None:
    """The next page says what was done, beside a button that undoes it."""
    messages.success(request, f"{decision.summary}.", extra_tags=str(decision.pk))


def paged(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def quoted(rows: Sequence[Anchored]) -> list[tuple[Any, Quote]]:
    return list(zip(rows, quote_all([(row.version_id, row.span) for row in rows]), strict=True))
