"""Borrowing another corpus's descriptions."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotator import inputs
from annotator.inputs.context_inputs import BorrowInput
from annotator.views.base import in_corpus, show, to_job, url
from corpora.access import Access
from corpora.models import Job
from corpora.services.context import borrowing
from corpora.services.suggestions import worklist
from corpora.services.suggestions.catalogue import BORROWED, SUGGESTERS
from corpora.tasks.queue import jobs_of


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
        methods=SUGGESTERS[BORROWED].methods,
        waiting=worklist.waiting(access, BORROWED).count(),
        last=jobs_of(access).filter(task="borrow", state=Job.State.DONE).first(),
    )


@in_corpus("POST")
def withdraw(request: HttpRequest, access: Access) -> HttpResponse:
    worklist.withdraw(access, BORROWED)
    messages.success(request, "Withdrew the borrowed suggestions. Those that you accepted stay.")
    return redirect(url(access, "borrow"))
