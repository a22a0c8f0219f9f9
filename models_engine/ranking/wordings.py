"""How far a passage is worded like a description. This needs no annotation at all."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from models_engine.learning.matrices import keep_largest, keep_where, power, presence, unit_rows, with_values
from models_engine.learning.vectors import Vectors

LABELS_PER_TERM = 64
# Above this share of its wording, a passage counts as naming a description.
NAMED = 0.6
# A word that holds less of a wording's pieces shares an ending with it, not a root.
LEAST_SHARE_OF_PIECES = 0.25


@dataclass
class Wordings:
    # (words, labels), with columns of unit length.
    words: sparse.csr_array
    # (pieces, labels): the share of a wording that each piece makes up.
    pieces: sparse.csr_array

    @classmethod
    def fit(cls, vectors: Vectors, punctuation: np.ndarray) -> Self:
        """`vectors` has a row for each label, and `punctuation` lists the columns that are no words."""
        words = unit_rows(keep_where(vectors.words, ~np.isin(vectors.words.indices, punctuation)))
        pieces = power(unit_rows(power(vectors.forms @ vectors.form_pieces, 0.5)), 2)
        return cls(keep_largest(words.T.tocsr(), LABELS_PER_TERM), keep_largest(pieces.T.tocsr(), LABELS_PER_TERM))

    def covered(self, words: sparse.csr_array) -> sparse.csr_array:
        """(passages, labels): the share of the wording that occurs in the passage, rare words counting more."""
        return presence(words) @ power(self.words, 2)

    def form_matches(self, vectors: Vectors) -> sparse.csr_array:
        """(forms, labels): finds a wording inside compounds and behind endings that the stemmer does not know."""
        shares = presence(vectors.form_pieces) @ self.pieces
        return power(keep_largest(keep_where(shares, shares.data > LEAST_SHARE_OF_PIECES), 8), 2)

    def signals(self, vectors: Vectors, form_matches: sparse.csr_array) -> dict[str, sparse.csr_array]:
        pieces = presence(vectors.forms) @ form_matches
        return {
            "wording_covered": self.covered(vectors.words),
            "wording_cosine": vectors.words @ self.words,
            "wording_pieces": with_values(pieces, np.minimum(pieces.data, 1.2)),
        }
