"""From a range of words to the characters of a suggestion: each punctuation mark goes to the side it belongs to."""

from bisect import bisect_right

import numpy as np
import regex

from models_engine.data import Proposal, Text
from models_engine.inline.stream import UNKNOWN, Stream
from models_engine.text.spans import Span, merge, trim

# What leads into the next word: all on its line, or what touches it after a space along with loose opening marks.
_LEADING = regex.compile(r"(?r)(?:\n[^\n]*|(?:\s+[\p{Ps}«‹§¶&]+)*\s+\S*|[\p{Ps}\p{Pi}]*)\Z")


def without_asides(text: Text) -> str:
    """The text with spaces in place of its asides."""
    pieces, done = [], 0
    for start, end in merge(text.asides):
        pieces += [text.text[done:start], " " * (end - start)]
        done = end
    return "".join([*pieces, text.text[done:]])


def character_spans(text: Text, start: np.ndarray, end: np.ndarray, ranges: np.ndarray) -> list[Span]:
    """`start` and `end` are those of the text's stream. No span reaches into text that was decided on."""
    visible = without_asides(text)
    decided = merge([*text.reviewed, *text.comments])
    decided_ends = [stop for _, stop in decided]

    def cut(gap: int) -> int:
        if gap == 1:
            return int(start[0])
        if gap == len(start) - 1:
            return int(end[-1])
        leading = _LEADING.search(visible, end[gap - 1], start[gap])
        return leading.start() if leading else int(start[gap])

    spans = []
    for first, stop in ranges.tolist():
        left, right = cut(first), cut(stop)
        following = bisect_right(decided_ends, start[first])
        if following:
            left = max(left, decided_ends[following - 1])
        if following < len(decided):
            right = min(right, decided[following][0])
        spans.append(trim(visible, (left, right)))
    return spans


def runs_of(marked: np.ndarray) -> np.ndarray:
    """The ranges of consecutive marked words."""
    return np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)


def propose_runs(text: Text, stream: Stream, marked: np.ndarray, scores: np.ndarray) -> list[Proposal]:
    """For methods that label each word of one text: every run of undecided marked words, with its mean score."""
    ranges = runs_of(marked & (stream.side == UNKNOWN))
    means = np.diff(np.r_[0, np.cumsum(scores)][ranges]) / np.diff(ranges)
    spans = character_spans(text, stream.start, stream.end, ranges)
    return [Proposal(*span, score) for span, score in zip(spans, means.clip(0, 1).ravel().tolist(), strict=True)]
