"""Talking an annotation over."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotator.inputs import team_inputs, valid
from annotator.views.base import back, in_corpus, paged, quoted, show, url
from corpora.access import Access
from corpora.services.annotations import discussions


@in_corpus()
def index(request: HttpRequest, access: Access) -> HttpResponse:
    related = (f"annotation__{name}" for name in ("document", "description", "dictionary"))
    page = paged(request, discussions.remarks(access).select_related(*related), 30)
    quotes = dict(quoted([remark.annotation for remark in page]))
    rows = [(remark, quotes[remark.annotation]) for remark in page]
    return show(request, access, "discussions/index.html", page=page, rows=rows)


@in_corpus("GET", "HEAD", "POST")
def discussion(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    if request.method == "POST":
        discussions.add(access, pk, **valid(team_inputs.NewRemark, request.POST))
        return redirect(url(access, "discussion", pk))
    ((annotation, quote),) = quoted([discussions.subject(access, pk)])
    remarks = discussions.about(access, pk)
    return show(request, access, "discussions/one.html", annotation=annotation, quote=quote, remarks=remarks)


@in_corpus("POST")
def remove(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    discussions.remove(access, pk)
    return back(request, access)
