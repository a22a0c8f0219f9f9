"""First descriptions for a corpus that has none, and the spaCy pipelines that triples need."""

import sys

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from rest_framework import serializers

from annotator import inputs
from annotator.inputs.topic_inputs import TriplesChoice
from annotator.views.base import in_corpus, show, to_job, url
from corpora.access import Access
from corpora.services.descriptions import first_descriptions
from corpora.services.suggestions import worklist
from corpora.services.suggestions.catalogue import GROUPS, TRIPLES
from corpora.services.texts import languages
from corpora.services.texts.quotes import quote_all

EXAMPLE = "it_core_news_sm"


class Withdrawal(serializers.Serializer):
    what = serializers.ChoiceField([GROUPS, TRIPLES])
    description = inputs.optional_number()


@in_corpus("GET", "POST")
def index(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        return to_job(access, first_descriptions.request_groups(access), url(access, "first-descriptions"))
    groups = first_descriptions.groups(access)
    quotes = quote_all([(group["example"].run.version_id, group["example"].span) for group in groups])
    return show(
        request,
        access,
        "first_descriptions/index.html",
        groups=list(zip(groups, quotes, strict=True)),
        parseable=first_descriptions.parseable(access).exists(),
        triples=first_descriptions.triples(access),
    )


@in_corpus("POST")
def triples(request: HttpRequest, access: Access) -> HttpResponse:
    job = first_descriptions.request_triples(access, **inputs.valid(TriplesChoice, request.POST))
    return to_job(access, job, url(access, "first-descriptions") + "#triples")


@in_corpus("POST")
def relabel(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    description = first_descriptions.relabel(access, pk, inputs.valid(inputs.WordingInput, request.POST))
    return redirect(url(access, "queue", suggester=GROUPS, description=description.pk))


@in_corpus("POST")
def withdraw(request: HttpRequest, access: Access) -> HttpResponse:
    data = inputs.valid(Withdrawal, request.POST)
    worklist.withdraw(access, data["what"], data.get("description"))
    return redirect(url(access, "first-descriptions"))


@in_corpus()
def pipelines(request: HttpRequest, access: Access) -> HttpResponse:
    # Where the installation lives is its administrator's business.
    python = sys.executable if access.user.is_staff else "python"
    report = languages.pipeline_report(access)
    wanted = {row["available"] for row in report["languages"] if row["available"] and not row["pipeline"]}
    command = f'"{python}"' if " " in python else python
    return show(
        request,
        access,
        "first_descriptions/pipelines.html",
        python=command,
        wanted=sorted(wanted or [EXAMPLE]),
        **report,
    )
