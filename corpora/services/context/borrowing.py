"""Asking for another corpus's descriptions, and taking back what was offered."""

from django.db.models import QuerySet

from corpora.access import Access, corpora_of, open_corpus
from corpora.errors import Refused
from corpora.jobs.queue import enqueue
from corpora.models import Corpus, Job, Role, Suggestion
from corpora.services import worklist

SUGGESTER = "borrowed"
METHODS = {
    "default": "Glossator’s own, which measures best",
    "weighting": "Published: weigh words by their frequency here (Alg. 9)",
    "pruning": "Published: use only documents on like topics (Alg. 10)",
    "both": "Published: both",
    "none": "Published: no adaptation",
}


def sources(access: Access) -> QuerySet[Corpus]:
    return corpora_of(access.user).exclude(pk=access.corpus.pk)


def source_named(access: Access, slug: str) -> Corpus:
    lender = open_corpus(access.user, slug).corpus
    if lender == access.corpus:
        raise Refused("Choose another corpus. This one’s own descriptions are suggested anyway.")
    return lender


def request(access: Access, *, source: str, method: str = "default") -> Job:
    access.require(Role.ANNOTATOR)
    lender = source_named(access, source)
    if method not in METHODS:
        raise Refused(f"“{method}” is not a method of borrowing. Choose from {', '.join(METHODS)}.")
    # Everyone in the layer sees the title, and not all of them may know of the source.
    return enqueue(access, "borrow", title="Borrowing descriptions", source=lender.pk, method=method)


def waiting(access: Access) -> QuerySet[Suggestion]:
    return worklist.queue(access, worklist.Filters(suggester=SUGGESTER))


def withdraw(access: Access) -> None:
    """What was accepted stays."""
    access.require(Role.ANNOTATOR)
    access.layer.runs.filter(suggester=SUGGESTER).update(current=False)
