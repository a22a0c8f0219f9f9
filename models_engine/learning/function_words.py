"""Finding in a corpus itself the words that say nothing about a subject."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from models_engine.learning.matrices import column_counts

# A word is everywhere when it is in this share of the sections.
EVERYWHERE = 0.6
# A subject's words come in bursts. A function word reaches nearly as many sections as it would by chance.
COMMON, EVEN = 0.06, 0.8
FEWEST_SECTIONS = 6
# No language has more function words in its running text. A tiny or formulaic corpus may seem to.
MOST_OF_THE_TEXT = 0.65

# An edition's notes and translation are often in another language than it states. These words give that away.
_TELLTALES = {"en": "the and of", "de": "und der nicht das", "fr": "les des dans une pour", "it": "che della di gli"}
TELLTALE_SHARE = 0.015


def editors_languages(shares: Mapping[str, float]) -> list[str]:
    """Given each word's share of the running text."""
    return [tag for tag, told in _TELLTALES.items() if sum(shares.get(w, 0) for w in told.split()) >= TELLTALE_SHARE]


def function_words(counts: sparse.csr_array) -> np.ndarray:
    """Which columns of (sections, words) are frequent and evenly spread."""
    lengths, totals, spread = counts.sum(axis=1), counts.sum(axis=0), column_counts(counts)
    shares = totals / max(totals.sum(), 1)
    common = np.flatnonzero(spread >= max(COMMON * len(lengths), FEWEST_SECTIONS))
    sizes, repeats = np.unique(lengths, return_counts=True)
    by_chance = -np.expm1(-np.outer(shares[common], sizes)) @ repeats
    found = common[(spread[common] >= EVEN * by_chance) | (spread[common] > EVERYWHERE * len(lengths))]
    found = found[np.argsort(-totals[found], kind="stable")]
    return np.isin(np.arange(len(totals)), found[shares[found].cumsum() <= MOST_OF_THE_TEXT])
