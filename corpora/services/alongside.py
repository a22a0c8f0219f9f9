"""Keeping a second document in step with the one that is being read.

The two are pinned together once, from end to end. Each page takes its share of the second text from those pins, so
that pages which are set one by one, in any order, still give every character once.
"""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from corpora.models import Document, Page
from corpora.services.citations import Cited, Steps, VersionKey, citations, is_number, numbers_in
from corpora.services.places import page_at
from models_engine.spans import Span


def in_step(document: Document, page: Page, other: Document) -> list[tuple[Span, Span]]:
    """Rows that pair the stretches of a page with stretches of the other document."""
    ours, theirs = _pins(VersionKey.of(document.version), VersionKey.of(other.version))

    def opposite(offset: int) -> int:
        after = bisect_left(ours, offset)
        if ours[after] == offset:
            return theirs[after]
        share = (offset - ours[after - 1]) / (ours[after] - ours[after - 1])
        level = theirs[after - 1] + int(share * (theirs[after] - theirs[after - 1]))
        return min(next_passage(other, level), theirs[after])

    inside = range(bisect_left(ours, page.start), bisect_left(ours, page.end))
    last = other.version.length if page.end == document.version.length else opposite(page.end)
    edges = [(page.start, opposite(page.start)), *((ours[pin], theirs[pin]) for pin in inside), (page.end, last)]
    return [((a, b), (c, d)) for (a, c), (b, d) in pairwise(edges) if a < b or c < d]


def next_passage(document: Document, offset: int) -> int:
    """The first place from the offset on at which the text can be cut."""
    page = page_at(document.version_id, offset)
    return next((start for start, _, _ in page.passages if start >= offset), page.end)


class _Opening(NamedTuple):
    """Where a line, a paragraph or a numbered division begins."""

    start: int
    numbers: Steps
    labels: Steps
    kind: str


@lru_cache(maxsize=16)
def _pins(one: VersionKey, other: VersionKey) -> tuple[Sequence[int], Sequence[int]]:
    """Offsets that stand level, in each text, from their beginnings to their ends."""
    from models_engine.alignment import match_pinned

    places = [citations(key).places for key in (one, other)]
    # Paragraphs answer to lines only if there are as many of each.
    ours, theirs = (_openings(own, paragraphs_apart=len(places[0]) != len(places[1])) for own in places)
    # Numbers are what an edition shares with its translation. Words, as in "front 1.1", only tell repeated ones apart.
    sure = _unique_pairs(*([row.numbers if len(row.numbers) > 1 else None for row in own] for own in (ours, theirs)))
    sure |= _unique_pairs(*([(row.numbers, row.labels) for row in own] for own in (ours, theirs)))
    pins: list[tuple[int, int]] = []
    for here, there in match_pinned([row.numbers for row in ours], [row.numbers for row in theirs], sure):
        left, right = ours[here], theirs[there]
        if len(left.numbers) == 1 and {left.kind, right.kind} == {"line", "division"}:
            continue
        if not pins or (left.start > pins[-1][0] and right.start > pins[-1][1]):
            pins.append((left.start, right.start))
    pins = [(0, 0), *pins, (one.version.length, other.version.length)]
    return array("q", [pin[0] for pin in pins]), array("q", [pin[1] for pin in pins])


def _openings(places: Sequence[Cited], *, paragraphs_apart: bool) -> list[_Opening]:
    @cache
    def parted(within: Steps) -> tuple[Steps, Steps]:
        return numbers_in(within), tuple(step for step in within if not is_number(step))

    openings = []
    before: Steps = ()
    for place in places:
        upper, labels = parted(place.within)
        if before[: len(upper)] != upper:
            openings += [
                _Opening(place.start, upper[:depth], labels, "division")
                for depth in range(1, len(upper) + 1)
                if before[:depth] != upper[:depth]
            ]
        before = upper
        if is_number(place.last):
            before = (*upper, place.last if paragraphs_apart else place.last.removeprefix("¶"))
            openings.append(
                _Opening(place.start, before, labels, "division" if place.kind == "heading" else place.kind)
            )
        elif place.kind == "heading":
            openings.append(_Opening(place.start, (*upper, ""), place.steps, "heading"))
    return openings


def _unique_pairs(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> dict[int, int]:
    """By index, for the keys that stand once on each side."""
    counts = Counter(ours)
    once = {key for key, count in Counter(theirs).items() if count == 1 and counts[key] == 1 and key}
    there = {key: index for index, key in enumerate(theirs)}
    return {index: there[key] for index, key in enumerate(ours) if key in once}
