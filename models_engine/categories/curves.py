"""The similarity of each window of a text to the corpus (Alg. 2 and 4), and examples of it for the four categories."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from models_engine.categories.hmms import Category
from models_engine.learning.distance import nearest
from models_engine.progress import Progress, no_progress
from models_engine.scd.boundaries import optimise_windows
from models_engine.scd.influence import even_influence
from models_engine.scd.matrix import Matches, SCDMatrix

# A text as the stems of each passage, without function words.
Stems = Sequence[Sequence[str]]

# A window is whole passages with at least so many stems.
WINDOW = 10
EXAMPLES = 24
# Of the parts of a corpus, this share is left out as similar, and as many as unrelated.
LEFT_OUT = 0.15
LONGEST_EXAMPLE = 60
BATCH = 500


def group(sizes: Sequence[int], least: int) -> list[int]:
    """The edges of consecutive groups whose sizes add up to `least` or more. A smaller remainder joins the last."""
    edges, total = [0], 0
    for end, size in enumerate(sizes, 1):
        total += size
        if total >= least:
            edges.append(end)
            total = 0
    return [*(edges[:-1] or [0]), len(sizes)]


def window_edges(text: Stems) -> list[int]:
    return group(list(map(len, text)), WINDOW)


def windows_of(text: Stems) -> list[list[str]]:
    return [list(chain.from_iterable(text[start:end])) for start, end in pairwise(window_edges(text))]


def matrix_of(parts: Sequence[Stems]) -> SCDMatrix:
    """Each window is a description of its own, as each extracted triple was in the case study."""
    return SCDMatrix.build(enumerate(window for part in parts for window in windows_of(part)), even_influence)


def curve(matrix: SCDMatrix, text: Stems, *, optimise: bool, progress: Progress = no_progress) -> Matches:
    """For each window, the best row and its cosine."""
    windows, found = windows_of(text), []
    for first in range(0, len(windows), BATCH):
        progress(first / len(windows))
        batch = windows[first : first + BATCH]
        if optimise and all(batch):
            edges = np.cumsum([0, *map(len, batch)]).tolist()
            found.append(optimise_windows(matrix, list(chain.from_iterable(batch)), edges, even_influence)[1:])
        else:
            rows, similarities = matrix.most_similar(batch, 1, even_influence)
            found.append((rows[:, 0], similarities[:, 0]))
    return Matches(*map(np.concatenate, zip(*found, strict=True)))


def examples(
    parts: Sequence[Stems], sample: np.ndarray, mixtures: np.ndarray
) -> tuple[SCDMatrix, dict[Category, list[Stems]]]:
    """Texts of each category, made from three or more parts of the corpus, and the matrix to score them against.

    `mixtures` has the topics of the parts that `sample` names.
    """
    rng, count = np.random.default_rng(0), int(np.clip(LEFT_OUT * len(parts), 1, EXAMPLES))
    farthest = sample[nearest(mixtures.mean(axis=0, keepdims=True), mixtures, count, farthest=True)[0][0]]
    others = rng.permutation(np.setdiff1d(np.arange(len(parts)), farthest))
    similar, unrelated, known = (
        [parts[row][:LONGEST_EXAMPLE] for row in rows] for rows in (others[:count], farthest, others[count:][:EXAMPLES])
    )
    fresh = [passage for part in similar for passage in part]
    return matrix_of([parts[row] for row in others[count:]]), {
        Category.SIMILAR: similar,
        Category.EXTENDING: [
            [*part, *unrelated[number % count][: max(round(len(part) * rng.uniform(0.3, 1)), 1)]]
            for number, part in enumerate(known)
        ],
        Category.REVISED: [_revise(part, fresh, rng) for part in known],
        Category.UNRELATED: unrelated,
    }


def _revise(text: Stems, fresh: Stems, rng: np.random.Generator) -> Stems:
    share = rng.uniform(0.1, 0.4)
    revised: list[Sequence[str]] = []
    for passage in text:
        other = fresh[int(rng.integers(len(fresh)))]
        revised += [[other], [passage, other], []][rng.integers(3)] if rng.random() < share else [passage]
    return revised or text
