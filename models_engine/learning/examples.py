"""What the scholar's decisions say about places and passages, and how they are divided for cross-validation."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from models_engine.data import Labelled, Text
from models_engine.text.spans import Span, overlap, subtract, trim

FOLDS = 5
Item = TypeVar("Item")


class Example(NamedTuple):
    """A place in the text with the given index, and the labels that were accepted and rejected exactly there."""

    text: int
    span: Span
    accepted: list[int]
    rejected: list[int]


def decided_places(texts: Sequence[Text], labels: Container[int]) -> list[Example]:
    """In reading order. Labels that no longer exist are left out."""
    examples = []
    for number, text in enumerate(texts):
        decided: dict[Span, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, items in enumerate((text.labelled, text.rejected_labels)):
            for start, end, label in items:
                if label in labels and all(label not in seen for seen in decided[start, end]):
                    decided[start, end][side].append(label)
        examples += [Example(number, span, *decided[span]) for span in sorted(decided)]
    return examples


def quote(text: Text, span: Span) -> str:
    """The words of a place, without its asides."""
    # Asides do not overlap, so only the last one that starts earlier can reach into the place.
    near = text.asides[max(bisect_left(text.asides, (span[0],)) - 1, 0) : bisect_left(text.asides, (span[1],))]
    if not near:
        return text.text[span[0] : span[1]]
    return " ".join(text.text[start:end] for start, end in subtract([span], near))


def open_passages(text: Text) -> list[Span]:
    """The passages that can take a suggestion, without any aside at their ends."""
    if not text.asides:
        return text.passages
    pieces = [trim(text.text, piece) for piece in subtract(text.passages, text.asides)]
    pieces = [(start, end) for start, end in pieces if start < end]
    inside = (pieces[bisect_left(pieces, (start,)) : bisect_left(pieces, (end,))] for start, end in text.passages)
    return [(own[0][0], own[-1][1]) for own in inside if own]


def labels_on(passages: Sequence[Span], items: Iterable[Labelled]) -> Iterator[tuple[int, int]]:
    """Pairs of a passage's index and a label, where half of the passage or half of the label's place is shared."""
    starts, ends = [start for start, _ in passages], [end for _, end in passages]
    for start, end, label in items:
        for index in range(bisect_right(ends, start), bisect_left(starts, end)):
            if 2 * overlap(passages[index], (start, end)) >= min(end - start, ends[index] - starts[index]):
                yield index, label


def sections(examples: Sequence[Example]) -> np.ndarray:
    """A number for each example. A section is held out as a whole, since neighbouring places share their words.

    It is a document, or a stretch of one where that holds more than a tenth of the examples.
    """
    owners = np.array([example.text for example in examples], int)
    places = np.arange(len(owners)) - np.searchsorted(owners, owners)
    return np.cumsum(places % max(len(owners) // (2 * FOLDS), 1) == 0) - 1


def spread(items: Sequence[Item], most: int) -> Sequence[Item]:
    """At most so many of the items, evenly spaced."""
    return items if len(items) <= most else [items[place * len(items) // most] for place in range(most)]
