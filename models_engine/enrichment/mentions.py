"""Whether a text names a description: the subject and object of a triple, or the words of a label."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from models_engine.enrichment.notes import Parts
from models_engine.learning.matrices import count_matrix, keep_where, presence, scale_rows
from models_engine.learning.terms import TermIndex, Tokenized
from models_engine.learning.tf_idf import tf_idf

# Short of 1, for rounding.
WHOLE = 0.999


@dataclass
class Mentions:
    language: str
    terms: TermIndex
    # (terms, names): each term's share of a name. Its terms are its stems and its pairs of neighbouring words.
    shares: sparse.csr_array
    # (descriptions, 3): the number of its first name, of its last name and of its predicate. A label is both names.
    parts: np.ndarray

    @classmethod
    def fit(cls, wordings: Sequence[Parts], language: str) -> Self:
        names: dict[str, int] = {}
        predicates: dict[Parts, int] = {(): 0}
        parts = [
            (
                names.setdefault(wording[0], len(names)),
                names.setdefault(wording[-1], len(names)),
                predicates.setdefault(wording[1:2], len(predicates)),
            )
            for wording in wordings
        ]
        rows, hashes = _terms(Tokenized.of(names), language)
        terms = TermIndex.fit(hashes, None, len(names))
        weights = tf_idf(presence(terms.count(rows, hashes, len(names))), terms.weights)
        shares = scale_rows(weights, 1 / np.maximum(weights.sum(axis=1), 1e-9)).T.tocsr()
        return cls(language, terms, shares, np.array(parts, np.int32))

    @cached_property
    def _ends(self) -> list[sparse.csr_array]:
        """(names, descriptions), for first names and for last names."""
        shape = (self.shares.shape[1], len(self.parts))
        return [count_matrix(self.parts[:, end], np.arange(len(self.parts)), shape) for end in (0, 1)]

    def covered(self, tokens: Tokenized) -> sparse.csr_array:
        """(texts, names): how much of each name a text has, from 0 to 1."""
        return presence(self.terms.count(*_terms(tokens, self.language), tokens.passages)) @ self.shares

    def named(self, covered: sparse.csr_array) -> sparse.csr_array:
        """(texts, descriptions): 1 where a text has both names in full."""
        names = presence(keep_where(covered, covered.data > WHOLE))
        return (names @ self._ends[0]).multiply(names @ self._ends[1]).tocsr()

    def names_in(self, descriptions: sparse.csr_array) -> sparse.csr_array:
        """(texts, names), from the texts' descriptions."""
        return presence(descriptions @ (self._ends[0] + self._ends[1]).T)


def _terms(tokens: Tokenized, language: str) -> tuple[np.ndarray, np.ndarray]:
    pair_rows, pairs = tokens.pairs()
    return np.concatenate([tokens.rows, pair_rows]), np.concatenate([tokens.stems(language)[tokens.numbers], pairs])
