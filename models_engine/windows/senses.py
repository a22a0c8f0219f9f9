"""k-means over the contexts of hits (Seibicke, 4.3.1 and 4.7): to choose among classes, and to find senses."""

import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from models_engine.learning.matrices import count_matrix, unit_rows
from models_engine.learning.tf_idf import idf, tf_idf
from models_engine.text.analyser import analyser
from models_engine.text.tokens import fold
from models_engine.windows import rules
from models_engine.windows.contexts import Context

AROUND = 12
# A hit whose class is known holds its cluster in place as firmly as so many that are in doubt.
ANCHOR = 10.0
MOST_SENSES, HITS_PER_SENSE = 6, 4
DIMENSIONS = 24
TELLING_WORDS = 6


class Sense(NamedTuple):
    # Numbers of contexts, the most typical first.
    members: list[int]
    words: list[str]


def neighbours(context: Context) -> list[str]:
    first, last = rules.fixed(context, AROUND)
    near = [*range(first, context.keyword[0]), *range(context.keyword[1] + 1, last + 1)]
    words = (context.tokens[token] for token in near if context.is_word(token))
    return [word for word in words if fold(word) not in analyser(context.language).stop_words]


def vectors(contexts: Sequence[Context]) -> tuple[sparse.csr_array, list[str]]:
    """Tf-idf rows for the stems around each keyword, and a spelling for each column."""
    columns: dict[str, tuple[int, str]] = {}
    cells = [
        (row, columns.setdefault(analyser(context.language).term(word), (len(columns), word))[0])
        for row, context in enumerate(contexts)
        for word in neighbours(context)
    ]
    owners, stems = np.array(cells, int).reshape(-1, 2).T
    present = count_matrix(owners, stems, (len(contexts), len(columns) + 1)).sign()
    uses = present.sum(axis=0)
    # A word that occurs once joins no two contexts.
    rows = unit_rows(tf_idf(present, idf(uses, len(contexts)) * (uses > 1)))
    return rows, [spelling for _, spelling in columns.values()]


def _k_means(points: Any, weights: np.ndarray | None = None, **options: Any) -> Any:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    # Repeated passages can leave fewer distinct points than clusters, which does no harm.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return KMeans(random_state=0, **options).fit(points, sample_weight=weights)


def assign(words: sparse.csr_array, company: Sequence[Counter[int]], options: Sequence[Collection[int]]) -> list[int]:
    """One of its options for each hit. `company` counts the keywords of each class that stand near it.

    Each class has a cluster. It starts at the class's own keywords and at the hits that have no other option.
    """
    chosen = [min(own) for own in options]
    for rivals in {tuple(sorted(own)) for own in options if len(own) > 1}:
        rows = [row for row, own in enumerate(options) if set(own) <= set(rivals)]
        known = np.array([[set(options[row]) == {label} for label in rivals] for row in rows], np.float32)
        counts = np.array([[company[row][label] for label in rivals] for row in rows], np.float32)
        points = sparse.hstack([words[rows], unit_rows(sparse.csr_array(counts + known))], format="csr")
        seeds = (points.T @ known).T + np.eye(len(rivals), points.shape[1], words.shape[1], np.float32)
        seeds /= known.sum(axis=0)[:, None] + 1
        # The seeds stay among the points, so that no cluster is ever empty.
        weights = np.append(np.where(known.any(axis=1), ANCHOR, 1), np.full(len(rivals), ANCHOR))
        everything = sparse.vstack([points, sparse.csr_array(seeds)], format="csr")
        clusters = _k_means(everything, weights, n_clusters=len(rivals), init=seeds, n_init=1)
        # By direction, or a class with many hits, whose centre is the shortest, would take every doubtful one.
        centres = clusters.cluster_centers_
        nearest = (points @ (centres / np.linalg.norm(centres, axis=1, keepdims=True)).T).argmax(axis=1)
        for row, cluster in zip(rows, nearest, strict=True):
            if len(options[row]) == len(rivals):
                chosen[row] = rivals[cluster]
    return chosen


def senses(contexts: Sequence[Context]) -> list[Sense]:
    """Groups of hits that stand among similar words, the largest first."""
    from sklearn.utils.extmath import randomized_svd

    rows, spellings = vectors(contexts)
    count = min(MOST_SENSES, int(np.sqrt(len(contexts) / 2)), len(contexts) // HITS_PER_SENSE)
    clusters = np.zeros(len(contexts), int)
    if count > 1 and rows.count_nonzero():
        # Short contexts seldom share a word, so they are compared along the main directions of them all.
        left, sizes, _ = randomized_svd(rows, min(DIMENSIONS, 2 * count, *rows.shape), random_state=0)
        points = left * sizes
        points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
        clusters = _k_means(points, n_clusters=count, n_init=5).labels_
    found, overall = [], rows.mean(axis=0)
    for cluster, _ in Counter(clusters.tolist()).most_common():
        members = np.flatnonzero(clusters == cluster)
        centre = rows[members].mean(axis=0)
        telling = centre - overall if len(members) < len(contexts) else centre
        best = [column for column in np.argsort(-telling, kind="stable")[:TELLING_WORDS] if telling[column] > 0]
        typical = members[np.argsort(-(rows[members] @ centre), kind="stable")]
        found.append(Sense(typical.tolist(), [spellings[column] for column in best]))
    return found
