"""Why a suggestion was made: the words that weighed most, and the accepted passages most like it."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from models_engine.learning.matrices import keep_largest, row_numbers
from models_engine.learning.terms import TermIndex, Tokenized

MOST_WORDS = 5
MOST_SIMILAR = 3
# A word with less of the best word's weight explains nothing.
LEAST_SHARE = 0.2


def telling_words(
    tokens: Tokenized, rows: np.ndarray, labels: np.ndarray, weigh: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> list[list[str]]:
    """For each pair of passage and label, the weightiest words as they are spelled there.

    `weigh` gives the weight of each of an array of forms for the label beside it.
    """
    places = np.flatnonzero(tokens.is_word[tokens.numbers])
    _, firsts = np.unique(
        tokens.rows[places].astype(np.int64) * len(tokens.forms) + tokens.numbers[places], return_index=True
    )
    places = places[firsts]
    starts = np.searchsorted(tokens.rows[places], np.arange(tokens.passages + 1))
    shape = (tokens.passages, len(tokens.rows))
    words = sparse.csr_array((np.ones(len(places), np.float32), places, starts), shape=shape)[rows]
    words.data = weigh(tokens.numbers[words.indices], labels[row_numbers(words)])
    return [
        [tokens.spellings[tokens.spelled[place]] for place in best]
        for best in _best_columns(words, MOST_WORDS, LEAST_SHARE)
    ]


def similar_examples(
    words: sparse.csr_array, labels: np.ndarray, examples: sparse.csr_array, accepted: sparse.csr_array
) -> list[list[int]]:
    """For each row of `words`, the most similar examples among those that have the label beside it.

    A term here is a word together with a label, so one sparse product compares within all labels at once.
    """
    width = np.int64(words.shape[1])
    asked = labels[row_numbers(words)] * width + words.indices
    terms = TermIndex.fit(asked, None, len(labels))
    wanted = np.isin(accepted.indices, labels)
    owners = row_numbers(accepted)[wanted]
    known = examples[owners]
    columns = terms.find(accepted.indices[wanted][row_numbers(known)] * width + known.indices)
    shared = columns >= 0
    places = columns[shared], owners[row_numbers(known)[shared]]
    index = sparse.csr_array((known.data[shared], places), shape=(len(terms), examples.shape[0]))
    queries = sparse.csr_array((words.data, terms.find(asked), words.indptr), shape=(len(labels), len(terms)))
    return _best_columns(queries @ keep_largest(index, 32), MOST_SIMILAR, LEAST_SHARE)


def _best_columns(matrix: sparse.csr_array, k: int, least_share: float) -> list[list[int]]:
    """For each row, the columns of up to k positive values that come near its highest, best first."""
    best = keep_largest(matrix, k)
    rows = row_numbers(best)
    order = np.lexsort((best.indices, -best.data, rows))
    values = best.data[order]
    kept = (values > 0) & (values >= least_share * values[best.indptr[rows]])
    found: list[list[int]] = [[] for _ in range(matrix.shape[0])]
    for row, column in zip(rows[kept].tolist(), best.indices[order][kept].tolist(), strict=True):
        found[row].append(column)
    return found
