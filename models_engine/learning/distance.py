"""The Hellinger distance (eq. 2.12) between distributions that lie along the last axis."""

import numpy as np

from models_engine.learning.matrices import batches


def hellinger(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """From 0 (the same) to 1 (nothing shared). The other axes broadcast."""
    return np.sqrt(((np.sqrt(a) - np.sqrt(b)) ** 2).sum(axis=-1) / 2)


def all_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(len(a), len(b)), so for few rows only."""
    return _from_overlap(np.sqrt(a) @ np.sqrt(b).T)


def nearest(
    queries: np.ndarray, mixtures: np.ndarray, k: int, *, exclude: np.ndarray | None = None, farthest: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The k closest rows of `mixtures` for each query, and their distances: both (queries, k), closest first.

    `exclude` names one row for each query that it must not find, usually itself. k shrinks to what there is.
    """
    k = max(min(k, len(mixtures) - (exclude is not None)), 0)
    rows, distances = np.zeros((len(queries), k), int), np.zeros((len(queries), k), np.float32)
    roots, sign = np.sqrt(mixtures).T, 1 if farthest else -1
    for batch in batches(len(queries) if k else 0, len(mixtures)):
        costs = sign * np.sqrt(queries[batch]) @ roots
        if exclude is not None:
            costs[np.arange(len(costs)), exclude[batch]] = np.inf
        best = np.sort(np.argpartition(costs, k - 1, axis=1)[:, :k], axis=1)
        order = np.argsort(np.take_along_axis(costs, best, axis=1), axis=1, kind="stable")
        rows[batch] = np.take_along_axis(best, order, axis=1)
        distances[batch] = _from_overlap(sign * np.take_along_axis(costs, rows[batch], axis=1))
    return rows, distances


def _from_overlap(overlap: np.ndarray) -> np.ndarray:
    return np.sqrt(np.clip(1 - overlap, 0, 1))
