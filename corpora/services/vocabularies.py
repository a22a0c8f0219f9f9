"""Whole vocabularies: importing, exporting and removing them."""

import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import BinaryIO

from django.core.files import File as StoredFile
from django.core.files.storage import default_storage
from django.db.models import Sum

from corpora.access import Access, one
from corpora.errors import Refused
from corpora.formats.archives import is_zip
from corpora.formats.concepts import MOST_CONCEPTS, SKOS, TOO_MANY, ConceptData, LabelData, VocabularyData
from corpora.formats.edition import File, FormatError
from corpora.jobs.queue import enqueue
from corpora.models import Corpus, Document, Job, Role
from corpora.models.annotations import Part
from corpora.models.vocabularies import Concept, Relation, Vocabulary
from corpora.plurals import counted
from corpora.services import concepts, definitions, labels
from corpora.services.exports import safe_name
from corpora.services.importing import Arrival
from corpora.services.plans import Plan, at_length
from corpora.services.vocabulary_merging import Merge
from models_engine.pipelines import primary_tag
from models_engine.progress import Progress

# Each with its name on screen, rdflib's name for it, and its extension.
FORMATS = {
    "skos": ("Turtle", "turtle", "ttl"),
    "skos-xml": ("RDF/XML", "xml", "rdf"),
    "skos-jsonld": ("JSON-LD", "json-ld", "jsonld"),
}
_RDF_SUFFIXES = {".ttl", ".rdf", ".skos", ".nt", ".n3", ".owl"}
_RDF_OPENING = re.compile(rb"\s*(?:[<{\[]|@prefix|@base|PREFIX )")


def get(access: Access, vocabulary_id: int) -> Vocabulary:
    return one(access.corpus.vocabularies.all(), pk=vocabulary_id)


def main_language(corpus: Corpus) -> str:
    documents = Document.objects.filter(corpus=corpus, deleted=None).exclude(language="")
    longest = documents.values_list("language").annotate(size=Sum("version__length")).order_by("-size").first()
    return longest[0] if longest else ""


def language_unknown(access: Access) -> Document | None:
    """A document in which inflected forms cannot be found."""
    return access.documents().filter(language="").first()


def is_skos(file: File) -> bool:
    """For a file that came among editions."""
    return PurePosixPath(file.name).suffix.lower() in _RDF_SUFFIXES and SKOS.encode() in file.data


def _read(file: File) -> VocabularyData:
    opening = file.data[:1000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    suffix = PurePosixPath(file.name).suffix.lower()
    is_table = is_zip(file.data) or suffix in (".csv", ".tsv")
    if not is_table and (suffix in _RDF_SUFFIXES or _RDF_OPENING.match(opening) or SKOS.encode() in file.data):
        from corpora.formats import skos

        return skos.read(file)
    from corpora.formats import term_table

    return term_table.read(file)


def import_file(access: Access, file: File, *, language: str = "") -> Arrival:
    """A concept is recognised by its URI. The file's changes come in, and the scholar's own stand."""
    access.require(Role.EDITOR)
    data, corpus, arrival = _read(file), access.corpus, Arrival(file.name)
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
    return next(
        tag for tag in (primary_tag(main_language(corpus)) or "en", "en", *dict(counts.most_common())) if tag in counts
    )


def request_change(access: Access, vocabulary: Vocabulary, *, language: str) -> Job:
    access.require(Role.EDITOR)
    return enqueue(
        access, "relabel", title=f"Renaming the concepts of {vocabulary}", pk=vocabulary.pk, language=language
    )


def relabel_job(access: Access, *, progress: Progress, pk: int, language: str) -> None:
    def draft(plan: Plan) -> None:
        vocabulary = get(access, pk)
        plan.change(vocabulary, language=language)
        plan.summary = f"Set “{vocabulary}” to show its names in {f'“{language}”' if language else 'any language'}"

    access.require(Role.EDITOR)
    at_length(access, Part.VOCABULARY, "relabel", draft)


def request_removal(access: Access, vocabulary: Vocabulary) -> Job:
    access.require(Role.EDITOR)
    return enqueue(access, "remove-vocabulary", title=f"Removing {vocabulary}", pk=vocabulary.pk)


def remove_job(access: Access, *, progress: Progress, pk: int) -> None:
    def draft(plan: Plan) -> None:
        # A job that runs for the second time finds it switched off.
        vocabulary = one(Vocabulary.stored.filter(corpus=access.corpus), pk=pk)
        concepts.switch_off(plan, vocabulary.concepts.all())
        plan.summary = f"Removed the vocabulary “{vocabulary}”"

    access.require(Role.EDITOR)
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
    from corpora.formats import skos

    _check_exportable(access)
    _, syntax, extension = FORMATS[format_name]
    try:
        skos.write(_as_data(access.corpus), syntax, out)
    except FormatError as error:
        raise Refused(str(error)) from None
    return f"{safe_name(access.corpus.name)} vocabulary.{extension}"


def request_export(access: Access, format_name: str) -> Job:
    _check_exportable(access)
    return enqueue(access, "export-vocabulary", title="Exporting the vocabulary", format_name=format_name)


def export_job(access: Access, *, progress: Progress, format_name: str) -> dict[str, str]:
    with tempfile.TemporaryFile() as out:
        name = write(access, format_name, out)
        return {"name": name, "file": default_storage.save("exports/export", StoredFile(out))}
