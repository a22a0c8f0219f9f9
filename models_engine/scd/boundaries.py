"""Moving the boundaries between windows to where descriptions fit best (Kuhr, Alg. 4)."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from models_engine.learning.matrices import row_lengths
from models_engine.scd.influence import Influence, binomial_influence
from models_engine.scd.matrix import SCDMatrix

# While a window moves, it is compared only with so many of the rows that suited it best at the start.
SHORTLIST = 8
# The cosine of a window of a word or two is high by accident, so the sum would gain by shrinking windows to that.
LEAST_SHARE = 0.5


class Boundaries(NamedTuple):
    """Window i has the words from `edges[i]` to `edges[i + 1]`. Its row is -1 where no description shares a word."""

    edges: np.ndarray
    rows: np.ndarray
    similarities: np.ndarray


def optimise_windows(
    matrix: SCDMatrix, words: Sequence[str], edges: Sequence[int], influence: Influence = binomial_influence
) -> Boundaries:
    """A boundary moves by a word for as long as the similarities on its two sides strictly rise in sum."""
    edges = list(edges)
    shortlists = matrix.most_similar([words[start:end] for start, end in pairwise(edges)], SHORTLIST, influence).rows
    lengths = np.maximum(row_lengths(matrix.probabilities), 1e-12)
    columns = np.array([matrix.vocabulary.get(word, -1) for word in words], int)
    least = [max(round(LEAST_SHARE * (end - start)), 1) for start, end in pairwise(edges)]
    # No boundary passes the place where its neighbour began.
    reach = [(edges[max(window - 1, 0)], edges[min(window + 2, len(edges) - 1)]) for window in range(len(least))]
    tables = [
        _values(matrix, rows, columns[start:end]) / lengths[rows, None]
        for rows, (start, end) in zip(shortlists, reach, strict=True)
    ]

    @cache
    def best(window: int, start: int, end: int) -> float:
        first, last = reach[window]
        if end - start < least[window] or start < first or end > last:
            return -np.inf
        weights = influence(end - start)
        vector: dict[str, float] = Counter()  # type: ignore[assignment]
        for word, weight in zip(words[start:end], weights.tolist(), strict=True):
            vector[word] += weight
        products = tables[window][:, start - first : end - first] @ weights
        return float(products.max() / sum(weight * weight for weight in vector.values()) ** 0.5)

    def both_sides(boundary: int, at: int) -> float:
        return best(boundary - 1, edges[boundary - 1], at) + best(boundary, at, edges[boundary + 1])

    unsettled = set(range(1, len(edges) - 1))
    while unsettled:
        boundary = unsettled.pop()
        now = edges[boundary]
        total, at = max((both_sides(boundary, at), at) for at in (now - 1, now + 1))
        if total > both_sides(boundary, now) + 1e-9:
            edges[boundary] = at
            unsettled |= {near for near in (boundary - 1, boundary, boundary + 1) if 0 < near < len(edges) - 1}
    rows, similarities = matrix.most_similar([words[start:end] for start, end in pairwise(edges)], 1, influence)
    return Boundaries(np.array(edges), rows[:, 0], similarities[:, 0])


def _values(matrix: SCDMatrix, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """(rows, columns) of the matrix, and 0 where either is -1."""
    stored, values = matrix.probabilities, np.zeros((len(rows), len(columns)))
    for place, row in enumerate(rows[rows >= 0].tolist()):
        own = slice(stored.indptr[row], stored.indptr[row + 1])
        values[place] = stored.data[own] @ (stored.indices[own, None] == columns)
    return values
