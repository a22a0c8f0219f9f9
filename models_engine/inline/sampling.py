"""Which parts of a corpus to learn from, so that time and memory stay bounded however large it is."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from models_engine.data import NotReady, Text
from models_engine.inline.stream import BASE, OPEN, SPLIT, Stream, read, refusals, word_ranges
from models_engine.text.spans import Span, merge, subtract
from models_engine.text.tokens import WORD

MOST_WORDS = 220_000
LONGEST_EXCERPT = 20_000
# Undecided text around a decision teaches nothing, but the features look that far.
CONTEXT = 500
FEWEST_COMMENTS = 2
_MARKS = ("comments", "rejected_comments", "reviewed", "asides", "emphasis", "headings")
MARK_SOME = "Mark two or three comments, and suggestions for the rest of the text will follow."


def read_decided(texts: Sequence[Text]) -> tuple[list[tuple[Text, Span]], Stream]:
    """The stretches that the scholar has decided on, and their words."""
    if not any(text.comments for text in texts):
        raise NotReady(MARK_SOME)
    excerpts = decided_excerpts(texts)
    stream = read(excerpts, lemmata=True)
    if np.isin(stream.turn, (OPEN, SPLIT)).sum() < FEWEST_COMMENTS:
        raise NotReady(MARK_SOME)
    if not (stream.side[stream.word > 0] == BASE).any():
        raise NotReady("Mark two or three comments that follow some base text: so far all is commentary.")
    return excerpts, stream


def decided_excerpts(texts: Sequence[Text]) -> list[tuple[Text, Span]]:
    """In order. Where there are too many, a sample that prefers those with comments or rejections."""
    excerpts, ranks = [], []
    shuffle = random.Random(0)
    for text in texts:
        marks = [*text.comments, *refusals(text)]
        decided = merge([*text.reviewed, *marks])
        wide = merge((max(start - CONTEXT, 0), min(end + CONTEXT, len(text.text))) for start, end in decided)
        pieces = [piece for span in wide for piece in _cut(span)]
        unmarked = set(subtract(pieces, marks))
        finished = decided == [(0, len(text.text))]
        excerpts += [(text, piece) for piece in pieces]
        # Work in progress comes first, so that the latest decisions count in a corpus of any size.
        ranks += [(piece in unmarked, shuffle.random() * (1 if finished else 0.1)) for piece in pieces]
    chosen, words = [], 0.0
    for number in sorted(range(len(excerpts)), key=ranks.__getitem__):
        chosen.append(number)
        words += _estimated_words(*excerpts[number])
        if words > MOST_WORDS:
            break
    return list(_narrowed([excerpts[number] for number in sorted(chosen)]))


def _narrowed(excerpts: Sequence[tuple[Text, Span]]) -> Iterator[tuple[Text, Span]]:
    """Each excerpt with only the marks near it, so that reading it costs no more in a long document."""
    previous, edges = None, {}
    for text, (start, end) in excerpts:
        if text is not previous:
            previous, edges = text, {name: np.array(getattr(text, name), int).reshape(-1, 2).T for name in _MARKS}
        near: dict[str, Any] = {}
        for name, (starts, ends) in edges.items():
            numbers = np.flatnonzero((starts < end + CONTEXT) & (ends > start - CONTEXT))
            near[name] = [getattr(text, name)[number] for number in numbers.tolist()]
        yield replace(text, **near), (start, end)


def _cut(span: Span) -> list[Span]:
    return [(start, min(start + LONGEST_EXCERPT, span[1])) for start in range(*span, LONGEST_EXCERPT)]


def _estimated_words(text: Text, span: Span) -> float:
    start, end = span
    probe = min(end - start, 300)
    return (len(WORD.findall(text.text, start, start + probe)) + 1) * (end - start) / max(probe, 1)


def accepted_comments(excerpts: Sequence[tuple[Text, Span]], stream: Stream) -> tuple[np.ndarray, np.ndarray]:
    """The marked comments that begin in the stream: as ranges of words, and as rows of key, start and end."""
    ranges, places = [], []
    for (text, (start, end)), own in zip(excerpts, stream.excerpts(), strict=True):
        comments = [span for span in text.comments if start <= span[0] < end]
        ranges.append(word_ranges(comments, stream.start[own], stream.end[own]) + own.start)
        places += [(text.key, *span) for span in comments]
    return np.concatenate(ranges), np.array(places, np.int64).reshape(-1, 3)
