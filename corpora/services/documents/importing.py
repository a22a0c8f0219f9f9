"""Taking one file's documents and annotations into a corpus: all of them, or none."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from django.db import IntegrityError

from corpora import bulk, staging
from corpora.access import Access
from corpora.errors import Conflict
from corpora.formats import registry
from corpora.formats.edition import Edition, File, FormatError
from corpora.free_names import free_name
from corpora.models import Document, Role, Source
from corpora.plurals import counted
from corpora.services.documents import attaching
from corpora.services.documents.attaching import Attachment, Overtaken
from corpora.services.suggestions import retraining
from corpora.services.texts import versions
from corpora.services.texts.versions import Prepared
from corpora.staging import ROWS_A_DOCUMENT, ROWS_A_WORDING, Stage
from models_engine.text.shortening import shorten

MOST_TRIES = 3


@dataclass
class ImportResult:
    """What came of one file."""

    name: str
    error: str = ""
    documents: list[int] = field(default_factory=list)
    annotations: int = 0
    entries: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        counts = {"document": len(self.documents), "annotation": self.annotations, "headword": self.entries}
        return ", ".join(counted(n, noun) for noun, n in counts.items() if n) or "read"


def stem(name: str) -> str:
    return PurePosixPath(name).stem


def import_file(
    access: Access,
    file: File,
    *,
    language: str = "",
    target: Document | None = None,
    last_chance: Callable[[], None] = lambda: None,
) -> ImportResult:
    """`target` is the document that a file of bare annotations is about. `last_chance` raises to call it all off."""
    source_format = registry.format_of(file)
    bare = source_format in registry.ANNOTATION_FORMATS
    access.require(Role.ANNOTATOR if bare else Role.EDITOR)
    editions = [] if bare else registry.read_editions(file)
    for edition in editions:
        if language and not (source_format == "jsonl" and edition.language):
            edition.language = language
    prepared = [versions.prepare(edition, source_format) for edition in editions]
    for _ in range(MOST_TRIES):
        arrival = ImportResult(file.name)
        # An id that was free may have been taken meanwhile.
        with suppress(Overtaken, IntegrityError):
            if bare:
                _store(access, file, _addressed(access, file, target, arrival), [], arrival, last_chance)
            else:
                documents, new = _documents(access, file, source_format, prepared, arrival)
                _store(access, file, list(zip(documents, editions, strict=True)), new, arrival, last_chance)
            return arrival
    raise Conflict("The corpus kept changing while this file was being read. Upload it again.")


def _addressed(
    access: Access, file: File, target: Document | None, arrival: ImportResult
) -> list[tuple[Document, Edition]]:
    # Placing needs numpy, which is slow to import.
    from corpora.services.documents import addressing

    editions, arrival.notes = addressing.address(access, file, target and access.document(target.pk))
    if not any(attaching.readable(edition.annotations) for _, edition in editions):
        reasons = [note for _, edition in editions for note in _not_placed(edition)] or ["No label can be seen."]
        more = [f"{counted(len(reasons) - 3, 'other')} could not be placed either."] * (len(reasons) > 3)
        raise FormatError(" ".join(["None of its annotations could be imported.", *reasons[:3], *more]))
    return editions


def _store(
    access: Access,
    file: File,
    given: Sequence[tuple[Document, Edition]],
    new: Sequence[tuple[Document, Prepared]],
    arrival: ImportResult,
    last_chance: Callable[[], None],
) -> None:
    editions = [(d, replace(edition, annotations=attaching.readable(edition.annotations))) for d, edition in given]
    rows = sum(len(edition.annotations) + len(edition.reviewed) + ROWS_A_DOCUMENT for _, edition in editions)
    wordings = {attaching.wording(item) for _, edition in editions for item in edition.annotations}
    characters = sum(len(text.edition.text) for _, text in new)
    source = versions.keep_source(file) if new else None
    with staging.staged(access, rows=rows + ROWS_A_WORDING * len(wordings), characters=characters) as stage:
        with stage.writing():
            if source:
                _write_documents(access, stage, source, new)
            attachment = Attachment(access, stage, editions)
            arrival.annotations = attachment.write()
        last_chance()
        with stage.handing_over():
            if new:
                retraining.texts_changed(access)
            else:
                retraining.lock(access.layer)
                retraining.layer_changed(access)
            attachment.hand_over()
            Document.objects.filter(stage=stage.corpus).update(stage=None, deleted=None)
    attachment.settle()
    arrival.documents = list(dict.fromkeys(document.pk for document, _ in editions))
    arrival.notes += [note for _, edition in editions for note in _not_placed(edition)]
    if attachment.repeated:
        arrival.notes.append(f"Already there, so not added again: {counted(attachment.repeated, 'annotation')}.")
    if blank := sum(len(e.annotations) for _, e in given) - sum(len(e.annotations) for _, e in editions):
        arrival.notes.append(f"Not imported: {counted(blank, 'annotation')} with only invisible characters as a label.")


def _not_placed(edition: Edition) -> Iterator[str]:
    for lost in edition.unplaced:
        label = f" ({shorten(lost.annotation.label, 60)})" if lost.annotation.label else ""
        yield f"Not placed: “{shorten(lost.quote, 80)}”{label}: {lost.reason}"


def _write_documents(access: Access, stage: Stage, source: Source, new: Sequence[tuple[Document, Prepared]]) -> None:
    source.corpus = stage.corpus
    source.save()
    documents = [document for document, _ in new]
    for document in documents:
        for name, value in stage.hiding.items():
            setattr(document, name, value)
    bulk.in_turns(documents, Document.objects.bulk_create)
    for document, version in zip(documents, versions.store(access, source, new), strict=True):
        document.version = version
    bulk.update(Document, ["version_id"], ((document.version_id, document.pk) for document in documents))


def _documents(
    access: Access, file: File, source_format: str, prepared: Sequence[Prepared], arrival: ImportResult
) -> tuple[list[Document], list[tuple[Document, Prepared]]]:
    """The document for each edition, and those of them that the corpus does not have yet."""
    present = list(access.documents().select_related("version__source"))
    by_identifier = {document.identifier: (document, document.version.text_hash) for document in present}
    by_text = {d.version.text_hash: d for d in present if d.version.source.format == source_format}
    documents, new = [], []
    for number, text in enumerate(prepared, 1):
        edition = text.edition
        document, known_text = by_identifier.get(edition.identifier, (None, ""))
        if document and known_text != text.text_hash:
            # Only the exchange format promises that an id is unique; editions often share one, such as "text".
            if source_format == "jsonl":
                raise FormatError(
                    f"the corpus already has a document “{edition.identifier}” with another text. Give this one "
                    "another id, or use “Correct the text” to replace the old one"
                )
            document = None
        if not document and not (source_format == "jsonl" and edition.identifier):
            document = by_text.get(text.text_hash)
        if not document:
            wanted = edition.identifier or stem(file.name) + (f"-{number}" if len(prepared) > 1 else "")
            document = Document(
                corpus_id=access.corpus.pk,
                identifier=free_name(wanted, by_identifier.__contains__),
                title=edition.title or wanted,
                author=edition.author,
                language=edition.language[:40],
            )
            by_identifier[document.identifier] = (document, text.text_hash)
            new.append((document, text))
        documents.append(document)
    if repeated := [document for document in documents if document.pk]:
        others = f" and {len(repeated) - 1} more" if len(repeated) > 1 else ""
        arrival.notes.append(f"Already in the corpus, so not added again: “{repeated[0]}”{others}.")
    return documents, new
