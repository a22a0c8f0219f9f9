"""Reading TEI P5, P4, EpiDoc and teiCorpus files."""

from pathlib import PurePath

from corpora.formats.common import safe_xml
from corpora.formats.common.safe_xml import Element
from corpora.formats.edition import Edition, File, FormatError, Section
from corpora.formats.tei import citations, records, source_map
from corpora.formats.tei.divisions import Division, name_divisions
from corpora.formats.tei.elements import OURS, XML_ID, bodies, documents
from corpora.formats.tei.flow import Flow, Host, VerbatimFlow
from corpora.formats.tei.header import Header
from corpora.formats.tei.transcription import TranscriptionWalker
from models_engine.collector import collector_paused


def read(file: File) -> list[Edition]:
    """One edition for each `TEI` element that has words in it."""
    root = safe_xml.parse(file.data)
    found, stem = documents(root), PurePath(file.name).stem
    editions = []
    for part, document in enumerate(found):
        edition = read_document(document, stem)
        edition.part = part
        edition.identifier = stem if len(found) == 1 else f"{stem}-{document.get(XML_ID) or part + 1}"
        records.read(document, edition)
        editions.append(edition)
    if len({edition.identifier for edition in editions}) < len(editions):
        for edition in editions:
            edition.identifier = f"{stem}-{edition.part + 1}"
    if not any(edition.text.strip() for edition in editions):
        if next(root.iter("{http://www.w3.org/2001/XInclude}include"), None) is not None:
            raise FormatError("its text is in other files (XInclude), which are never read; upload those files")
        raise FormatError("this TEI file has no text")
    return [edition for edition in editions if edition.text.strip()]


@collector_paused()
def read_document(document: Element, fallback_title: str = "") -> Edition:
    """The text and its structure, without annotations."""
    header, whole = Header(document), Division()
    texts = bodies(document)
    flow = (VerbatimFlow if texts[0].get("type") == OURS else Flow)(Host("paragraph", whole, holds_text=False))
    walker = TranscriptionWalker(flow, header)
    for text in texts:
        walker.read(text)
    sections = list(name_divisions(whole, header.scheme()))
    milestones = [citations.Milestone(flow.start_of(at), unit, n, host) for at, unit, n, host in walker.milestones]
    blocks, changes = citations.cite(header.short_name(fallback_title), flow.stretches, milestones)
    reading_text = flow.text()
    if not sections:
        sections = [Section(b.start, reading_text[b.start : b.end][:120]) for b in blocks if b.kind == "heading"]
    return Edition(
        reading_text,
        title=header.title or fallback_title,
        author=header.author,
        language=header.language(),
        blocks=blocks,
        marks=sorted(flow.marks + changes, key=lambda mark: (mark.start, -mark.end)),
        sections=sections,
        candidates=walker.candidates.ranked(),
        source_map=source_map.pack(flow.runs),
    )
