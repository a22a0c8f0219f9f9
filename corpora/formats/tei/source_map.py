"""Where each run of the reading text stands in the stream of the source's characters."""

import zlib
from array import array

import numpy as np

from models_engine.text.spans import Span

FIELDS = 5


def pack(runs: array) -> bytes:
    """`runs` holds five numbers a run: its start and end in the text, then in the stream, and 1 if it was converted."""
    table = np.frombuffer(runs, np.int64).reshape(-1, FIELDS)
    return zlib.compress(np.diff(table, axis=0, prepend=0).astype("<i4").tobytes(), 1)


class SourceMap:
    """Between runs, the text has only separators. A converted run, such as a word in Beta Code, is indivisible."""

    def __init__(self, packed: bytes) -> None:
        self.runs = np.frombuffer(zlib.decompress(packed), "<i4").reshape(-1, FIELDS).cumsum(axis=0, dtype=np.int64)
        self._starts, self._ends = self.runs[:, 0].copy(), self.runs[:, 1].copy()

    def pieces(self, span: Span) -> list[tuple[Span, Span]]:
        """The runs within a span, cut to it, each as its place in the text and its place in the stream."""
        start, end = span
        found = []
        for first, last, source_first, source_last, converted in self._within(span):
            if not converted:
                head, tail = max(0, start - first), max(0, last - end)
                found.append(((first + head, last - tail), (source_first + head, source_last - tail)))
            else:
                found.append(((first, last), (source_first, source_last)))
        return found

    def converted(self, span: Span) -> list[Span]:
        """The converted words within a span."""
        return [(first, last) for first, last, start, end, converted in self._within(span) if converted and start < end]

    def _within(self, span: Span) -> list[list[int]]:
        return self.runs[
            self._ends.searchsorted(span[0], "right") : self._starts.searchsorted(span[1], "left")
        ].tolist()

    def after_text_before(self, offset: int) -> int:
        """The stream position that follows the last character read before `offset`."""
        index = int(self._starts.searchsorted(offset, "left")) - 1
        if index < 0:
            return int(self.runs[0, 2]) if len(self.runs) else 0
        _, last, source_first, source_last, _ = self.runs[index].tolist()
        return max(source_first, source_last - max(0, last - offset))

    def before_text_from(self, offset: int) -> int:
        """The stream position of the first character read from `offset` on."""
        index = int(self._ends.searchsorted(offset, "right"))
        if index == len(self.runs):
            return self.after_text_before(offset)
        first, _, source_first, source_last, _ = self.runs[index].tolist()
        return min(source_last, source_first + max(0, offset - first))
