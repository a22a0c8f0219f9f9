"""How the scholar uses each label, whatever the passage."""

import numpy as np
from scipy import sparse

from models_engine.learning.matrices import (
    batches,
    column_counts,
    count_matrix,
    keep_where,
    presence,
    row_lengths,
    row_numbers,
)
from models_engine.ranking.wordings import NAMED, Wordings

HABITS = ("frequency", "clustering", "likeness", "alone", "usual_length", "naming_trust", "namings", "rejected_share")


def lengths(words: sparse.csr_array) -> np.ndarray:
    return np.log1p(np.diff(words.indptr))


def measure_habits(
    words: sparse.csr_array,
    owners: np.ndarray,
    accepted: sparse.csr_array,
    rejected: sparse.csr_array,
    wordings: Wordings,
) -> np.ndarray:
    """(labels, habits), from the examples' words, documents and labels. All are smoothed for rare labels."""
    uses, refusals, company = column_counts(accepted), column_counts(rejected), np.diff(accepted.indptr)
    documents = count_matrix(owners[row_numbers(accepted)], accepted.indices, (owners.max(initial=0) + 1, len(uses)))
    named_right, named_judged = np.zeros((2, len(uses)))
    for batch in batches(len(company), 200):
        covered = wordings.covered(words[batch])
        named = presence(keep_where(covered, covered.data > NAMED))
        named_right += named.multiply(accepted[batch]).sum(axis=0)
        named_judged += (company[batch] > 0) @ named + (company[batch] == 0) @ named.multiply(rejected[batch])
    sizes = lengths(words)
    habits = {
        "frequency": np.log((uses + 0.5) / (np.count_nonzero(company) + 1)),
        # Uses per document, and the mean cosine between two of its examples.
        "clustering": np.log1p(uses) - np.log1p(column_counts(documents)),
        "likeness": np.maximum(row_lengths(accepted.T.tocsr() @ words) ** 2 - uses + 0.1, 0) / (uses * (uses - 1) + 1),
        "alone": (1 / np.maximum(company, 1) @ accepted + 0.5) / (uses + 1),
        "usual_length": (sizes @ accepted + sizes.sum() / max(len(sizes), 1)) / (uses + 1),
        # How often it is right where its wording occurs.
        "naming_trust": (named_right + 0.4) / (named_judged + 1),
        "namings": np.log1p(named_judged),
        "rejected_share": refusals / (uses + refusals + 2),
    }
    return np.column_stack([habits[name] for name in HABITS]).astype(np.float32)
