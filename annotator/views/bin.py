"""What was deleted."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotator.signin import me
from annotator.views.base import in_corpus, paged, url
from corpora.access import Access
from corpora.models import Role
from corpora.services import bin


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    user = me(request)
    owned = set(user.memberships.filter(role=Role.OWNER).values_list("corpus", flat=True))
    context = {"corpora": bin.corpora_of(user), "page": paged(request, bin.documents_of(user)), "owned": owned}
    return render(request, "bin/index.html", context)


@require_POST
def restore_corpus(request: HttpRequest, slug: str) -> HttpResponse:
    access = bin.restore_corpus(me(request), slug)
    messages.success(request, f"Restored “{access.corpus}”.")
    return redirect(url(access, "corpus"))


@require_POST
def purge_corpus(request: HttpRequest, slug: str) -> HttpResponse:
    bin.purge_corpus(me(request), slug)
    messages.success(request, "Deleted the corpus for good.")
    return redirect("bin")


@in_corpus("POST")
def restore_document(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    messages.success(request, f"Restored “{bin.restore_document(access, pk)}” to “{access.corpus}”.")
    return redirect("bin")


@in_corpus("POST")
def purge_document(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    bin.purge_document(access, pk)
    messages.success(request, "Deleted the document for good.")
    return redirect("bin")
