"""Making and changing annotations by hand."""

from collections.abc import Sequence
from typing import Any

from corpora.access import Access, one
from corpora.errors import Refused
from corpora.models import Annotation, Decision, Document, Kind
from corpora.services import descriptions, reviewed
from corpora.services.descriptions import Wording
from corpora.services.journal import Journal, already, deciding
from corpora.services.places import check_version, clean_span
from corpora.services.shown import name_of
from models_engine.spans import Span


def _columns(access: Access, document: Document, kind: str, given: dict[str, Any]) -> dict[str, Any]:
    """Checks `span`, `wording`, `dictionary`, `commentator`, `date` and `lemma`, and names them as stored."""
    check_version(document, given.get("version"))
    columns: dict[str, Any] = {}
    if given.get("span"):
        # With the version, an undo after a correction cannot bring back offsets into the old text.
        columns["start"], columns["end"] = clean_span(document, given["span"])
        columns["version_id"] = document.version_id
    if kind == Kind.SCD and given.get("wording"):
        columns["description_id"] = descriptions.resolve(access, given["wording"]).pk
    if kind == Kind.DICTIONARY and given.get("dictionary"):
        columns["dictionary_id"] = one(access.corpus.dictionaries.all(), pk=given["dictionary"]).pk
    if kind == Kind.INLINE:
        columns |= {name: given[name].strip() for name in ("commentator", "date") if name in given}
        if "lemma" in given:
            columns["lemma"] = given["lemma"] and list(clean_span(document, given["lemma"]))
            columns["version_id"] = document.version_id
    return columns


def annotate(access: Access, document: Document, *, kind: str, reading: bool = False, **given: Any) -> Annotation:
    with deciding(access, "mark") as journal:
        annotation = Annotation(
            document=document, kind=kind, author=str(access.user), **_columns(access, document, kind, given)
        )
        if kind == Kind.INLINE and not annotation.span:
            raise Refused("Select the words that are commentary.")
        if kind != Kind.INLINE and not annotation.value:
            raise Refused(f"Say which {Kind(kind).label.lower()} you mean.")
        journal.add([annotation])
        if reading and kind == Kind.INLINE and annotation.span:
            reviewed.follow(journal, document, annotation.span, is_comment=True)
        journal.decision.summary = f"Added {name_of(annotation)}"
    return annotation


def _as_last_seen(access: Access, annotation_id: int, revision: int | None) -> Annotation:
    """`revision` is the last decision on it that the caller knows of; 0 for none."""
    annotation = one(Annotation.objects.filter(layer=access.layer, document__deleted=None), pk=annotation_id)
    if not annotation.active or (revision is not None and revision != (annotation.decision_id or 0)):
        raise already(annotation, "This annotation has changed since you loaded it.")
    return annotation


def edit(access: Access, annotation_id: int, *, revision: int | None = None, **given: Any) -> Annotation:
    with deciding(access, "edit") as journal:
        annotation = _as_last_seen(access, annotation_id, revision)
        columns = _columns(access, annotation.document, annotation.kind, given)
        if annotation.version_id != annotation.document.version_id:
            if "start" not in columns:
                raise Refused("Give this annotation its place in the corrected text first.")
            columns = {"lemma": None, "keyword": None} | columns
        journal.change([annotation], **columns)
        journal.decision.summary = f"Changed {name_of(annotation)}"
    annotation.decision = journal.decision
    return annotation


def remove(access: Access, annotation_id: int, *, revision: int | None = None) -> Decision:
    with deciding(access, "remove") as journal:
        annotation = _as_last_seen(access, annotation_id, revision)
        journal.change([annotation], active=False)
        journal.decision.summary = f"Deleted {name_of(annotation)}"
    return journal.decision


def _comment(access: Access, annotation_id: int, revision: int | None) -> tuple[Annotation, Span]:
    comment = _as_last_seen(access, annotation_id, revision)
    if comment.kind != Kind.INLINE or not comment.span or comment.version_id != comment.document.version_id:
        raise Refused("Only commentary can be split and joined.")
    return comment, comment.span


def _move(journal: Journal, comment: Annotation, span: Span) -> None:
    journal.change([comment], start=span[0], end=span[1], version_id=comment.version_id)


def split(access: Access, annotation_id: int, *, at: int, revision: int | None = None) -> Decision:
    with deciding(access, "split") as journal:
        comment, (start, end) = _comment(access, annotation_id, revision)
        if not start < at < end:
            raise Refused("Choose a place inside the comment.")
        journal.decision.summary = f"Split {name_of(comment)}"
        document = comment.document
        first = clean_span(document, (start, at))
        second = clean_span(document, (first[1], end))
        _move(journal, comment, first)
        voice = {"commentator": comment.commentator, "date": comment.date, "author": str(access.user)}
        journal.add([Annotation(document=document, kind=Kind.INLINE, start=second[0], end=second[1], **voice)])
    return journal.decision


def join(access: Access, annotation_id: int, *, revision: int | None = None) -> Decision:
    """Makes one comment of this one, the next, and whatever lies between them."""
    with deciding(access, "join") as journal:
        comment, (start, end) = _comment(access, annotation_id, revision)
        later = Annotation.objects.on(access.layer, comment.document).filter(kind=Kind.INLINE, start__gte=start)
        following = later.exclude(pk=comment.pk).order_by("start").first()
        if not following or not following.span:
            raise Refused("No comment follows this one.")
        if following.span[0] - end > reviewed.LONGEST_STEP:
            raise Refused("The next comment is too far away to join.")
        _move(journal, comment, (start, max(end, following.span[1])))
        journal.change([following], active=False)
        journal.decision.summary = f"Joined two comments into {name_of(comment)}"
    return journal.decision


def attribute(
    access: Access, *, annotations: Sequence[int] = (), document: int | None = None, **voice: str
) -> Decision:
    """Gives a `commentator`, a `date` or both to the listed comments, or else to all those of a document."""
    if not voice or not (annotations or document):
        raise Refused("Choose some comments, and give a commentator or a date.")
    comments = access.annotations().filter(**{"pk__in": annotations} if annotations else {"document": document})
    with deciding(access, "attribute") as journal:
        rows = list(comments.filter(kind=Kind.INLINE).select_related(None))
        journal.change(rows, **{name: value.strip() for name, value in voice.items()})
        journal.decision.summary = f"Attributed {len(rows)} comments: {', '.join(filter(None, voice.values())) or '–'}"
    return journal.decision


def describe_all(access: Access, places: Sequence[tuple[int, Span]], wording: Wording) -> Decision:
    """Puts one description on many (document id, span) places, such as the hits of a search."""
    with deciding(access, "mark") as journal:
        description = descriptions.resolve(access, wording)
        documents = access.documents().in_bulk({document_id for document_id, _ in places})
        present = set(access.annotations().filter(description=description).values_list("document", "start", "end"))
        added = []
        for document_id, (start, end) in dict.fromkeys(places):
            document = documents.get(document_id)
            if not document or not 0 <= start < end <= document.version.length:
                raise Refused("One of the places is not in this corpus. Search again.")
            if (document_id, start, end) not in present:
                said = {"kind": Kind.SCD, "description": description, "author": str(access.user)}
                added.append(Annotation(document=document, start=start, end=end, **said))
        journal.add(added)
        journal.decision.summary = f"Added “{description}” to {len(added)} passages"
    return journal.decision
