"""Which documents carry which descriptions, and how alike two sets of descriptions are."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from models_engine.data import Labelled, NotReady, Place, Text
from models_engine.learning.matrices import batches, unit_rows
from models_engine.learning.reading import label_matrix
from models_engine.text.tokens import words

# A label alone, or a subject, a predicate and an object.
Parts = tuple[str, ...]


@dataclass
class Notes:
    """The descriptions of whole documents. Rows are the documents that have any, columns are descriptions."""

    labels: np.ndarray
    # For each document, its key and the span of its opening, which is what a link to it shows.
    places: np.ndarray
    carried: sparse.csr_array
    # (descriptions, slots), such that the product of two rows is the `s` of eq. 5.2.
    slots: sparse.csr_array

    @classmethod
    def of(cls, texts: Sequence[Text], wordings: Mapping[int, Parts]) -> Self:
        """Every text must have a description, as those from `described` do."""
        labels = np.array(sorted(wordings), np.int64)
        places = np.array([(text.key, *(text.passages or [(0, 0)])[0]) for text in texts], np.int64)
        carried = on_whole(texts, labels)
        return cls(labels, places, carried, _slots([wordings[label] for label in labels.tolist()]))

    @cached_property
    def carriers(self) -> sparse.csr_array:
        """(descriptions, documents)"""
        return self.carried.T.tocsr()

    def rows_of(self, texts: Sequence[Text]) -> np.ndarray:
        """The row of each text, or -1."""
        rows = {key: row for row, key in enumerate(self.places[:, 0].tolist())}
        return np.array([rows.get(text.key, -1) for text in texts], int)

    def sources(self, rows: Iterable[int]) -> list[Place]:
        return [Place(*self.places[row].tolist()) for row in rows]

    def t_similarities(self, own: np.ndarray, documents: np.ndarray) -> np.ndarray:
        """Eq. 5.5, between the descriptions in the columns `own` and those of each of the documents."""
        if not len(own) or not len(documents):
            return np.zeros(len(documents))
        theirs = self.carried[documents]
        by_slot, starts = self.slots[theirs.indices].T.tocsr(), theirs.indptr[:-1]
        best_of_theirs, sum_of_ours = np.zeros(theirs.nnz), np.zeros(len(documents))
        for batch in batches(len(own), theirs.nnz):
            scores = (self.slots[own[batch]] @ by_slot).toarray()
            best_of_theirs = np.maximum(best_of_theirs, scores.max(axis=0))
            sum_of_ours += np.maximum.reduceat(scores, starts, axis=1).sum(axis=0)
        return (sum_of_ours / len(own) + np.add.reduceat(best_of_theirs, starts) / np.diff(theirs.indptr)) / 2


def described(texts: Sequence[Text], wordings: Mapping[int, Parts]) -> list[Text]:
    """The texts that have something to pass on."""
    found = [text for text in texts if any(label in wordings for label in _whole(text, text.labelled))]
    if not found:
        raise NotReady("No document is described as a whole.")
    return found


def on_whole(texts: Sequence[Text], labels: np.ndarray, *, rejected: bool = False) -> sparse.csr_array:
    """(texts, labels): what was accepted, or rejected, for each text as a whole."""
    columns = {label: column for column, label in enumerate(labels.tolist())}
    pairs = [
        (row, columns.get(label, -1))
        for row, text in enumerate(texts)
        for label in _whole(text, text.rejected_labels if rejected else text.labelled)
    ]
    return label_matrix(pairs, (len(texts), len(labels)))


def columns_in(matrix: sparse.csr_array, row: int) -> np.ndarray:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def _whole(text: Text, items: Iterable[Labelled]) -> list[int]:
    return [label for start, end, label in items if (start, end) == (0, len(text.text))]


def _slots(wordings: Sequence[Parts]) -> sparse.csr_array:
    """A triple fills three slots, so two agree by thirds. A label fills one for each word, and matches no triple."""
    numbers: dict[tuple[int, str], int] = {}
    pairs = []
    for row, parts in enumerate(wordings):
        if len(parts) == 3:
            slots = [(place, part.casefold()) for place, part in enumerate(parts)]
        else:
            slots = [(-1, word) for word in words(parts[0]) or parts]
        pairs += [(row, numbers.setdefault(slot, len(numbers))) for slot in slots]
    return unit_rows(label_matrix(pairs, (len(wordings), len(numbers))))
