"""The way in to every file format. A format is one module and one line here, imported when first used."""

from collections.abc import Iterable
from functools import partial
from importlib import import_module
from pathlib import PurePath
from types import ModuleType
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from corpora.formats.archives import unpack as unpack
from corpora.formats.checks import check_annotation, check_content, check_span, check_strings, visible
from corpora.formats.detection import format_of as format_of
from corpora.formats.edition import Edition, EntryData, File, FormatError

if TYPE_CHECKING:
    from corpora.formats.placing import Named, Placed, Placing


class Writer(NamedTuple):
    label: str
    # Without the dot.
    extension: str
    content_type: str
    module: str


# Each module has read(file).
_EDITION_READERS = {
    "tei": "tei.reader",
    "jsonl": "jsonl",
    "text": "plain_text",
    "docx": "docx_reader",
    "html": "html_reader",
    "markdown": "markdown",
    "pdf": "pdf",
    "xmi": "xmi",
}
CORRECTED_IN_PLACE = ("tei", "text")
# Their annotations are the file's own. Those in TEI and JSONL are copies of work that was done in Glossator.
FORMATS_WITH_NOTES = ("docx", "html", "markdown", "xmi")
# Each module has read(file), which gives what `read_annotations` does.
_ANNOTATION_READERS = {"w3c": "w3c_reader", "brat": "brat", "table": "annotation_table"}
ANNOTATION_FORMATS = frozenset(_ANNOTATION_READERS)

_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_JSON_LD = 'application/ld+json; profile="http://www.w3.org/ns/anno.jsonld"'
# Each module has write(editions, out, title).
WRITERS = {
    "html": Writer("Reading edition (HTML)", "html", "text/html; charset=utf-8", "html_writer"),
    "docx": Writer("Reading edition (Word)", "docx", _DOCX, "docx_writer"),
    "base": Writer("Base text alone", "txt", "text/plain; charset=utf-8", "base_text"),
    "csv": Writer("Table of annotations (CSV)", "csv", "text/csv; charset=utf-8", "annotation_table"),
    "w3c": Writer("W3C Web Annotations (JSON-LD)", "jsonld", _JSON_LD, "w3c_writer"),
    "jsonl": Writer("Exchange format (JSONL)", "jsonl", "application/jsonl; charset=utf-8", "jsonl"),
}


def _module(name: str) -> ModuleType:
    return import_module(f"corpora.formats.{name}")


def read_editions(file: File) -> list[Edition]:
    """The documents of a file. Only a file that just accompanies others, such as TypeSystem.xml, has none."""
    name = format_of(file)
    if name in ANNOTATION_FORMATS:
        raise FormatError("The file holds annotations or a table, and no text. Add it to the document it belongs to.")
    editions: list[Edition] = _module(_EDITION_READERS[name]).read(file)
    stem = PurePath(file.name).stem
    for number, edition in enumerate(editions, 1):
        # The JSONL reader runs this same check itself, to name the line.
        if name != "jsonl":
            check_content(edition)
        edition.title = visible(edition.title).strip() or (f"{stem} {number}" if len(editions) > 1 else stem)
    return editions


def read_annotations(file: File) -> "dict[Named, Placing]":
    """For each document that the file names, a function that puts its annotations on a text."""
    name = format_of(file)
    if name not in ANNOTATION_FORMATS:
        raise FormatError("This is not a file of annotations: W3C (.json), brat (.ann), CSV, TSV or XLSX.")
    found = _module(_ANNOTATION_READERS[name]).read(file)
    for named in found:
        check_strings("A document’s name", *named)
    return {named: partial(_checked, place) for named, place in found.items()}


def _checked(place: "Placing", text: str) -> "Placed":
    placed, unplaced = place(text)
    for number, item in enumerate(placed, 1):
        check_annotation(f"Annotation {number}", item, len(text))
    for item, *words in unplaced:
        check_strings("An annotation", *words, item.label, item.uri, item.author, item.commentator, *item.triple or ())
    return placed, unplaced


def read_entries(file: File) -> list[EntryData]:
    name = format_of(file)
    if name not in ("tei", "table", "text"):
        raise FormatError("A dictionary must be TEI, CSV, TSV or XLSX.")
    return _module("tei.dictionary" if name == "tei" else "dictionary_table").read(file)


def correct(file: File, edition: Edition, start: int, end: int, replacement: str) -> File:
    """The source file with `edition.text[start:end]` replaced. For the formats that are `CORRECTED_IN_PLACE`."""
    _check_correction(edition, start, end, replacement)
    if format_of(file) == "tei":
        return File(file.name, _module("tei.correction").splice(file.data, edition, start, end, replacement))
    return _module("plain_text").correct(file, edition, start, end, replacement)


def amend(edition: Edition, start: int, end: int, replacement: str) -> Edition:
    """For the other formats: the reading text is corrected, and the file stays as it is."""
    _check_correction(edition, start, end, replacement)
    return _module("amending").amend(edition, (start, end), replacement)


def _check_correction(edition: Edition, start: int, end: int, replacement: str) -> None:
    check_span("The correction", (start, end), len(edition.text), may_be_empty=True)
    check_strings("The correction", replacement)
    if not (edition.text[:start] + replacement + edition.text[end:]).strip():
        raise FormatError("The correction would leave no text.")


def write(name: str, editions: Iterable[Edition], out: BinaryIO, title: str) -> None:
    _module(WRITERS[name].module).write(editions, out, title)
