"""What the terms of one view say about each label. All matrices here are sparse, as (terms, labels)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from models_engine.learning.matrices import (
    column_counts,
    keep_largest,
    power,
    presence,
    row_numbers,
    unit_rows,
    with_values,
)
from models_engine.learning.tf_idf import LEAST_WEIGHT

# A term points to no more than so many labels, so a passage costs the same in a corpus of any size.
LABELS_PER_TERM = 48
ROUNDS = 6
# A term is taken to have occurred so often without any label, so that one coincidence proves little.
DOUBT = 3.0
# The chance of a label that no term triggers.
LEAK = 0.002
CELLS_AT_ONCE = 2_000_000


@dataclass
class Profile:
    centroids: sparse.csr_array
    # The sixth power of the share of a term's examples that have the label. The root of a sum is nearly the maximum.
    shares: sparse.csr_array
    # -log(1 - p), where p is the chance that the term alone brings the label about.
    triggers: sparse.csr_array

    @classmethod
    def fit(cls, terms: sparse.csr_array, labels: sparse.csr_array, rarity: np.ndarray) -> Self:
        """From the examples' terms and labels. `rarity` is each term's inverse document frequency."""
        by_label = labels.T.tocsr()
        # A few examples cannot show that a word like "the" means nothing, but its frequency in all the texts can.
        uses = column_counts(terms) + DOUBT + (60 * np.exp(LEAST_WEIGHT - rarity)).astype(np.float32)
        sums = by_label @ terms
        centroids = unit_rows(with_values(sums, sums.data * rarity[sums.indices])).T.tocsr()
        shares, triggers = _shares_and_triggers(terms, by_label, uses)
        return cls(
            keep_largest(centroids, 2 * LABELS_PER_TERM),
            power(keep_largest(shares, LABELS_PER_TERM // 2), 6),
            keep_largest(triggers, LABELS_PER_TERM),
        )

    def signals(self, terms: sparse.csr_array, view: str) -> dict[str, sparse.csr_array]:
        """Each as (passages, labels)."""
        present = presence(terms)
        triggered = present @ self.triggers
        return {
            f"{view}_centroid": terms @ self.centroids,
            f"{view}_best": power(present @ self.shares, 1 / 6),
            f"{view}_trigger": with_values(triggered, np.sqrt(-np.expm1(-triggered.data))),
        }


def _shares_and_triggers(
    terms: sparse.csr_array, by_label: sparse.csr_array, uses: np.ndarray
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """A noisy-or model, fitted by expectation maximisation.

    The terms of an example share the credit for its label, so a word that only keeps company with a telling one
    loses its weight. Only examples with the label are visited, and labels are taken a group at a time.
    """
    width = terms.shape[1]
    groups = (by_label @ np.diff(terms.indptr).astype(float)).cumsum() // CELLS_AT_ONCE
    shares, triggers = [], []
    for labels in np.split(np.arange(by_label.shape[0]), np.flatnonzero(np.diff(groups)) + 1):
        members = by_label[labels]
        cells = terms[members.indices]
        annotations = row_numbers(cells)
        keys, links = np.unique(
            row_numbers(members)[annotations].astype(np.int64) * width + cells.indices, return_inverse=True
        )
        rows, columns = (part.astype(np.int32) for part in np.divmod(keys, max(width, 1)))
        involved = sparse.csr_array(
            (np.ones(len(links), np.float32), links, cells.indptr), shape=(members.nnz, len(keys))
        )
        share = np.bincount(links, minlength=len(keys)).astype(np.float32) / uses[columns]
        chance = share / 10
        for _ in range(ROUNDS):
            explained = -np.expm1(involved @ np.log1p(-chance) - LEAK)
            chance = np.minimum(chance * (involved.T @ (1 / explained)) / uses[columns], 0.98)
        shape, kept = (len(labels), width), chance > 1e-3
        shares.append(sparse.csr_array((share, (rows, columns)), shape=shape))
        triggers.append(sparse.csr_array((-np.log1p(-chance[kept]), (rows[kept], columns[kept])), shape=shape))
    return sparse.vstack(shares, format="csr").T.tocsr(), sparse.vstack(triggers, format="csr").T.tocsr()
