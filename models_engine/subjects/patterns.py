"""What decisions teach about concepts beyond the description ranker's evidence.

Subjects come several to a text, and are named in compounds, so this looks at pieces of words and at their company.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import log_softmax

from models_engine.learning.matrices import (
    column_counts,
    keep_largest,
    presence,
    scale_rows,
    scatter,
    unit_rows,
    with_values,
)
from models_engine.learning.vectors import Vectors, Views

SIGNALS = ("contest", "company", "akin", "piece_centroid", "piece_share", "piece_odds", "implied", "trusted")
LABELS_PER_TERM = 32
# A piece's labels are smoothed towards those of the whole corpus, as if by so many more examples.
SMOOTHING = 3.0
SOFTMAX_STEPS, SOFTMAX_PENALTY, LONGEST_MOVE = 6, 0.1, 2.0


@dataclass
class Patterns:
    # A softmax regression among the commonest labels, in which they compete.
    common: np.ndarray
    contest: Views
    priors: np.ndarray
    # (labels, labels): how often one comes with another, and how alike their examples are.
    company: sparse.csr_array
    akin: sparse.csr_array
    # (pieces, labels)
    piece_centroids: sparse.csr_array
    piece_shares: sparse.csr_array
    piece_odds: sparse.csr_array
    # (concepts, labels): which labels were accepted where a concept was named. It is a learned relevance.
    implied: sparse.csr_array
    trust: sparse.csr_array

    @classmethod
    def fit(
        cls, vectors: Vectors, accepted: sparse.csr_array, named: sparse.csr_array, common: np.ndarray, own: np.ndarray
    ) -> Self:
        """`named` is (examples, concepts), and `own` has each label's column in it."""
        uses, by_label = column_counts(accepted), accepted.T.tocsr()
        priors = (uses + 0.5) / (uses + 0.5).sum()
        pieces = vectors.forms @ vectors.form_pieces
        centroids = unit_rows(by_label @ pieces)
        together = (by_label @ presence(pieces)).T.tocsr()
        kept = keep_largest(together, LABELS_PER_TERM)
        words = unit_rows(keep_largest(by_label @ vectors.words, 200))
        implied = scale_rows((by_label @ named).T.tocsr(), 1 / (named.sum(axis=0) + 1))
        trust = (named[:, own].multiply(accepted).sum(axis=0) + 0.4) / (named.sum(axis=0)[own] + 1)
        return cls(
            common,
            _softmax(vectors.without_pairs(), accepted[:, common].toarray(), np.log(priors[common])),
            priors,
            _others(scale_rows(by_label @ accepted, 1 / (uses + SMOOTHING))),
            _others(words @ keep_largest(words.T.tocsr(), LABELS_PER_TERM)),
            keep_largest(centroids.T.tocsr(), LABELS_PER_TERM),
            scale_rows(kept, 1 / (together.sum(axis=1) + SMOOTHING)),
            with_values(kept, np.log1p(kept.data / (SMOOTHING * priors[kept.indices]))),
            keep_largest(implied, LABELS_PER_TERM),
            sparse.csr_array((trust, (own, np.arange(len(own)))), shape=implied.shape),
        )

    def signals(self, vectors: Vectors, named: sparse.csr_array) -> dict[str, sparse.csr_array]:
        """Each of the shape (passages, labels), and 0 where there is nothing to say."""
        pieces = vectors.forms @ vectors.form_pieces
        mean = scale_rows(pieces, 1 / np.maximum(pieces.sum(axis=1), 1e-3))
        logs = vectors.without_pairs().times(self.contest) + np.log(self.priors[self.common])
        logs = log_softmax(logs, axis=1) if logs.size else logs
        columns = np.tile(self.common, (len(vectors), 1))
        chances = keep_largest(scatter(columns, np.exp(logs), len(self.priors)), 8)
        shares = mean @ self.piece_shares
        return {
            "contest": scatter(columns, np.maximum(logs + 10, 0), len(self.priors)),
            "company": chances @ self.company,
            "akin": chances @ self.akin,
            "piece_centroid": pieces @ self.piece_centroids,
            "piece_share": with_values(shares, np.log1p(1000 * shares.data)),
            "piece_odds": mean @ self.piece_odds,
            "implied": named @ self.implied,
            "trusted": named @ self.trust,
        }


def _others(square: sparse.csr_array) -> sparse.csr_array:
    return keep_largest(sparse.csr_array(square - sparse.diags_array(square.diagonal())), LABELS_PER_TERM)


def _softmax(vectors: Vectors, labels: np.ndarray, offsets: np.ndarray) -> Views:
    """Conjugate gradients on the dual problem, each with one Newton step along its direction."""
    weights = (labels.sum(axis=1, keepdims=True) > 0).astype(np.float32)
    targets = labels / np.maximum(labels.sum(axis=1, keepdims=True), 1)
    dual, direction, moved = np.zeros((3, *labels.shape), np.float32)
    scores, earlier = dual + offsets, np.inf
    for _ in range(SOFTMAX_STEPS if labels.shape[1] > 1 else 0):
        chances = np.exp(log_softmax(scores, axis=1)) * weights
        slope = targets - chances - SOFTMAX_PENALTY * dual
        # Without their mean the slopes leave the kernel's one large eigenvalue alone, and steps can be long.
        slope -= slope.mean(axis=0)
        image = vectors.times(vectors.sums(slope))
        image -= image.mean(axis=0)
        steepness = np.vdot(slope, image) + 1e-12
        direction, moved = slope + steepness / earlier * direction, image + steepness / earlier * moved
        spread = np.vdot(chances, moved**2) - ((chances * moved).sum(axis=1) ** 2).sum()
        length = np.vdot(slope, moved) / (spread + SOFTMAX_PENALTY * np.vdot(direction, moved) + 1e-12)
        # The curvature holds only near the present scores.
        length = min(length, LONGEST_MOVE / max(np.abs(moved).max(axis=1).mean(), 1e-6))
        dual, scores, earlier = dual + length * direction, scores + length * moved, steepness
    return vectors.sums(dual)
