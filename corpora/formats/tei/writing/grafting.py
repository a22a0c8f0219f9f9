"""Giving one document of a `teiCorpus` the state that it has in another file, while the others stay as they are."""

from corpora.formats.common import safe_xml
from corpora.formats.edition import FormatError
from corpora.formats.tei import reader
from corpora.formats.tei.elements import children, documents
from corpora.formats.tei.source import Edit, Source
from models_engine.text.spans import Span


def graft(stock: bytes, part: int, donor: bytes, donor_part: int) -> bytes | None:
    """None if the document would not read the same there, as when only its own file declares its entities."""
    try:
        into, taken = Source(stock), Source(donor)
        if into.documents[part].tag != taken.documents[donor_part].tag:
            return None
        start, end = _own_characters(taken, donor_part)
        words = taken.characters[start:end].replace(taken.newline, "\n")
        grafted = into.edited([Edit(*_own_characters(into, part), words)])
        found = documents(safe_xml.parse(grafted))
    except FormatError:
        return None
    if len(found) != len(into.documents):
        return None
    there, here = reader.read_document(taken.documents[donor_part]), reader.read_document(found[part])
    return grafted if (there.text, there.source_map) == (here.text, here.source_map) else None


def _own_characters(file: Source, part: int) -> Span:
    """Up to the first document inside it, if there is one."""
    document = file.documents[part]
    inner = children(document, "TEI", "TEI.2", "teiCorpus")[:1]
    places = file.locate([document, *inner])
    return places[document][0], places[inner[0]][0] if inner else places[document][1]
