"""Correcting a passage in the source file itself, so that only the bytes of the change differ."""

from corpora.formats.common import safe_xml
from corpora.formats.common.amending import smallest_change
from corpora.formats.edition import Edition, FormatError
from corpora.formats.tei import markup, reader
from corpora.formats.tei.elements import OURS, bodies, documents
from corpora.formats.tei.source import Edit, Piece, Source
from corpora.formats.tei.source_map import SourceMap
from models_engine.text.spans import Span

_ADVICE = "Correct a shorter stretch, or change the file in an XML editor and upload it again."


def splice(source: bytes, edition: Edition, start: int, end: int, replacement: str) -> bytes:
    """The source with `edition.text[start:end]` replaced."""
    text = edition.text
    if not 0 <= start <= end <= len(text):
        raise FormatError("The passage to correct lies outside the text.")
    if markup.FORBIDDEN.search(replacement):
        raise FormatError("The correction contains a control character, which XML forbids.")
    file, source_map = Source(source), SourceMap(edition.source_map)
    texts = bodies(file.documents[edition.part])
    verbatim = texts[0].get("type") == OURS
    # A browser sends CRLF for every line break.
    if "\r" not in text[start:end]:
        replacement = replacement.replace("\r\n", "\n")
    (start, end), replacement = _stored_change(text, (start, end), replacement, source_map)
    if start == end and not replacement:
        return source
    if not verbatim and "\n" in text[start:end] + replacement:
        raise FormatError(f"The correction would join or split lines or paragraphs, which are markup. {_ADVICE}")
    places = file.locate(texts)
    in_stream = _in_stream((start, end), source_map)
    # An insertion stays with the word that it touches.
    leans_back = start > 0 and (not text[start - 1].isspace() or start == len(text))
    if start == end:
        position = (source_map.after_text_before if leans_back else source_map.before_text_from)(start)
        in_stream = position, position
    wanted = in_stream if start < end else (in_stream[0] - leans_back, in_stream[0] - leans_back + 1)
    touched = [
        p for p in file.pieces(places[t] for t in texts) if p.stream_end > wanted[0] and p.stream_start < wanted[1]
    ]
    corrected = file.edited([_edit(file, touched, in_stream, replacement, verbatim)])
    result = reader.read_document(documents(safe_xml.parse(corrected))[edition.part]).text
    if result.split() != (text[:start] + replacement + text[end:]).split():
        raise FormatError(f"Markup here, such as a line break or a note, decides how the words read. {_ADVICE}")
    return corrected


def _stored_change(text: str, span: Span, replacement: str, source_map: SourceMap) -> tuple[Span, str]:
    """The smallest change, but with the whole of any word that is stored in Beta Code."""
    (start, end), replacement = smallest_change(text, span, replacement)
    if start == end and not replacement:
        return (start, end), ""
    touched = source_map.converted((max(0, start - 1), end + 1))
    first, last = min([start, *(run[0] for run in touched)]), max([end, *(run[1] for run in touched)])
    return (first, last), text[first:start] + replacement + text[end:last]


def _in_stream(span: Span, source_map: SourceMap) -> Span:
    """A space of the reading text stands for all the white space between two words of the source."""
    start, end = span
    first = source_map.before_text_from if source_map.pieces((start, start + 1)) else source_map.after_text_before
    last = source_map.after_text_before if source_map.pieces((end - 1, end)) else source_map.before_text_from
    return first(start), last(end)


def _edit(file: Source, touched: list[Piece], in_stream: Span, replacement: str, verbatim: bool) -> Edit:
    if not touched:
        raise FormatError(f"There is only markup here, such as a line break, and no text to change. {_ADVICE}")
    first, last = touched[0], touched[-1]
    line = file.characters.count("\n", 0, first.start) + 1
    if first.node != last.node:
        tag = file.characters.index("<" if not first.in_cdata else markup.CDATA_END, first.end)
        shown = " ".join(file.characters[tag : tag + 60].partition(">")[0].split())
        raise FormatError(f"The correction would cut through the markup {shown}>. {_ADVICE}", line)
    if verbatim and first.between_blocks and replacement.strip():
        raise FormatError(f"The correction would put words between lines or paragraphs. {_ADVICE}", line)
    for piece in (first, last):
        if not piece.divisible and any(piece.stream_start < edge < piece.stream_end for edge in in_stream):
            entity = file.characters[piece.start : piece.end]
            raise FormatError(f"The correction would cut through the entity {entity}. {_ADVICE}", line)
    written = markup.escape(replacement)
    if first.in_cdata and (written != replacement or not written.isascii() or "]" in written):
        written = markup.CDATA_END + written + markup.CDATA_START
    return Edit(first.position_of(in_stream[0]), last.position_of(in_stream[1], round_up=True), written)
