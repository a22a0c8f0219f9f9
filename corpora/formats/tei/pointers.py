"""TEI pointers (Guidelines, "TEI XPointer Schemes") to spans of the reading text."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from lxml import etree

from corpora.formats.common.safe_xml import Element
from corpora.formats.tei.elements import XML_ID, bodies, length_of, name_of
from corpora.formats.tei.source_map import SourceMap
from models_engine.text.spans import Span

_PLAIN_ID = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_START = attrgetter("start")
_STRING = etree.XPath("string()", smart_strings=False)


class _Node(NamedTuple):
    start: int
    end: int
    element: Element


class Addresses:
    """How the elements of one file are named in pointers."""

    def __init__(self, root: Element) -> None:
        self.root = root
        counts = Counter(root.xpath("//@xml:id", smart_strings=False))
        self._usable_ids = {name for name, times in counts.items() if times == 1 and _PLAIN_ID.fullmatch(name)}
        self._paths = {root: "/" + name_of(root)}

    def path(self, element: Element) -> str:
        if element not in self._paths:
            parent = element.getparent()
            above = self.path(parent)
            seen: dict[str, int] = {}
            for child in parent.iterchildren("{*}*"):
                seen[child.tag] = seen.get(child.tag, 0) + 1
                self._paths[child] = f"{above}/{name_of(child)}[{seen[child.tag]}]"
        return self._paths[element]

    def reference(self, element: Element) -> str:
        """An id outlasts edits elsewhere in the file, so it is preferred to a path."""
        return element.get(XML_ID) if element.get(XML_ID) in self._usable_ids else self.path(element)


class Pointers:
    def __init__(self, addresses: Addresses, document: Element, source_map: bytes) -> None:
        self._addresses, self._map = addresses, SourceMap(source_map)
        self._bodies: list[_Node] = []
        self._stream = ""
        for body in bodies(document):
            start = len(self._stream)
            self._stream += _STRING(body)
            self._bodies.append(_Node(start, len(self._stream), body))
        self._children: dict[Element, list[_Node]] = {}

    def whole_text(self) -> str:
        return " ".join(f"#xpath({self._addresses.path(body.element)})" for body in self._bodies)

    def to(self, span: Span) -> str:
        """Counts from the smallest element around the span, and skips what is not read, such as other readings."""
        ranges = self._ranges(span)
        if not ranges:
            position = self._map.after_text_before(span[0])
            node = self._around(position, position)
            return f"#string-index({self._addresses.reference(node.element)},{position - node.start})"
        pointers = []
        for _, group in groupby(ranges, key=lambda piece: self._body_at(piece[0])):
            pieces = list(group)
            node = self._around(pieces[0][0], pieces[-1][1])
            pairs = ",".join(f"{start - node.start},{end - start}" for start, end in pieces)
            pointers.append(f"#string-range({self._addresses.reference(node.element)},{pairs})")
        return " ".join(pointers)

    def _ranges(self, span: Span) -> list[Span]:
        ranges: list[Span] = []
        stream, text_end = self._stream, 0
        for (first, last), (start, end) in self._map.pieces(span):
            if start == end:
                continue
            if ranges and self._body_at(ranges[-1][0]) is self._body_at(start):
                opening, closing = ranges[-1]
                spaced = first > text_end
                if closing == start or (spaced and stream[closing:start].isspace()):
                    start = ranges.pop()[0]
                # Where something is skipped between two words, a space beside it keeps them apart.
                elif spaced and stream[closing].isspace():
                    ranges[-1] = opening, closing + 1
                elif spaced and stream[start - 1].isspace():
                    start -= 1
            ranges.append((start, end))
            text_end = last
        return ranges

    def _body_at(self, position: int) -> _Node:
        return self._bodies[0] if len(self._bodies) == 1 else self._bodies[_index_at(self._bodies, position)]

    def _around(self, start: int, end: int) -> _Node:
        node = self._body_at(start)
        while True:
            inner = self._children_of(node)
            index = _index_at(inner, start)
            if index < 0 or inner[index].end < end:
                return node
            node = inner[index]

    def _children_of(self, node: _Node) -> list[_Node]:
        parent = node.element
        if parent not in self._children:
            found = self._children[parent] = []
            namespace = parent.tag.removesuffix(name_of(parent))
            position = node.start + len(parent.text or "")
            for child in parent:
                end = position + length_of(child)
                # A path without prefixes names only TEI's own elements.
                if end > position and child.tag == namespace + name_of(child):
                    found.append(_Node(position, end, child))
                position = end + len(child.tail or "")
        return self._children[parent]


def _index_at(nodes: list[_Node], position: int) -> int:
    return bisect_right(nodes, position, key=_START) - 1
