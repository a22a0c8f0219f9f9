"""Whole vocabularies: importing, exporting and removing them."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import BinaryIO

from django.core.files import File as StoredFile
from django.core.files.storage import default_storage

from corpora.access import Access, get_or_not_found
from corpora.errors import Refused
from corpora.formats import registry
from corpora.formats.edition import File, FormatError
from corpora.formats.lexical.concepts import MOST_CONCEPTS, TOO_MANY, ConceptData, LabelData, VocabularyData
from corpora.models import Corpus, Document, Job, Role
from corpora.models.annotations import Part
from corpora.models.vocabularies import Concept, Relation, Vocabulary
from corpora.plurals import counted
from corpora.services.documents.importing import ImportResult
from corpora.services.history.plans import Plan, at_length
from corpora.services.publishing.exports import safe_name
from corpora.services.texts.languages import main_language
from corpora.services.vocabularies import concepts, definitions, labels
from corpora.services.vocabularies.vocabulary_merging import Merge
from corpora.tasks.queue import enqueue
from models_engine.progress import Progress
from models_engine.text.languages import primary_tag


def get(access: Access, vocabulary_id: int) -> Vocabulary:
    return get_or_not_found(access.corpus.vocabularies.all(), pk=vocabulary_id)


def language_unknown(access: Access) -> Document | None:
    """A document in which inflected forms cannot be found."""
    return access.documents().filter(language="").first()


def import_file(access: Access, file: File, *, language: str = "") -> ImportResult:
    """A concept is recognised by its URI. The file's changes come in, and the scholar's own stand."""
    access.require(Role.EDITOR)
    data, corpus, arrival = registry.read_vocabulary(file), access.corpus, ImportResult(file.name)
    if len(data.concepts) > MOST_CONCEPTS:
        raise FormatError(TOO_MANY)

    def draft(plan: Plan) -> None:
        vocabulary = Vocabulary.stored.filter(corpus=corpus, uri=data.uri).first()
        shown = language or (vocabulary and vocabulary.active and vocabulary.language)
        values = {"name": data.name, "language": shown or _language_to_show(corpus, data)}
        vocabulary = vocabulary or Vocabulary.stored.create(corpus=corpus, uri=data.uri, active=False, **values)
        plan.change(vocabulary, **values)
        merge = Merge(plan, vocabulary, data)
        merge.run()
        plan.summary = f"Imported the vocabulary “{data.name}”"
        arrival.notes = [*_report(merge), *data.notes]

    at_length(access, Part.VOCABULARY, "import", draft)
    return arrival


def _report(merge: Merge) -> Iterator[str]:
    total, new = len(merge.incoming), len(merge.new)
    changed = f" and {len(merge.changed):,} changed" if merge.changed else ""
    yield counted(total, "concept") + (f", {new:,} of them new{changed}." if new < total else ".")
    if merge.dropped:
        yield f"Removed {counted(len(merge.dropped), 'concept')} that the file no longer has."
    if merge.left_out:
        yield f"Left out {counted(merge.left_out, 'concept')} that had been removed here."


def _language_to_show(corpus: Corpus, data: VocabularyData) -> str:
    counts = Counter(primary_tag(label.language) for concept in data.concepts for label in concept.labels)
    return next(tag for tag in (main_language(corpus) or "en", "en", *dict(counts.most_common())) if tag in counts)


def request_change(access: Access, vocabulary: Vocabulary, *, language: str) -> Job:
    return enqueue(
        access, "relabel", title=f"Renaming the concepts of {vocabulary}", pk=vocabulary.pk, language=language
    )


def relabel_job(access: Access, *, progress: Progress, pk: int, language: str) -> None:
    def draft(plan: Plan) -> None:
        vocabulary = get(access, pk)
        plan.change(vocabulary, language=language)
        plan.summary = f"Set “{vocabulary}” to show its names in {f'“{language}”' if language else 'any language'}"

    at_length(access, Part.VOCABULARY, "relabel", draft)


def request_removal(access: Access, vocabulary: Vocabulary) -> Job:
    return enqueue(access, "remove-vocabulary", title=f"Removing {vocabulary}", pk=vocabulary.pk)


def remove_job(access: Access, *, progress: Progress, pk: int) -> None:
    def draft(plan: Plan) -> None:
        # A job that runs for the second time finds it switched off.
        vocabulary = get_or_not_found(Vocabulary.stored.filter(corpus=access.corpus), pk=pk)
        concepts.switch_off(plan, vocabulary.concepts.all())
        plan.summary = f"Removed the vocabulary “{vocabulary}”"

    at_length(access, Part.VOCABULARY, "remove", draft)


def _as_data(corpus: Corpus) -> Iterator[VocabularyData]:
    columns = ("pk", "vocabulary", "description__uri", "description__label", "statements", "definitions")
    rows = list(Concept.objects.filter(vocabulary__corpus=corpus).order_by("pk").values_list(*columns))
    names = labels.of_concepts(pk for pk, *_ in rows)
    data, by_vocabulary = {}, defaultdict(list)
    for pk, vocabulary_id, uri, name, *said in rows:
        renamed = [] if any(name == label.text for label in names[pk]) else [LabelData(name)]
        data[pk] = ConceptData(uri, labels.tidy(renamed + names[pk]), statements=definitions.in_force(*said))
        by_vocabulary[vocabulary_id].append(data[pk])
    relations = Relation.objects.filter(source__vocabulary__corpus=corpus).order_by("id")
    for kind, source, target in relations.values_list("kind", "source", "target"):
        # Either may have been added since the concepts were read.
        if source in data and target in data:
            getattr(data[source], kind).append(data[target].uri)
    for vocabulary in corpus.vocabularies.all():
        yield VocabularyData(vocabulary.name, vocabulary.uri, by_vocabulary[vocabulary.pk])


def _check_exportable(access: Access) -> None:
    if not access.corpus.vocabularies.exists():
        raise Refused("This corpus has no vocabulary to export.")


def write(access: Access, format_name: str, out: BinaryIO) -> str:
    """Every vocabulary of the corpus, each as a concept scheme. Returns a name for the file."""
    _check_exportable(access)
    try:
        registry.write_vocabularies(format_name, _as_data(access.corpus), out)
    except FormatError as error:
        raise Refused(str(error)) from None
    return f"{safe_name(access.corpus.name)} vocabulary.{registry.VOCABULARY_WRITERS[format_name].extension}"


def request_export(access: Access, format_name: str) -> Job:
    _check_exportable(access)
    return enqueue(access, "export-vocabulary", title="Exporting the vocabulary", format_name=format_name)


def export_job(access: Access, *, progress: Progress, format_name: str) -> dict[str, str]:
    with tempfile.TemporaryFile() as out:
        name = write(access, format_name, out)
        return {"name": name, "file": default_storage.save("exports/export", StoredFile(out))}
