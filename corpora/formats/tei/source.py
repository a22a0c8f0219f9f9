"""The uploaded file as characters: where its elements and its text stand, and changing those places alone."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corpora.formats.common import safe_xml
from corpora.formats.common.safe_xml import Element
from corpora.formats.edition import FormatError
from corpora.formats.tei.elements import OURS, documents, length_of, name_of
from models_engine.text.spans import Span

# The file has been parsed, so these need only tell well-formed things apart.
_QUOTED = r"""(?:"[^"]*+"|'[^']*+')"""
_COMMENT_OR_INSTRUCTION = r"<!--.*?-->|<\?.*?\?>"
_DOCTYPE = rf"<!DOCTYPE(?:[^\"'\[>]|{_QUOTED})*+(?:\[(?:{_COMMENT_OR_INSTRUCTION}|{_QUOTED}|[^\]])*+\])?\s*>"
_OPAQUE = rf"{_COMMENT_OR_INSTRUCTION}|<!\[CDATA\[(?P<cdata>.*?)\]\]>|{_DOCTYPE}"
_ATTRIBUTES = rf"(?:[^\"'>]++|{_QUOTED})*+>"
_TOKEN = re.compile(
    rf"(?P<text>[^<&\r]+)|(?P<newline>\r\n?)|(?P<reference>&[^;]+;)|{_OPAQUE}|</?(?P<tag>[^\s/>]+){_ATTRIBUTES}", re.S
)
_PREDEFINED = ("&amp;", "&lt;", "&gt;", "&quot;", "&apos;")
_FIRST_BYTES = {
    b"\xff\xfe\0\0": "utf-32-le", b"\0\0\xfe\xff": "utf-32-be", b"<\0\0\0": "utf-32-le", b"\0\0\0<": "utf-32-be",
    b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be", b"<\0": "utf-16-le", b"\0<": "utf-16-be",
    b"\xef\xbb\xbf": "utf-8",
}  # fmt: skip


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


class Piece(NamedTuple):
    """Characters of the stream that stand together in the file."""

    stream_start: int
    stream_end: int
    start: int
    end: int
    # The name of the element that holds them, with its prefix.
    parent: str
    # Pieces of one node have no markup between them.
    node: int
    in_cdata: bool = False
    is_reference: bool = False

    @property
    def divisible(self) -> bool:
        """False for an entity or a two-character line ending."""
        return not self.is_reference and self.stream_end - self.stream_start == self.end - self.start

    @property
    def between_blocks(self) -> bool:
        return self.parent.rpartition(":")[2] in ("body", "div", "lg")

    def position_of(self, offset: int, *, round_up: bool = False) -> int:
        """Where an offset of the stream is in the file, kept within this piece."""
        if offset <= self.stream_start:
            return self.start
        if offset >= self.stream_end:
            return self.end
        if self.divisible:
            return self.start + offset - self.stream_start
        return self.end if round_up else self.start


class Source:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.root = safe_xml.parse(data)
        self.documents = documents(self.root)
        # The parser knows the encoding, but does not tell the byte order.
        marked = (codec for first, codec in _FIRST_BYTES.items() if data.startswith(first))
        self.codec = next(marked, self.root.getroottree().docinfo.encoding or "utf-8")
        try:
            self.characters = data.decode(self.codec, "surrogateescape")
        except (LookupError, UnicodeError) as error:
            raise self._unwritable() from error
        self.newline = "\r\n" if "\r\n" in self.characters[:10_000] else "\n"
        self._entity_lengths: dict[str, int] = {}

    def locate(self, nodes: list[Element]) -> dict[Element, Span]:
        """Where elements, or Glossator's own processing instructions, start and end."""
        wanted = sorted({name_of(node) for node in nodes} - {""})
        if not nodes:
            return {}
        tags = "|".join(map(re.escape, wanted))
        spans: list[Span] = []
        instructions: list[Span] = []
        still_open: list[int] = []
        for match in re.finditer(
            rf"{_OPAQUE}|(?P<tag></?(?:[^\s:/>]++:)?(?:{tags}))(?=[\s/>]){_ATTRIBUTES}", self.characters, re.S
        ):
            if not match["tag"]:
                instructions += [match.span()] if re.match(rf"<\?{OURS}[\s?]", match[0]) else []
            elif match["tag"].startswith("</"):
                index = still_open.pop()
                spans[index] = spans[index][0], match.end()
            else:
                still_open += [] if match[0].endswith("/>") else [len(spans)]
                spans.append(match.span())
        elements = list(self.root.iter(*(f"{{*}}{name}" for name in wanted))) if wanted else []
        if len(elements) != len(spans):
            raise FormatError("its structure is built from entities; save it with its entities expanded")
        ours = self.root.xpath(f"//processing-instruction('{OURS}')") if instructions else []
        return dict(zip(elements + ours, spans + instructions, strict=False))

    def end_of_tag(self, start: int) -> int:
        return next(_TOKEN.finditer(self.characters, start)).end()

    def pieces(self, bodies: Iterable[Span]) -> Iterator[Piece]:
        """The stream of a document's bodies, piece by piece."""
        position = node = 0
        open_tags: list[str] = []
        for match in (match for body in bodies for match in _TOKEN.finditer(self.characters, *body)):
            kind = match.lastgroup
            if kind in ("text", "newline", "reference"):
                length = len(match[0]) if kind == "text" else self._length_of(match[0])
                yield Piece(position, position + length, *match.span(), open_tags[-1], node, False, kind != "text")
                position += length
                continue
            node += 1
            if kind == "cdata":
                for part in re.compile(r"[^\r]+|\r\n?").finditer(self.characters, *match.span("cdata")):
                    length = 1 if part[0][0] == "\r" else len(part[0])
                    yield Piece(position, position + length, part.start(), part.end(), open_tags[-1], node, True)
                    position += length
                node += 1
            elif kind and match[0][1] == "/":
                open_tags.pop()
            elif kind and match[0][-2] != "/":
                open_tags.append(match["tag"])

    def edited(self, edits: Iterable[Edit]) -> bytes:
        """The file with these changes, in order where they share a place. Every other byte stays."""
        written, expected = [], []
        position = byte = 0
        for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
            kept = self.characters[position:start]
            size = len(self._encode(kept))
            inserted = self._encode_new(replacement)
            written += [self.data[byte : byte + size], inserted]
            expected += [kept, inserted.decode(self.codec)]
            position, byte = end, byte + size + len(self._encode(self.characters[start:end]))
        result = b"".join([*written, self.data[byte:]])
        # An encoding with shift states, such as ISO-2022-JP, cannot always be cut.
        if result.decode(self.codec, "surrogateescape") != "".join([*expected, self.characters[position:]]):
            raise self._unwritable()
        return result

    def _encode(self, characters: str) -> bytes:
        return characters.encode(self.codec, "surrogateescape")

    def _encode_new(self, xml: str) -> bytes:
        if "jis" in self.codec.lower():
            # Parsers read these two bytes of Shift JIS as ¥ and ‾.
            xml = xml.replace("\\", "&#92;").replace("~", "&#126;")
        return xml.replace("\n", self.newline).encode(self.codec, "xmlcharrefreplace")

    def _length_of(self, reference: str) -> int:
        if reference[0] == "\r" or reference[1] == "#" or reference in _PREDEFINED:
            return 1
        if reference not in self._entity_lengths:
            doctype = next(m[0] for m in _TOKEN.finditer(self.characters) if m[0].startswith("<!DOCTYPE"))
            self._entity_lengths[reference] = length_of(safe_xml.parse(f"{doctype}<a>{reference}</a>".encode()))
        return self._entity_lengths[reference]

    def _unwritable(self) -> FormatError:
        return FormatError(f"this file cannot be changed safely in its encoding, {self.codec}; save it as UTF-8")
