from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotator import dictionary_inputs, inputs
from annotator.views.base import back, in_corpus, paged, show, url
from corpora.access import Access, one
from corpora.services import dictionaries


@in_corpus("GET", "POST")
def index(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        started = dictionaries.named(access, inputs.valid(dictionary_inputs.Name, request.POST)["name"])
        return redirect(url(access, "dictionary", started.pk))
    listed = access.corpus.dictionaries.annotate(entry_count=Count("entries")).order_by("name")
    return show(
        request, access, "dictionaries/index.html", rows=[(row, dictionaries.references(row).count()) for row in listed]
    )


@in_corpus()
def dictionary(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    shown, start = dictionaries.get(access, pk), request.GET.get("start", "")
    page = paged(request, dictionaries.browse(shown, start))
    return show(
        request,
        access,
        "dictionaries/one.html",
        dictionary=shown,
        page=page,
        start=start,
        references=dictionaries.references(shown),
    )


@in_corpus("GET", "POST")
def entry(request: HttpRequest, access: Access, pk: int, entry: int | None = None) -> HttpResponse:
    book = dictionaries.get(access, pk)
    if request.method == "POST":
        form = request.POST.copy()
        form.setlist("forms", [part for part in form.get("forms", "").split(",") if part.strip()])
        saved = dictionaries.save_entry(access, book, inputs.valid(dictionary_inputs.EntryInput, form), entry)
        messages.success(request, f"Saved “{saved.headword}”.")
        return redirect(url(access, "dictionary", pk, start=saved.headword))
    shown = one(book.entries.all(), pk=entry) if entry else {"headword": request.GET.get("headword", "")}
    return show(request, access, "dictionaries/entry.html", dictionary=book, entry=shown)


@in_corpus("POST")
def rename(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    dictionaries.rename(
        access, dictionaries.get(access, pk), inputs.valid(dictionary_inputs.Name, request.POST)["name"]
    )
    return back(request, access)


@in_corpus("POST")
def delete(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    dictionaries.delete(access, dictionaries.get(access, pk))
    return redirect(url(access, "dictionaries"))


@in_corpus("POST")
def refer(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    document = access.document(inputs.valid(inputs.Target, request.POST)["id"])
    dictionaries.refer_to(access, dictionaries.get(access, pk), document)
    return back(request, access)


@in_corpus("POST")
def drop_reference(request: HttpRequest, access: Access, pk: int, reference: int) -> HttpResponse:
    dictionaries.drop_reference(access, dictionaries.get(access, pk), reference)
    return back(request, access)
