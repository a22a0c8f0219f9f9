"""Giving the editor's own file back with a `standOff` block inserted, and nothing else changed."""

from collections.abc import Sequence

from corpora.formats.common import safe_xml
from corpora.formats.common.safe_xml import Element
from corpora.formats.edition import Edition
from corpora.formats.tei import own_markup, records
from corpora.formats.tei.elements import OURS, TEI_NAMESPACE, bodies, is_p4, name_of
from corpora.formats.tei.pointers import Addresses, Pointers
from corpora.formats.tei.source import Edit, Source
from models_engine.collector import collector_paused


@collector_paused()
def write(source: bytes, editions: Sequence[Edition]) -> bytes:
    """`editions` are some of those read from `source`, with their annotations as they now are."""
    file = Source(source)
    outdated = [tag for edition in editions for tag in own_markup.outdated(file.documents[edition.part], edition)]
    return with_blocks(own_markup.without(file, outdated), editions)


def with_blocks(file: Source, editions: Sequence[Edition]) -> bytes:
    addresses = Addresses(file.root)
    changes = []
    for edition in editions:
        document = file.documents[edition.part]
        earlier = records.own_blocks(document)
        namespace = TEI_NAMESPACE if document.tag.startswith(f"{{{TEI_NAMESPACE}}}") else ""
        block = ""
        if edition.annotations or edition.reviewed or edition.complete:
            block = records.write(edition, Pointers(addresses, document, edition.source_map), namespace)
        if (block or earlier) and not _says_the_same(block, earlier):
            changes.append(
                (bodies(document)[-1], earlier, f"<?{OURS} {block}?>" if block and is_p4(document) else block)
            )
    if not changes:
        return file.data
    places = file.locate([node for text, earlier, _ in changes for node in (text, *earlier)])
    edits = []
    for text, earlier, block in changes:
        for start, end in (places[node] for node in earlier):
            # The line break before a block came with it.
            start -= len(file.newline) if file.characters.endswith(file.newline, 0, start) else 0
            edits.append(Edit(start, end, ""))
        if block:
            edits.append(Edit(places[text][1], places[text][1], "\n" + block))
    return file.edited(edits)


def _says_the_same(block: str, earlier: list[Element]) -> bool:
    if not block or len(earlier) != 1:
        return False
    return _statements(safe_xml.parse(block.encode())) == _statements(records.opened(earlier[0]))


def _statements(block: Element) -> list[tuple[str, dict[str, str], str]]:
    """Citations are left out: they are never read back, so an imported annotation has none."""
    return [
        (name_of(part), dict(part.attrib), "".join(part.itertext()) if name_of(part) == "seg" or not len(part) else "")
        for part in block.iter("{*}*")
        if part.get("type") != "citation"
    ]
