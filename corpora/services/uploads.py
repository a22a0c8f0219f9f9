"""A batch of files. One that cannot be read is reported, and the others still arrive."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from typing import Any, Literal

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile

from corpora import files
from corpora.access import Access
from corpora.errors import Refused
from corpora.formats import registry
from corpora.formats.detection import is_corpus_archive
from corpora.formats.edition import File, FormatError
from corpora.models import Job, Role
from corpora.services.dictionaries import dictionaries
from corpora.services.documents import importing
from corpora.services.documents.importing import ImportResult
from corpora.services.texts.stored_files import TooLarge, fetch_upload, read_upload
from corpora.services.vocabularies import vocabularies
from corpora.tasks.queue import enqueue
from models_engine.progress import Progress, no_progress

Purpose = Literal["editions", "entries", "reference", "vocabulary"]


def importer(
    access: Access,
    purpose: Purpose,
    *,
    language: str = "",
    dictionary: str = "",
    document: int | None = None,
    last_chance: Callable[[], None] = lambda: None,
) -> Callable[[File], ImportResult]:
    def text_or_vocabulary(file: File) -> ImportResult:
        if purpose == "vocabulary" or registry.is_skos(file):
            return vocabularies.import_file(access, file, language=language)
        return importing.import_file(access, file, language=language, target=target, last_chance=last_chance)

    target = access.document(document) if document else None
    if purpose in ("editions", "vocabulary"):
        return text_or_vocabulary
    take = dictionaries.import_entries if purpose == "entries" else dictionaries.import_reference
    return lambda file: take(access, file, name=dictionary.strip() or importing.stem(file.name))


def take_files(
    batch: Iterable[File], take: Callable[[File], ImportResult], progress: Progress = no_progress
) -> Iterator[ImportResult]:
    members: list[File] = []
    for file in batch:
        try:
            members += _unpacked(file)
        except FormatError as error:
            yield ImportResult(file.name, error=f"{file.name}: {error}")
    # Texts go first, so that the annotations that came with them find them.
    for done, file in enumerate(sorted(members, key=_holds_only_annotations)):
        progress(done / len(members))
        try:
            yield take(file)
        except (FormatError, Refused) as error:
            yield ImportResult(file.name, error=f"{file.name}: {error}")


def _unpacked(file: File) -> list[File]:
    members = registry.unpack(file)
    if is_corpus_archive(members):
        raise FormatError("This is a corpus archive. Restore it on the page “Your corpora”, or with `unarchive`.")
    return members


def _holds_only_annotations(file: File) -> bool:
    try:
        return registry.format_of(file) in registry.ANNOTATION_FORMATS
    except FormatError:
        return False


def receive(access: Access, uploads: Iterable[UploadedFile], *, purpose: Purpose = "editions", **options: Any) -> Job:
    """Puts the files aside and leaves reading them to a job."""
    access.require(Role.EDITOR)
    waiting, refused = [], []
    for upload in uploads:
        name = upload.name or "upload"
        try:
            waiting.append([name, files.keep("incoming", read_upload(upload))])
        except TooLarge as refusal:
            refused.append(asdict(ImportResult(name, error=str(refusal))))
    if not waiting and not refused:
        raise Refused("Choose at least one file.")
    title = f"Reading {waiting[0][0]}" if len(waiting) == 1 else f"Reading {len(waiting)} files"
    task = "upload-vocabulary" if purpose == "vocabulary" else "upload"
    return enqueue(access, task, title=title, waiting=waiting, refused=refused, purpose=purpose, **options)


def take_uploads(
    access: Access, *, progress: Progress, waiting: list[list[str]], refused: list[dict[str, Any]], **options: Any
) -> dict[str, Any]:
    batch, gone, share = [], [], 0.0
    for name, kept in waiting:
        try:
            batch.append(fetch_upload(name, kept))
        except Refused as refusal:
            gone.append(ImportResult(name, error=str(refusal)))
    if gone and not batch:
        raise Refused(gone[0].error if len(gone) == 1 else "The uploaded files are no longer kept. Upload them again.")

    def advance(done: float) -> None:
        nonlocal share
        progress(share := done)

    take = importer(access, last_chance=lambda: progress(share), **options)
    arrivals = [asdict(arrival) for arrival in (*gone, *take_files(batch, take, advance))]
    for _, kept in waiting:
        default_storage.delete(kept)
    return {"arrivals": refused + arrivals}
