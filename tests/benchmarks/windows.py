"""Windows a second of Alg. 6, against the same cosines as a scipy sparse product.

python -m tests.benchmarks.windows
"""

from collections import defaultdict

import numpy as np
from scipy import sparse

from models_engine.learning.matrices import unit_rows
from models_engine.scd.influence import binomial_influence
from models_engine.scd.matrix import SCDMatrix
from models_engine.text.tokens import words
from tests.benchmarks.ranking import read_texts, timed
from tests.shared_data import DATA

WINDOWS = 30_000


def with_scipy(matrix, text, size):
    """The highest cosine of each whole window."""
    numbers = defaultdict(lambda: len(numbers), matrix.vocabulary)
    columns = np.lib.stride_tricks.sliding_window_view(np.array([numbers[word] for word in text], np.int32), size)
    weights = np.tile(binomial_influence(size).astype(np.float32), len(columns))
    starts = np.arange(len(columns) + 1, dtype=np.int32) * size
    windows = sparse.csr_array((weights, columns.flatten(), starts), shape=(len(columns), len(numbers)))
    windows.sum_duplicates()
    windows = unit_rows(windows)[:, : len(matrix.vocabulary)]
    by_word = unit_rows(matrix.probabilities.astype(np.float32)).T.tocsr()
    products = (windows[start : start + 1000] @ by_word for start in range(0, len(columns), 1000))
    return np.concatenate([product.toarray().max(axis=1) for product in products])


def main():
    labels = defaultdict(lambda: len(labels))
    train, test = (read_texts(DATA / f"scd/nave-kjv/{part}.jsonl.gz", labels) for part in ("train", "test"))
    matrix = SCDMatrix.build(
        (label, words(each.text[start:end])) for each in train for start, end, label in each.labelled
    )
    text = words("\n".join(each.text for each in test))[:WINDOWS]
    matrix.slide(text[:10], 9)
    for size in (9, 31, 101):
        ours, seconds = timed(matrix.slide, text, size)
        theirs, peer_seconds = timed(with_scipy, matrix, text, size)
        np.testing.assert_allclose(ours.similarities[size // 2 : -(size // 2)], theirs, atol=1e-4)
        rates = f"{len(text) / seconds:,.0f} a second, scipy {len(theirs) / peer_seconds:,.0f}"
        print(f"{size} words: {rates}: {peer_seconds / seconds:.1f} times as many")


if __name__ == "__main__":
    main()
