"""Weighing terms by how often a passage has them, and by how few passages do."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    # The commentary tagger has no sparse matrix, and would start a quarter of a second later.
    from scipy import sparse

# The weight of a term that every passage has.
LEAST_WEIGHT = 0.2


def idf(uses: np.ndarray, passages: int) -> np.ndarray:
    """The smoothed inverse document frequency of each term."""
    return (LEAST_WEIGHT + np.log((1 + passages) / (1 + np.minimum(uses, passages)))).astype(np.float32)


def tf_idf(counts: "sparse.csr_array", weights: np.ndarray) -> "sparse.csr_array":
    """Counts (passages, terms), taken sublinearly, times each term's weight."""
    values = (1 + np.log(counts.data)) * weights[counts.indices]
    return type(counts)((values, counts.indices, counts.indptr), shape=counts.shape)
