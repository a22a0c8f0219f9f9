"""Assembling an edition from a document with paragraphs and typefaces, such as DOCX or HTML."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import median

from corpora.formats.common import conventions
from corpora.formats.common.layout import LONGEST_VERSE, USUAL_VERSE, Draft, number_blocks
from corpora.formats.edition import AnnotationData, BlockKind, Edition, Mark, MarkStyle
from models_engine.text.spans import Span, trim
from models_engine.text.tokens import WORD

_SPACES = re.compile(r"[ \t\r\n\f]+")
_LOOK_BACK = 80


@dataclass
class _Piece:
    kind: BlockKind = "paragraph"
    level: int = 0
    indented: bool = False
    # After an empty paragraph, or first in a group.
    apart: bool = False
    # After a line break within its paragraph.
    continues: bool = False
    start: int = 0
    end: int = 0


class Builder:
    """Collapses white space as a browser does, and puts one line end between blocks."""

    def __init__(self) -> None:
        self.length = 0
        self.marks: list[Mark] = []
        self._parts: list[str] = []
        self._pieces: list[_Piece] = []
        self._piece = _Piece(apart=True)
        self._space = False
        self._last_mark: dict[MarkStyle, int] = {}
        self._notes: list[tuple[Span, str, str]] = []

    def open(self, kind: BlockKind = "paragraph", level: int = 0, *, indented: bool = False) -> None:
        """What is added next begins a block."""
        self._piece = _Piece(kind, level, indented, apart=self._piece.apart and not self._piece.end)

    def blank_line(self) -> None:
        self.open(self._piece.kind, self._piece.level, indented=self._piece.indented)
        self._piece.apart = True

    def break_line(self) -> None:
        piece = self._piece
        if piece.kind in ("heading", "item"):
            self._space = True
        elif piece.end:
            self._piece = _Piece(piece.kind, piece.level, piece.indented, continues=True)
        else:
            self.blank_line()

    def add(self, text: str, styles: Iterable[MarkStyle] = ()) -> None:
        text = _SPACES.sub(" ", text)
        piece = self._piece
        words = text.strip(" ") if piece.end else text.lstrip().rstrip(" ")
        if not words:
            self._space |= bool(text)
            return
        before = (" " if self._space or text[0] == " " else "") if piece.end else "\n" * bool(self._pieces)
        self._parts += before, words
        previous, start = self.length, self.length + len(before)
        if not piece.end:
            piece.start = start
            self._pieces.append(piece)
        piece.end = self.length = start + len(words)
        self._space = text[-1] == " "
        for style in styles:
            index = self._last_mark.get(style)
            if index is not None and self.marks[index].end == previous:
                self.marks[index] = self.marks[index]._replace(end=self.length)
            else:
                self._last_mark[style] = len(self.marks)
                self.marks.append(Mark(start, self.length, style))

    def note(self, words: str, author: str = "", start: int | None = None) -> None:
        """A description of the text from `start` to here, or of the word just added."""
        if words.strip():
            self._notes.append(((self.length if start is None else start, self.length), words.strip(), author))

    def finish(self, title: str = "") -> Edition:
        text = "".join(self._parts)
        first = self._pieces[:1]
        if not title and first and [piece for piece in self._pieces if piece.level == 1] == first:
            title = text[: first[0].end]
        blocks, sections = number_blocks(text, self._drafts(text), title)
        marks = sorted(mark._replace(start=trim(text, mark[:2])[0]) for mark in self.marks)
        edition = Edition(text, title=title, blocks=blocks, sections=sections, marks=marks)
        for span, label, author in self._notes:
            start, end = _noted_words(text, span) or (None, None)
            edition.annotations.append(AnnotationData("scd", start, end, label, author=author))
        edition.candidates = conventions.offer(edition, [(p.start, p.end) for p in self._pieces if p.indented])
        return edition

    def _drafts(self, text: str) -> Iterator[Draft]:
        """Verse is typed with line breaks, or as many short paragraphs that are mostly not sentences."""
        pieces = self._pieces
        broken = [
            piece.continues or after.continues for piece, after in zip(pieces, [*pieces[1:], _Piece()], strict=False)
        ]
        plain = [p for p, is_broken in zip(pieces, broken, strict=True) if p.kind == "paragraph" and not is_broken]
        is_verse = (
            len(plain) > 3
            and median(piece.end - piece.start for piece in plain) <= USUAL_VERSE
            and sum(text[piece.end - 1] in '.!?"”»。」' for piece in plain) < 0.6 * len(plain)
        )
        after_line = False
        for piece, is_broken in zip(pieces, broken, strict=True):
            kind = piece.kind
            if kind == "paragraph" and (is_broken or is_verse) and piece.end - piece.start <= LONGEST_VERSE:
                kind = "line"
            opens = piece.apart or not after_line or (is_broken and not piece.continues)
            yield piece.start, piece.end, kind, piece.level, opens and kind == "line"
            after_line = kind == "line"


def _noted_words(text: str, span: Span) -> Span | None:
    start, end = trim(text, span)
    if start < end:
        return start, end
    before = [word.span() for word in WORD.finditer(text, max(0, end - _LOOK_BACK), end + _LOOK_BACK)]
    return next((word for word in reversed(before) if word[0] < end), before[0] if before else None)
