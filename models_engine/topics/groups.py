"""Groups of similar passages, each with a label from its telling words: a start for a scholar with no notes yet."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from models_engine.data import NotReady
from models_engine.learning.matrices import (
    batches,
    column_counts,
    count_matrix,
    keep_largest,
    presence,
    scale_rows,
    unit_rows,
)
from models_engine.learning.tf_idf import idf, tf_idf
from models_engine.progress import Progress, no_progress
from models_engine.topics.vocabulary import TopicWords

MOST_GROUPS, MOST_MEMBERS, FEWEST_MEMBERS = 12, 10, 3
MOST_PASSAGES, MOST_CLUSTERS, ROUNDS, CENTRE_WORDS = 40_000, 200, 12, 30
FEWEST_WORDS, LABEL_WORDS = 3, 3
# A refrain or a formula is not a subject: passages this alike count as one.
REPEATED = 0.8


class Member(NamedTuple):
    passage: int
    similarity: float


class Group(NamedTuple):
    words: list[str]
    members: list[Member]

    @property
    def label(self) -> str:
        return ", ".join(self.words)


def group_passages(
    passages: Sequence[str], *, language: str = "", ignored: Collection[str] = (), progress: Progress = no_progress
) -> list[Group]:
    """Spherical k-means over tf-idf. The best clusters come first, each with its most typical passages."""
    numbers = np.arange(0, len(passages), len(passages) // MOST_PASSAGES + 1)
    vocabulary, bags = TopicWords.fit([passages[number] for number in numbers.tolist()], language, ignored)
    counts = presence(count_matrix(bags.rows, bags.words, (len(bags), len(vocabulary))))
    usable = np.diff(counts.indptr) >= (FEWEST_WORDS if np.median(bags.lengths if len(bags) else 0) > 3 else 1)
    counts, numbers = counts[usable], numbers[usable]
    if len(numbers) < 2 * FEWEST_MEMBERS:
        raise NotReady("There are too few passages without a description to group. Add more texts.")
    vectors = unit_rows(tf_idf(counts, idf(column_counts(counts), len(numbers))))
    clusters, similarities, centres = _cluster(vectors, progress)
    groups: list[Group] = []
    used: set[int] = set()
    for cluster in np.argsort(-np.bincount(clusters, similarities**2), kind="stable"):
        rows = np.flatnonzero((clusters == cluster) & (similarities > 0))
        rows = _without_repeats(vectors, rows[np.argsort(-similarities[rows], kind="stable")][: 5 * MOST_MEMBERS])
        # A word of the label must be in a good part of the passages that are shown.
        shared = column_counts(counts[rows])
        weights = centres[[cluster]].toarray()[0] * (shared >= max(len(rows) / 3, FEWEST_MEMBERS))
        label = [word for word in np.argsort(-weights)[:LABEL_WORDS].tolist() if weights[word]]
        rows = rows[np.diff(counts[rows][:, label].indptr) > 0]
        if len(rows) >= FEWEST_MEMBERS and label[0] not in used:
            used.add(label[0])
            members = [Member(int(numbers[row]), float(similarities[row])) for row in rows]
            groups.append(Group([vocabulary.spellings[word] for word in label], members))
        if len(groups) == MOST_GROUPS:
            break
    return groups


def _cluster(vectors: sparse.csr_array, progress: Progress) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
    """Each passage's cluster, its cosine with the centre, and the centres, which stay sparse."""
    size = vectors.shape[0]
    count = int(np.clip(size // 6, 2, MOST_CLUSTERS))
    centres = vectors[np.random.default_rng(0).choice(size, count, replace=False)]
    clusters, similarities = np.zeros(size, int), np.zeros(size, np.float32)
    for done in range(ROUNDS):
        progress(done / ROUNDS)
        for batch in batches(size, count):
            cosines = (vectors[batch] @ centres.T).toarray()
            clusters[batch], similarities[batch] = cosines.argmax(axis=1), cosines.max(axis=1)
        belonging = count_matrix(clusters, np.arange(size), (count, size))
        sums = keep_largest(belonging @ scale_rows(vectors, similarities > 0), CENTRE_WORDS)
        # The root keeps one frequent word from being all that a cluster is about.
        centres = unit_rows(sums.sqrt())
    return clusters, similarities, centres


def _without_repeats(vectors: sparse.csr_array, rows: np.ndarray) -> np.ndarray:
    cosines = (vectors[rows] @ vectors[rows].T).toarray()
    return rows[~(np.tril(cosines, -1) > REPEATED).any(axis=1)][:MOST_MEMBERS]
