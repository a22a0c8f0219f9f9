"""The vocabulary: its tree, and each concept."""

from typing import Any

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotator.inputs import Target, typed_lists, valid
from annotator.inputs import vocabulary_inputs as inputs
from annotator.views.announcing import announcing, arrived
from annotator.views.base import back, in_corpus, paged, quoted, show, to_job, url
from corpora.access import Access
from corpora.formats import registry
from corpora.models import Job, Suggestion
from corpora.models.vocabularies import Label
from corpora.services import uploads
from corpora.services.vocabularies import concepts, definitions, vocabularies

BRANCHES = 50
MOST_NEIGHBOURS = 60


@in_corpus()
def index(request: HttpRequest, access: Access) -> HttpResponse:
    filters = valid(inputs.ConceptFilters, request.GET)
    page = paged(request, concepts.browse(access, **filters), BRANCHES)
    if "Branch" in request.headers:
        return show(request, access, "vocabularies/branch.html", page=page, under=filters.get("under"))
    job = arrived(request, access)
    return show(
        request,
        access,
        "vocabularies/index.html",
        page=page,
        typed=filters.get("text", ""),
        parent=filters.get("under") and concepts.get(access, filters["under"]),
        vocabularies=access.corpus.vocabularies.annotate(
            size=Count("concepts", filter=Q(concepts__active=True))
        ).order_by("id"),
        arrivals=job.result.get("arrivals", []) if job else [],
        namesakes=concepts.namesakes(access) if access.can_edit and not request.GET.keys() - {"arrived"} else [],
        language_unknown=vocabularies.language_unknown(access),
        formats=[(name, writer.label) for name, writer in registry.VOCABULARY_WRITERS.items()],
    )


def _back_after(access: Access, job: Job) -> HttpResponse:
    return to_job(access, job, url(access, "vocabulary", arrived=job.pk))


@in_corpus("POST")
def upload(request: HttpRequest, access: Access) -> HttpResponse:
    data = valid(inputs.VocabularyUpload, {"files": request.FILES.getlist("files")})
    return _back_after(access, uploads.receive(access, data["files"], purpose="vocabulary"))


@in_corpus("POST")
def export(request: HttpRequest, access: Access) -> HttpResponse:
    return to_job(access, vocabularies.request_export(access, valid(inputs.VocabularyExport, request.POST)["format"]))


@in_corpus("POST")
def change(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    job = vocabularies.request_change(
        access, vocabularies.get(access, pk), **valid(inputs.VocabularyChange, request.POST)
    )
    return _back_after(access, job)


@in_corpus("POST")
def remove(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    return _back_after(access, vocabularies.request_removal(access, vocabularies.get(access, pk)))


@in_corpus("POST")
def adopt(request: HttpRequest, access: Access) -> HttpResponse:
    return to_job(access, concepts.request_adoption(access), url(access, "vocabulary"))


@in_corpus()
def options(request: HttpRequest, access: Access) -> HttpResponse:
    typed = request.GET.get("typed", "")[:200]
    found = concepts.browse(access, text=typed) if typed.strip() else concepts.all_of(access)
    return show(request, access, "parts/options.html", options=found.values_list("pk", "description__label")[:200])


@in_corpus("POST")
def add(request: HttpRequest, access: Access) -> HttpResponse:
    form = request.POST.copy()
    form.setlist("synonyms", typed_lists.split(form.get("synonyms", "")))
    with announcing(request, access):
        added = concepts.add(access, **valid(inputs.NewConcept, form))
    return redirect(url(access, "concept", added.pk))


@in_corpus()
def concept(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    shown = concepts.get(access, pk)
    page = paged(request, concepts.passages(access, shown))
    neighbours: list[tuple[str, Any, bool]] = []
    for relation in concepts.RELATIONS:
        found = list(concepts.neighbours(access, shown, relation)[: MOST_NEIGHBOURS + 1])
        neighbours.append((relation, found[:MOST_NEIGHBOURS], len(found) > MOST_NEIGHBOURS))
    return show(
        request,
        access,
        "vocabularies/concept.html",
        concept=shown,
        notes=definitions.notes(shown),
        definitions=definitions.by_language(shown).items(),
        revision=definitions.revision_of(shown),
        labels=shown.labels.order_by("language", "-kind", "id"),
        kinds=Label.Kind.choices,
        neighbours=neighbours,
        page=page,
        rows=quoted(list(page)),
        suggested=Suggestion.objects.queued(access.layer).filter(description=pk).count(),
    )


@in_corpus("POST")
def remove_concept(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    with announcing(request, access):
        concepts.remove(access, concepts.get(access, pk))
    return redirect(url(access, "vocabulary"))


@in_corpus("POST")
def define(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    with announcing(request, access):
        definitions.define(access, concepts.get(access, pk), **valid(inputs.Definition, request.POST))
    return back(request, access)


@in_corpus("POST")
def add_label(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    with announcing(request, access):
        concepts.add_label(access, concepts.get(access, pk), **valid(inputs.NewLabel, request.POST))
    return back(request, access)


@in_corpus("POST")
def remove_label(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    with announcing(request, access):
        concepts.remove_label(access, concepts.get(access, pk), valid(Target, request.POST)["id"])
    return back(request, access)


@in_corpus("POST")
def relate(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    data = valid(inputs.RelationInput, request.POST)
    other = concepts.get(access, data["other"])
    with announcing(request, access):
        concepts.relate(access, concepts.get(access, pk), data["relation"], other, holds="remove" not in request.POST)
    return back(request, access)
