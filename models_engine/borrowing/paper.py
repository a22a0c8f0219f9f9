"""Instance weighting (Alg. 9) and pruning (Alg. 10) of the SCD-word matrix."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from models_engine.data import Text, main_language
from models_engine.learning.distance import nearest
from models_engine.learning.matrices import scale_rows, with_values
from models_engine.progress import Progress, no_progress, part_of
from models_engine.ranking.refinements import CaseStudyRanker
from models_engine.scd.matrix import SCDMatrix
from models_engine.scd.rankers import PaperRanker
from models_engine.topics.matching import optimal_assignment, topic_distances
from models_engine.topics.model import TopicModel

WEIGHTING_FACTOR = 0.1
# As in the case study.
TOPICS, FARTHEST = 15, 0.6


def weigh(
    matrix: SCDMatrix, source: Iterable[str], target: Iterable[str], factor: float = WEIGHTING_FACTOR
) -> SCDMatrix:
    """Alg. 9, on all terms of each corpus. The factor is an exponent on their ratio: as printed, it would cancel."""
    ratios = _frequencies(matrix, target) / _frequencies(matrix, source)
    rows = with_values(matrix.probabilities, matrix.probabilities.data * ratios[matrix.probabilities.indices] ** factor)
    return SCDMatrix(matrix.vocabulary, scale_rows(rows, 1 / np.maximum(rows.sum(axis=1), 1e-300)))


def prune(source: Sequence[Text], target: Sequence[Text], progress: Progress = no_progress) -> list[Text]:
    """Alg. 10: the source's documents whose topics are close to those of some target. If none is, the closest."""
    language = main_language(source)
    theirs, ours = (
        TopicModel.fit(
            [text.text for text in texts], TOPICS, language=language, progress=part_of(progress, at, at + 0.5)
        )
        for texts, at in ((source, 0), (target, 0.5))
    )
    mapping = optimal_assignment(topic_distances(theirs, ours))
    distances = nearest(theirs.mixtures, ours.mixtures[:, mapping], 1)[1][:, 0]
    return [source[row] for row in np.flatnonzero((distances < FARTHEST) | (distances == distances.min())).tolist()]


def adapt(
    source: Sequence[Text],
    wordings: Mapping[int, str],
    target: Sequence[Text],
    *,
    weighting: bool,
    pruning: bool,
    progress: Progress = no_progress,
) -> PaperRanker:
    kept = prune([text for text in source if text.labelled], target, progress) if pruning else source
    ranker = PaperRanker.fit(kept, wordings, preparation=CaseStudyRanker.prepare(source))
    if weighting:
        terms = (chain.from_iterable(ranker.preparation.terms(text.text for text in own)) for own in (kept, target))
        ranker.matrix = weigh(ranker.matrix, next(terms), next(terms))
    return ranker


def _frequencies(matrix: SCDMatrix, terms: Iterable[str]) -> np.ndarray:
    counts = Counter(terms)
    return (np.array([counts[word] for word in matrix.vocabulary]) + 1) / (counts.total() + len(matrix.vocabulary))
