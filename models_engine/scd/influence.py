"""How much each word of a window weighs (Kuhr, eq. 2.2)."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

# Given a window's size, the weight of each of its words. The weights add up to 1.
Influence = Callable[[int], np.ndarray]


@lru_cache(maxsize=512)
def binomial_influence(size: int) -> np.ndarray:
    """The binomial distribution with n = size - 1 and q = 1/2. The array is shared, so it is read-only."""
    # In logarithms, as the coefficients overflow beyond about a thousand words.
    steps = np.arange(1, max(size, 1))
    logs = np.concatenate([[0.0], np.cumsum(np.log((size - steps) / steps))])
    weights = np.exp(logs - logs.max())[:size]
    weights /= weights.sum()
    weights.flags.writeable = False
    return weights


def even_influence(size: int) -> np.ndarray:
    """For a passage that a scholar marked, where the middle matters no more than the ends."""
    return np.full(size, 1 / max(size, 1))
