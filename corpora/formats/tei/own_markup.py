"""The tags that an earlier export put into a text. They repeat annotations, and must not outlive them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from lxml import etree

from corpora.formats.common import safe_xml
from corpora.formats.common.safe_xml import Element
from corpora.formats.edition import Edition
from corpora.formats.tei import records
from corpora.formats.tei.elements import OURS, bodies, documents, name_of
from corpora.formats.tei.markup import CDATA_END, CDATA_START
from corpora.formats.tei.source import Edit, Source
from corpora.formats.tei.source_map import SourceMap
from models_engine.text.spans import Span, merge


def tags_in(document: Element, names: Sequence[str] = ("seg", "note")) -> list[Element]:
    wanted = [f"{{*}}{name}" for name in names]
    return [tag for text in bodies(document) for tag in text.iter(*wanted) if tag.get("subtype") == OURS]


def annotated_parts(source: bytes) -> set[int]:
    """Which of a file's documents hold anything of an earlier export."""
    # In any encoding, markup is ASCII but for its padding.
    if OURS.encode() not in source.replace(b"\0", b""):
        return set()
    found = enumerate(documents(safe_xml.parse(source)))
    return {part for part, document in found if records.own_blocks(document) or tags_in(document)}


def outdated(document: Element, edition: Edition) -> list[Element]:
    """The tags that stand for none of the edition's annotations."""
    tags = tags_in(document)
    if not tags or not edition.annotations:
        return tags
    pointers = {f"#{name}" for name, _ in records.identified(edition)}
    # P4 has no pointers, so there a `seg` is believed for as long as the whole block is.
    recorded = records.names_in(document)
    block_holds = bool(recorded) and {f"#{name}" for name in recorded} <= pointers
    source_map, places = SourceMap(edition.source_map), _places_in_stream(document, tags)
    comments = merge(
        in_stream
        for item in edition.annotations
        if item.kind == "inline"
        for _, in_stream in source_map.pieces((item.start or 0, item.end or 0))
    )

    def holds(tag: Element) -> bool:
        if name_of(tag) == "seg":
            return tag.get("corresp") in pointers if tag.get("corresp") else block_holds
        start, end = places[tag]
        index = bisect_right(comments, start, key=lambda comment: comment[0]) - 1
        return block_holds or (index >= 0 and end <= comments[index][1])

    return [tag for tag in tags if not holds(tag)]


def _places_in_stream(document: Element, tags: list[Element]) -> dict[Element, Span]:
    places = dict.fromkeys(tags, (0, 0))
    position = 0
    for text in bodies(document):
        for event, node in etree.iterwalk(text, events=("start", "end", "comment", "pi")):
            if node in places:
                places[node] = (position if event == "start" else places[node][0]), position
            position += len((node.text if event == "start" else "" if node is text else node.tail) or "")
    return places


def without(file: Source, tags: list[Element]) -> Source:
    """Their words stay, and so the source maps still hold."""
    return Source(file.edited(_unwrappings(file, tags))) if tags else file


def _unwrappings(file: Source, tags: list[Element]) -> Iterator[Edit]:
    places = file.locate(tags)
    for start, end in (places[tag] for tag in tags):
        content = file.end_of_tag(start)
        for first, last in [(start, content)] + [(file.characters.rindex("<", start, end), end)] * (content < end):
            if file.characters.endswith(CDATA_END, 0, first) and file.characters.startswith(CDATA_START, last):
                first, last = first - len(CDATA_END), last + len(CDATA_START)
            yield Edit(first, last, "")
