"""The SCD-word matrix and its cosine similarities (Kuhr, Alg. 1, 2 and 6). Words are folded by the caller."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from models_engine.data import Arrays
from models_engine.learning.matrices import batches, top_columns, unit_rows
from models_engine.learning.storage import pack_sparse, pack_strings, unpack_sparse, unpack_strings
from models_engine.scd.influence import Influence, binomial_influence


class Matches(NamedTuple):
    """Rows of the matrix and their cosines. The row is -1 where no description shares a word with the window."""

    rows: np.ndarray
    similarities: np.ndarray


@dataclass
class SCDMatrix:
    vocabulary: dict[str, int]
    # (descriptions, words). A row adds up to 1 unless its description has no words.
    probabilities: sparse.csr_array

    @classmethod
    def build(cls, windows: Iterable[tuple[int, Sequence[str]]], influence: Influence = binomial_influence) -> Self:
        """Alg. 1. Each window is a description's row number and the words around one of its places."""
        pairs = list(windows)
        rows = np.array([row for row, _ in pairs], int)
        sequences = [words for _, words in pairs]
        vocabulary = dict(zip(dict.fromkeys(chain.from_iterable(sequences)), count()))
        owners = sparse.csr_array(
            (np.ones(len(rows)), (rows, np.arange(len(rows)))), shape=(rows.max(initial=-1) + 1, len(rows))
        )
        sums = owners @ _window_vectors(sequences, vocabulary, influence)
        sums.data /= np.repeat(sums.sum(axis=1), np.diff(sums.indptr))
        return cls(vocabulary, sums)

    @cached_property
    def _by_word(self) -> sparse.csr_array:
        """The inverted index: (words, descriptions), with columns of unit length."""
        return unit_rows(self.probabilities.astype(np.float32)).T.tocsr()

    def most_similar(
        self, windows: Sequence[Sequence[str]], k: int = 1, influence: Influence = binomial_influence
    ) -> Matches:
        """Eq. 3.7: the k best descriptions of each window, best first, as arrays of the shape (windows, k).

        Unknown words lengthen a window's vector, so that a foreign vocabulary gives a low similarity.
        """
        by_word = self._by_word
        vectors = unit_rows(_window_vectors(windows, self.vocabulary, influence))[:, : by_word.shape[0]]
        rows, similarities = np.full((len(windows), k), -1), np.zeros((len(windows), k))
        for batch in batches(len(windows), by_word.shape[1]):
            best, cosines = top_columns((vectors[batch] @ by_word).toarray(), k)
            rows[batch, : best.shape[1]] = np.where(cosines > 0, best, -1)
            similarities[batch, : best.shape[1]] = np.minimum(cosines, 1)
        return Matches(rows, similarities)

    def select(self, words: Sequence[str], windows: int, k: int = 1) -> tuple[list[int], Matches]:
        """Alg. 2: the edges of so many windows of equal size, and the most probably suited descriptions of each."""
        edges = np.linspace(0, len(words), windows + 1).round().astype(int).tolist()
        return edges, self.most_similar([words[start:end] for start, end in pairwise(edges)], k)

    def slide(self, words: Sequence[str], size: int, influence: Influence = binomial_influence) -> Matches:
        """Alg. 6: the best description of the window around each word, as arrays of the shape (words,).

        The window of word i starts at i - size // 2. What lies beyond the ends of the text is left out.
        """
        from models_engine.scd.sliding import best_rows

        columns, width = _columns(words, self.vocabulary)
        return Matches(*best_rows(self._by_word, columns, width, influence(size)))

    def to_arrays(self) -> Arrays:
        return {"vocabulary": pack_strings(self.vocabulary), **pack_sparse("probabilities", self.probabilities)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(dict(zip(unpack_strings(arrays["vocabulary"]), count())), unpack_sparse("probabilities", arrays))


def _columns(words: Sequence[str], vocabulary: Mapping[str, int]) -> tuple[np.ndarray, int]:
    """The column of each word, and the number of columns. Unknown words get columns after the known ones."""
    fresh = count(len(vocabulary))
    numbers = {word: vocabulary[word] if word in vocabulary else next(fresh) for word in dict.fromkeys(words)}
    return np.fromiter(map(numbers.__getitem__, words), np.int32, len(words)), next(fresh)


def _window_vectors(
    windows: Sequence[Sequence[str]], vocabulary: Mapping[str, int], influence: Influence
) -> sparse.csr_array:
    columns, width = _columns(list(chain.from_iterable(windows)), vocabulary)
    sizes = [len(window) for window in windows]
    weights = np.concatenate([np.empty(0), *map(influence, sizes)])
    vectors = sparse.csr_array((weights, columns, np.cumsum([0, *sizes])), shape=(len(windows), width))
    vectors.sum_duplicates()
    return vectors
