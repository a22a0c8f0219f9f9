"""Commentary that a file already sets apart, by markup or by convention."""

from collections.abc import Sequence
from typing import Any

from corpora.access import Access
from corpora.bulk import batches
from corpora.errors import Refused
from corpora.models import Annotation, Decision, Document, Kind, Layout, Stretch
from corpora.services.journal import deciding
from models_engine.spans import merge


def candidates(access: Access, documents: Sequence[Document]) -> list[dict[str, Any]]:
    """The kinds of markup in these documents that may be commentary, with counts and examples."""
    found: dict[str, dict[str, Any]] = {}
    for batch in batches(document.version_id for document in documents):
        for listed in Layout.objects.filter(version__in=batch).values_list("candidates", flat=True):
            for candidate in listed:
                spans = candidate.pop("spans")
                found.setdefault(candidate["key"], candidate | {"count": 0})["count"] += len(spans)
    return list(found.values())


def take_as_commentary(
    access: Access, *, documents: Sequence[int], candidates: Sequence[str], nothing_else: bool
) -> Decision:
    """With `nothing_else`, the rest of those documents is known to be base text, and is learned as such."""
    with deciding(access, "mark") as journal:
        added, stretches = [], []
        for document in map(access.document, dict.fromkeys(documents)):
            chosen = [candidate for candidate in document.version.layout.candidates if candidate["key"] in candidates]
            spans = merge((start, end) for candidate in chosen for start, end in candidate["spans"])
            comments = Annotation.objects.on(access.layer, document).filter(kind=Kind.INLINE)
            present = set(comments.values_list("start", "end"))
            added += [
                Annotation(document=document, kind=Kind.INLINE, start=start, end=end, author=str(access.user))
                for start, end in spans
                if (start, end) not in present
            ]
            if spans and nothing_else:
                stretches.append(Stretch(document=document, start=0, end=document.version.length))
        if not added:
            raise Refused("Tick at least one kind of markup that is not yet commentary.")
        journal.add(added)
        journal.add(stretches)
        journal.decision.summary = f"Took {len(added):,} marked passages as commentary"
    return journal.decision
