"""A file's own notes, such as Word's footnotes, follow the file when another version of it takes over."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from corpora import bulk
from corpora.access import Access
from corpora.errors import Conflict, Refused
from corpora.formats import registry
from corpora.formats.edition import AnnotationData, FormatError
from corpora.models import Annotation, Document, Kind, Layer, Version
from corpora.plurals import counted
from corpora.services.documents import attaching
from corpora.services.history.journal import deciding
from corpora.services.texts import versions
from models_engine.text import anchoring
from models_engine.text.spans import Span

VERB = "follow-file"
NOTES_A_DECISION = 500
# A note's wording, and its place in the new text.
Key = tuple[Any, Span | None]
# The place of a note whose words the new text lacks.
NOWHERE = (-1, -1)


@dataclass
class NoteChanges:
    before: dict[Key, AnnotationData] = field(default_factory=dict)
    after: dict[Key, AnnotationData] = field(default_factory=dict)

    @property
    def gone(self) -> dict[Key, AnnotationData]:
        return {key: note for key, note in self.before.items() if key not in self.after}

    @property
    def new(self) -> dict[Key, AnnotationData]:
        return {key: note for key, note in self.after.items() if key not in self.before and key[1] != NOWHERE}


def compare(old: Version, new: Version, text: str) -> NoteChanges:
    """`text` is the new version's. A file that can hold no notes says nothing about them."""
    if old.source_id == new.source_id or (after := _notes(new, text)) is None:
        return NoteChanges()
    return NoteChanges(_notes(old, text) or {}, after)


def _notes(version: Version, text: str) -> dict[Key, AnnotationData] | None:
    if version.source.format not in registry.FORMATS_WITH_NOTES:
        return None
    try:
        editions = registry.read_editions(versions.source_file(version.source))
    except (Refused, FormatError):
        return None
    notes: dict[Key, AnnotationData] = {}
    for edition in (edition for edition in editions if edition.part == version.part):
        follow = anchoring.follower(edition.text, text)
        for note in attaching.readable(edition.annotations):
            span = None if note.start is None or note.end is None else follow((note.start, note.end)) or NOWHERE
            notes[attaching.wording(note), span] = note
    return notes


def apply(access: Access, document: Document, changes: NoteChanges) -> None:
    """After the annotations have moved. What a person has reworded, moved or deleted stays as they left it."""
    if not changes.gone and not changes.new:
        return
    described = attaching.description_ids(access.corpus, [*changes.before.values(), *changes.after.values()])
    for layer in _layers(access, document, {described[wording] for wording, _ in changes.before}):
        steps = _steps(layer, document, changes, described)
        for batch in bulk.batches(steps, NOTES_A_DECISION):
            # Refused as changing nothing, if people have changed all of these meanwhile.
            with suppress(Conflict):
                _decide(replace(access, layer=layer), document, batch)


def _layers(access: Access, document: Document, description_ids: set[int]) -> list[Layer]:
    """Those into which the notes were imported."""
    rows = Annotation.objects.filter(document=document, layer__corpus=access.corpus).order_by("pk")
    listed = rows.values_list("description", "layer", "decision", "decision__verb")
    holding = [
        (layer, not by or verb == VERB) for description, layer, by, verb in listed if description in description_ids
    ]
    # The oldest row came with the file, whatever has been done to it since.
    ids = {layer for index, (layer, untouched) in enumerate(holding) if untouched or not index}
    return list(Layer.objects.filter(pk__in=ids or [access.layer.pk]))


def _steps(
    layer: Layer, document: Document, changes: NoteChanges, described: dict[Any, int]
) -> list[tuple[Annotation, dict[str, Any]]]:
    """Each row with the columns to set on it. One that is not saved yet is to be added."""
    rows = defaultdict(list)
    for row in Annotation.objects.filter(document=document, layer=layer, kind=Kind.SCD).order_by("-active", "pk"):
        rows[row.description_id, row.span if row.version_id == document.version_id else NOWHERE].append(row)
    outdated: dict[Span | None, list[Annotation]] = defaultdict(list)
    for wording, span in changes.gone:
        outdated[span] += [row for row in rows[described[wording], span] if row.active]
    ours = set(layer.decisions.filter(verb=VERB).values_list("pk", flat=True))
    steps: list[tuple[Annotation, dict[str, Any]]] = []
    for (wording, span), note in changes.new.items():
        if twins := rows[described[wording], span]:
            steps += [(twins[0], {"active": True})] * (not twins[0].active and twins[0].decision_id in ours)
        elif outdated[span]:
            steps.append((outdated[span].pop(0), {"description_id": described[wording]}))
        else:
            start, end = span or (None, None)
            said = {"kind": Kind.SCD, "description_id": described[wording], "author": note.author}
            steps.append((Annotation(document=document, start=start, end=end, **said), {}))
    return steps + [(row, {"active": False}) for left in outdated.values() for row in left]


def _decide(access: Access, document: Document, steps: list[tuple[Annotation, dict[str, Any]]]) -> None:
    summary = f"Updated {counted(len(steps), 'note')} from {document.version.source.name}"
    with deciding(access, VERB, summary) as journal:
        now = Annotation.objects.in_bulk([row.pk for row, _ in steps if row.pk])
        for row, values in steps:
            if row.pk in now and now[row.pk].decision_id == row.decision_id:
                journal.change([now[row.pk]], **values)
        journal.add([row for row, _ in steps if not row.pk])
