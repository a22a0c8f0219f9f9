"""Commentary that a file already sets apart, by markup or by convention."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db.models import F

from corpora.access import Access
from corpora.bulk import batches
from corpora.errors import Refused
from corpora.models import Annotation, Decision, Document, Kind, Layout, Stretch
from corpora.plurals import counted
from corpora.services.history.journal import Journal, deciding
from models_engine.text.spans import Span, SpanIndex, merge, overlap

Candidate = dict[str, Any]


def _spans(listed: Iterable[Candidate], keys: Collection[str]) -> list[Span]:
    return merge((start, end) for candidate in listed if candidate["key"] in keys for start, end in candidate["spans"])


def _taken(listed: Sequence[Candidate], comments: Iterable[Span]) -> set[str]:
    """The kinds that are mostly commentary in their own right, and not as italics are inside a gloss."""
    marked = SpanIndex(merge(comments))
    taken: set[str] = set()
    for candidate in sorted(listed, key=lambda one: -sum(end - start for start, end in one["spans"])):
        larger = SpanIndex(_spans(listed, taken))
        own = [span for span in candidate["spans"] if not larger.covers(span)]
        if 2 * sum(map(marked.covers, own)) > len(own):
            taken.add(candidate["key"])
    return taken


def candidates(access: Access, documents: Sequence[Document]) -> list[Candidate]:
    """The kinds of markup in these documents that may be commentary, with counts, examples and whether they are."""
    found: dict[str, Candidate] = {}
    for batch in batches(document.version_id for document in documents):
        comments = defaultdict(list)
        marked = Annotation.objects.filter(version__in=batch, layer=access.layer, active=True, kind=Kind.INLINE)
        for version_id, start, end in marked.values_list("version", "start", "end"):
            comments[version_id].append((start, end))
        for version_id, listed in Layout.objects.filter(version__in=batch).values_list("version", "candidates"):
            taken = _taken(listed, comments[version_id]) if comments[version_id] else set()  # type: ignore[arg-type]
            for candidate in listed:
                spans = candidate.pop("spans")
                total = found.setdefault(candidate["key"], candidate | {"count": 0, "taken": True})
                total["count"] += len(spans)
                total["taken"] &= candidate["key"] in taken
    return list(found.values())


def has_nothing_else(access: Access, documents: Sequence[Document]) -> bool:
    stretches = Stretch.objects.standing(access.layer).filter(document__in=documents)
    return stretches.filter(start=0, end=F("version__length")).exists()


def _throughout(access: Access, document: Document) -> list[Stretch]:
    return list(Stretch.objects.on(access.layer, document).filter(start=0, end=document.version.length))


def take_as_commentary(
    access: Access,
    *,
    documents: Sequence[int],
    candidates: Sequence[str],
    nothing_else: bool,
    taken: Sequence[str] = (),
) -> Decision:
    """Acts on what the scholar ticked and unticked, from `taken` to `candidates`, and leaves the rest.

    With `nothing_else`, the rest of those documents is known to be base text, and is learned as such.
    """
    ticked, unticked = set(candidates) - set(taken), set(taken) - set(candidates)
    with deciding(access, "mark") as journal:
        done: Counter[str] = Counter()
        for document in map(access.document, dict.fromkeys(documents)):
            has_commentary = _choose(journal, document, ticked, unticked, done)
            throughout = _throughout(access, document)
            if has_commentary and nothing_else and not throughout:
                journal.add([Stretch(document=document, start=0, end=document.version.length)])
            elif taken and not (has_commentary and nothing_else):
                journal.change(throughout, active=False)
        if not journal.decision.changes:
            raise Refused("Nothing was changed. Tick a kind of markup that is not yet commentary, or untick one.")
        steps = [
            done["added"] and f"took {counted(done['added'], 'marked passage')} as commentary",
            done["dropped"] and f"unmarked {counted(done['dropped'], 'comment')}",
            done["moved"] and f"moved the bounds of {counted(done['moved'], 'comment')}",
        ]
        summary = ", and ".join(step for step in steps if step) or "changed whether there is other commentary"
        journal.decision.summary = summary.capitalize()
    return journal.decision


def _choose(journal: Journal, document: Document, ticked: set[str], unticked: set[str], done: Counter[str]) -> bool:
    """Returns whether any markup is commentary now. Comments whose bounds someone chose by hand stay as they are."""
    listed = document.version.layout.candidates
    rows = Annotation.objects.on(journal.access.layer, document).filter(kind=Kind.INLINE)
    comments = [(row, row.span) for row in rows.order_by("start", "id") if row.span]
    before = _taken(listed, (span for _, span in comments))
    wanted = SpanIndex(_spans(listed, (before | ticked) - unticked))
    from_markup = {*_spans(listed, before), *(span for key in unticked for span in _spans(listed, [key]))}
    asked_for = SpanIndex(_spans(listed, ticked))
    staying = SpanIndex(merge(s for _, s in comments if s not in from_markup or wanted.overlapping(s) == [s]))
    # What is mostly commentary already does not become a second comment.
    free = {s: None for s in wanted.spans if 2 * sum(overlap(s, o) for o in staying.overlapping(s)) < s[1] - s[0]}
    reshaped = SpanIndex(merge(span for _, span in comments if span in from_markup))
    dropped = []
    for row, span in comments:
        if span not in from_markup or wanted.overlapping(span) == [span]:
            continue
        if heir := next((other for other in wanted.overlapping(span) if other in free), None):
            # The same comment, so that it keeps its commentator and its discussion.
            journal.change([row], start=heir[0], end=heir[1], version_id=row.version_id)
            del free[heir]
            done["moved"] += 1
        else:
            dropped.append(row)
    journal.change(dropped, active=False)
    author = str(journal.access.user)
    # Other markup without a comment had its comment deleted by hand.
    added = [
        Annotation(document=document, kind=Kind.INLINE, start=span[0], end=span[1], author=author)
        for span in free
        if asked_for.overlapping(span) or reshaped.overlapping(span)
    ]
    done.update(added=len(journal.add(added)), dropped=len(dropped))
    return bool(wanted.spans)
