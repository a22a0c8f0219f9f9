"""Asking for another corpus's descriptions, and taking back what was offered."""

from django.db.models import QuerySet

from corpora.access import Access, corpora_of, open_corpus
from corpora.errors import Refused
from corpora.models import Corpus, Job, Role
from corpora.services.suggestions.catalogue import BORROWED, method_of
from corpora.tasks.queue import enqueue


def sources(access: Access) -> QuerySet[Corpus]:
    return corpora_of(access.user).exclude(pk=access.corpus.pk)


def source_named(access: Access, slug: str) -> Corpus:
    other = open_corpus(access.user, slug).corpus
    if other == access.corpus:
        raise Refused("Choose another corpus. This one’s own descriptions are suggested anyway.")
    return other


def request(access: Access, *, source: str, method: str = "default") -> Job:
    access.require(Role.ANNOTATOR)
    other = source_named(access, source)
    method_of(BORROWED, method)
    # Everyone in the layer sees the title, and not all of them may know of the source.
    return enqueue(access, "borrow", title="Borrowing descriptions", source=other.pk, method=method)
