"""The index of descriptions."""

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotator import inputs
from annotator.inputs.description_inputs import Renaming
from annotator.views.announcing import announcing
from annotator.views.base import announce, back, in_corpus, paged, quoted, show, url
from corpora.access import Access
from corpora.models import Description, Suggestion
from corpora.services.descriptions import characteristic_words, descriptions


@in_corpus("GET", "POST")
def index(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        with announcing(request, access):
            descriptions.add_to_list(access, inputs.valid(inputs.WordingInput, request.POST))
        return back(request, access)
    typed, by_count = request.GET.get("text", ""), request.GET.get("order") == "count"
    found = descriptions.matching(access.layer, typed)
    if by_count:
        found = descriptions.with_counts(access.layer, found).order_by(F("count").desc(), "folded")
    page = paged(request, found.values_list("pk", flat=True), 120)
    rows = descriptions.with_counts(access.layer, Description.objects.all()).in_bulk(list(page))
    return show(
        request,
        access,
        "descriptions/index.html",
        page=page,
        rows=[rows[pk] for pk in page],
        typed=typed,
        by_count=by_count,
    )


@in_corpus()
def description(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    shown = descriptions.get(access, pk)
    page = paged(request, access.annotations().filter(description=shown).order_by("version_id", "start"))
    suggested = Suggestion.objects.queued(access.layer).filter(description=shown).count()
    return show(
        request,
        access,
        "descriptions/one.html",
        description=shown,
        revision=descriptions.revision_of(shown),
        page=page,
        rows=quoted(list(page)),
        suggested=suggested,
    )


@in_corpus()
def words(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    found = characteristic_words.of(access, descriptions.get(access, pk))
    return show(request, access, "descriptions/words.html", words=found, description=pk)


@in_corpus()
def options(request: HttpRequest, access: Access) -> HttpResponse:
    found = descriptions.matching(access.layer, request.GET.get("typed", "")).values_list("pk", "label")[:200]
    return show(request, access, "parts/options.html", options=found)


@in_corpus("POST")
def rename(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    with announcing(request, access):
        renamed = descriptions.rename(access, descriptions.get(access, pk), *inputs.valid(Renaming, request.POST))
    return redirect(url(access, "description", renamed.pk))


@in_corpus("POST")
def merge(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    into = descriptions.get(access, inputs.valid(inputs.Target, request.POST)["id"])
    announce(request, descriptions.merge(access, descriptions.get(access, pk), into=into))
    return redirect(url(access, "description", into.pk))
