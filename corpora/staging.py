"""Large changes that are all or nothing to readers, and yet hold up no save.

A stage is a corpus that is deleted and has no members, so nobody sees it. Rows are written there in short
transactions, and one last transaction hands them over. Whatever a stage still owns after that is erased with it.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any
from uuid import uuid4

from django.db import DatabaseError, transaction
from django.utils import timezone

from corpora import erasing
from corpora.access import Access
from corpora.errors import Conflict
from corpora.models import Corpus, Document, Layer, Source, User
from corpora.transactions import without_syncing
from models_engine.collector import collector_paused

# No corpus can be given a short name that starts so.
PREFIX = "~"
# Those whose work an archive holds get no account, but their names stay on it.
ABSENT_PREFIX = "archived-"
# A stage that is still there after this long was left by a process that died.
ABANDONED_AFTER = timedelta(hours=6)
# Work that takes as long as writing this many annotations fits in one turn, and needs no stage.
ROWS_AT_ONCE = 3000
ROWS_A_DOCUMENT, ROWS_A_WORDING, CHARACTERS_A_ROW = 20, 5, 300


@dataclass
class Stage:
    """Where to write. Small work is written straight into its own corpus and layer, in one transaction."""

    access: Access
    corpus: Corpus

    @property
    def hidden(self) -> bool:
        return self.corpus != self.access.corpus

    @cached_property
    def layer(self) -> Layer:
        return Layer.objects.create(corpus=self.corpus) if self.hidden else self.access.layer

    @property
    def hiding(self) -> dict[str, Any]:
        """The columns that keep a document out of sight, in its corpus and in the bin."""
        return {"stage": self.corpus, "deleted": self.corpus.deleted} if self.hidden else {}

    @contextmanager
    def handing_over(self) -> Iterator[None]:
        """The last transaction. Source files go over by themselves."""
        with transaction.atomic(savepoint=False):
            if self.hidden:
                hold(self.corpus)
                Source.objects.filter(corpus=self.corpus).update(corpus=self.access.corpus)
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The last transaction waits for the disk, for all of these."""
        with without_syncing() if self.hidden else nullcontext():
            yield


def as_stage() -> dict[str, Any]:
    """The columns that make a corpus a stage."""
    return {"slug": PREFIX + uuid4().hex, "deleted": timezone.now()}


@contextmanager
def hidden() -> Iterator[Corpus]:
    sweep()
    stage = Corpus.objects.create(**as_stage())
    try:
        # A search for cycles among a million rows would keep the lock for as long as it takes.
        with collector_paused():
            yield stage
    finally:
        # If the database is in trouble, that is the error to tell, and a later sweep clears up.
        with suppress(DatabaseError):
            discard(stage.pk)


@contextmanager
def staged(access: Access, *, rows: int, characters: int) -> Iterator[Stage]:
    if rows + characters // CHARACTERS_A_ROW <= ROWS_AT_ONCE:
        with transaction.atomic():
            yield Stage(access, access.corpus)
        return
    with hidden() as corpus:
        yield Stage(access, corpus)


def hold(stage: Corpus) -> None:
    """Keeps a stage from being swept away until the transaction ends."""
    if not Corpus.objects.filter(pk=stage.pk, slug=stage.slug).update(deleted=timezone.now()):
        raise Conflict("This was interrupted for too long, and nothing of it was kept. Try again.")


def discard(stage_id: int) -> None:
    """Does nothing to a stage that has become a corpus."""
    stage = Corpus.objects.filter(pk=stage_id, slug__startswith=PREFIX)
    # Under another name, it can no longer be handed over half erased.
    if stage.update(slug=as_stage()["slug"]):
        with without_syncing():
            erasing.erase(Document.objects.filter(stage=stage_id))
            erasing.erase(stage)
            erasing.erase(User.objects.filter(username__startswith=absent_prefix(stage_id), is_active=False))


def absent_prefix(corpus_id: int) -> str:
    """How the user names begin of those who are known only from this corpus's archive."""
    return f"{ABSENT_PREFIX}{corpus_id}:"


def sweep() -> None:
    left = Corpus.objects.filter(slug__startswith=PREFIX, deleted__lt=timezone.now() - ABANDONED_AFTER)
    for stage_id in list(left.order_by("pk").values_list("pk", flat=True)):
        # Another stage may still have documents from its files. Then a later sweep takes it.
        with suppress(DatabaseError):
            discard(stage_id)
