"""The concordance."""

import tempfile

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from annotator import inputs
from annotator.downloads import attachment
from annotator.views.base import announce, back, in_corpus, show
from corpora.access import Access
from corpora.errors import Refused
from corpora.formats.common.csv_writer import write_csv
from corpora.services import search
from corpora.services.annotations import annotating
from corpora.services.descriptions import descriptions


@in_corpus()
def concordance(request: HttpRequest, access: Access) -> HttpResponse:
    if not request.GET.get("text", "").strip():
        return show(request, access, "search/concordance.html")
    try:
        wanted = inputs.valid(inputs.SearchInput, request.GET)
        hits, after = search.some_hits(access, wanted, inputs.valid(inputs.Cursor, request.GET))
    except Refused as problem:
        return show(request, access, "search/concordance.html", search=request.GET, problem=problem)
    return show(
        request,
        access,
        "search/concordance.html",
        search=wanted,
        hits=hits,
        after=after,
        description=wanted.description and descriptions.get(access, wanted.description),
        document=wanted.document and access.document(wanted.document),
    )


@in_corpus()
def count(request: HttpRequest, access: Access) -> HttpResponse:
    return HttpResponse(f"{search.count(access, inputs.valid(inputs.SearchInput, request.GET)):,}")


@in_corpus()
def download(request: HttpRequest, access: Access) -> HttpResponseBase:
    rows = (
        [hit.document.title, hit.quote.citation, hit.quote.before, hit.quote.words, hit.quote.after, hit.start, hit.end]
        for hit in search.hits(access, inputs.valid(inputs.SearchInput, request.GET))
    )
    out = tempfile.TemporaryFile()  # noqa: SIM115 The response closes it.
    write_csv(["document", "citation", "before", "hit", "after", "start", "end"], rows, out)
    return attachment(out, "concordance.csv")


@in_corpus("POST")
def describe(request: HttpRequest, access: Access) -> HttpResponse:
    places, wording = inputs.valid(inputs.Places, request.POST), inputs.valid(inputs.WordingInput, request.POST)
    announce(request, annotating.describe_all(access, places, wording))
    return back(request, access)
