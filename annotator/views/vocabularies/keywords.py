"""Classes of keywords, and the senses of their hits."""

from typing import Any

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotator.inputs import typed_lists, valid
from annotator.inputs import vocabulary_inputs as inputs
from annotator.views.announcing import announcing, arrived
from annotator.views.base import announce, back, in_corpus, paged, show, to_job, url
from corpora.access import Access, get_or_not_found
from corpora.services.suggestions import worklist
from corpora.services.texts.quotes import quote_all
from corpora.services.vocabularies import concepts, keywords, senses, vocabularies
from corpora.tasks.queue import jobs_of, unfinished_jobs

EXAMPLES = 3


def _form(request: HttpRequest) -> dict[str, Any]:
    listed = typed_lists.split(request.POST.get("keywords", ""))
    return request.POST.dict() | {"keywords": listed, "inflected": "inflected" in request.POST}


@in_corpus("GET", "POST")
def index(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        with announcing(request, access):
            keywords.create(access, **valid(inputs.NewClass, _form(request)))
        return redirect(url(access, "keywords"))
    arrived(request, access)
    page = paged(request, keywords.classes_of(access.corpus.pk))
    counts = [
        dict(rows.values_list("description").annotate(count=Count("*")))
        for rows in (senses.open_hits(access), keywords.windows_of(access.layer))
    ]
    return show(
        request,
        access,
        "keywords/index.html",
        page=page,
        rows=[
            (row, typed_lists.join(row.keywords[:20]), *(own.get(row.description_id, 0) for own in counts))
            for row in page
        ],
        has_vocabulary=access.corpus.vocabularies.exists(),
        has_classless=keywords.classless_windows(access).exists(),
        language_unknown=vocabularies.language_unknown(access),
        jobs=unfinished_jobs(access),
    )


@in_corpus("POST")
def from_concept(request: HttpRequest, access: Access) -> HttpResponse:
    data = valid(inputs.ClassFromConcept, request.POST.dict() | {"narrower": "narrower" in request.POST})
    concept = concepts.get(access, data["concept"])
    with announcing(request, access):
        keywords.from_concept(access, concept, narrower=data["narrower"])
    return redirect(url(access, "keywords"))


@in_corpus("POST")
def gather(request: HttpRequest, access: Access) -> HttpResponse:
    job = keywords.request_gathering(access)
    return to_job(access, job, url(access, "keywords", arrived=job.pk))


@in_corpus("GET", "POST")
def keyword_class(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    row = keywords.get(access, pk)
    if request.method == "POST":
        with announcing(request, access):
            keywords.change(access, row, **valid(inputs.ClassChange, _form(request)))
        return redirect(url(access, "keywords"))
    job = senses.latest(access, row)
    groups = senses.groups(access, row, job) if job else []
    shown = worklist.load([pk for group in groups for pk in group["suggestions"][:EXAMPLES]])
    quotes = quote_all([(hit.run.version_id, hit.span) for hit in shown])
    examples = {hit.pk: (hit, quote) for hit, quote in zip(shown, quotes, strict=True)}
    for group in groups:
        group["examples"] = [examples[pk] for pk in group["suggestions"][:EXAMPLES] if pk in examples]
    waiting = senses.open_hits(access).filter(description=row.description_id).count()
    return show(
        request,
        access,
        "keywords/one.html",
        row=row,
        job=job,
        groups=groups,
        waiting=waiting,
        typed=typed_lists.join(row.keywords),
        revision=keywords.revision_of(row),
    )


@in_corpus("POST")
def remove(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    with announcing(request, access):
        keywords.remove(access, keywords.get(access, pk))
    return redirect(url(access, "keywords"))


@in_corpus("POST")
def find_senses(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    return to_job(access, senses.request(access, keywords.get(access, pk)), url(access, "keyword-class", pk))


@in_corpus("POST")
def decide(request: HttpRequest, access: Access, pk: int, job: int) -> HttpResponse:
    verdict = valid(inputs.GroupVerdict, request.POST)
    announce(
        request, senses.decide(access, keywords.get(access, pk), get_or_not_found(jobs_of(access), pk=job), **verdict)
    )
    return back(request, access)
