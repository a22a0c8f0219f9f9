"""Carrying descriptions over: from related documents, and from another corpus."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotator import inputs
from annotator.api.context import BorrowInput
from annotator.screenfuls import screenful
from annotator.views.base import in_corpus, show, to_job, url
from corpora.access import Access
from corpora.models import Job
from corpora.services import learning
from corpora.services.context import borrowing, related


@in_corpus("GET", "POST")
def related_notes(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        job = learning.request_run(access, related.SUGGESTER, "paper" if "paper" in request.POST else "default")
        return to_job(access, job, url(access, "related-notes"))
    rows = screenful(request, access, related.filters())
    return show(request, access, "context/related.html", **rows, jobs=access.unfinished_jobs())


@in_corpus("GET", "POST")
def borrow(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        job = borrowing.request(access, **inputs.valid(BorrowInput, request.POST))
        return to_job(access, job, url(access, "borrow"))
    return show(
        request,
        access,
        "context/borrow.html",
        sources=borrowing.sources(access),
        methods=borrowing.METHODS,
        waiting=borrowing.waiting(access).count(),
        last=access.jobs().filter(task="borrow", state=Job.State.DONE).first(),
    )


@in_corpus("POST")
def withdraw(request: HttpRequest, access: Access) -> HttpResponse:
    borrowing.withdraw(access)
    messages.success(request, "Withdrew the borrowed suggestions. Those that you accepted stay.")
    return redirect(url(access, "borrow"))
