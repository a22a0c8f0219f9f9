"""Something like parts of speech, learned from bare text: words that stand beside the same common words are alike."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from models_engine.learning.matrices import count_matrix
from models_engine.text.tokens import TOKEN, fold

# Stands for a line break, and for whatever lies beyond a context.
BOUNDARY = "¶"
MOST_WORDS = 20_000
NEIGHBOURS = 200
DIMENSIONS = 24
CLASSES = 48
# A word's ending counts as much as so many of its own neighbours, which is what places a rare word.
ENDING, ENDING_WEIGHT = 3, 3.0


class WordClasses:
    def __init__(self, text: str) -> None:
        from sklearn.cluster import KMeans

        stream = [BOUNDARY, *map(fold, TOKEN.findall(text.replace("\n", f" {BOUNDARY} ")))]
        self.ranks = {word: rank for rank, (word, _) in enumerate(Counter(stream).most_common(MOST_WORDS))}
        self.endings: dict[str, int] = {}
        ending_of = np.array([self.endings.setdefault(word[-ENDING:], len(self.endings)) for word in self.ranks])
        size, numbers = len(self.ranks), np.array([self.ranks.get(word, MOST_WORDS) for word in stream])
        known = numbers < size
        beside = [np.minimum(np.roll(numbers, side), NEIGHBOURS)[known] for side in (1, -1)]
        counts = np.hstack([count_matrix(numbers[known], own, (size, NEIGHBOURS + 1)).toarray() for own in beside])
        totals = counts.sum(axis=1, keepdims=True)
        of_endings = count_matrix(ending_of, np.arange(size), (len(self.endings), size)) @ (counts / totals)
        of_endings /= of_endings.sum(axis=1, keepdims=True)
        of_words = (counts + ENDING_WEIGHT * of_endings[ending_of]) / (totals + ENDING_WEIGHT)
        # Principal components of the square roots, in which the commonest words do not drown the others.
        weights = np.sqrt(np.minimum(totals, 200))
        points = np.sqrt(np.vstack([of_words, of_endings]))
        points -= (points[:size] * weights).sum(axis=0) / weights.sum()
        weighted = points[:size] * weights
        axes = np.linalg.eigh(weighted.T @ weighted)[1][:, : -DIMENSIONS - 1 : -1]
        # The words, then the endings, then a row for a word of which nothing is known.
        self.vectors = np.vstack([points @ axes, np.zeros(DIMENSIONS)]).astype(np.float32)
        clusters = KMeans(min(CLASSES, len(np.unique(self.vectors[:size].round(3), axis=0))), n_init=1, random_state=0)
        self.classes = clusters.fit(self.vectors[:size], sample_weight=weights[:, 0]).predict(self.vectors)

    def rows(self, folded: Sequence[str]) -> np.ndarray:
        """The row of each word in `vectors` and `classes`. For a known word it is its rank by frequency."""
        size, unknown = len(self.ranks), len(self.endings)
        return np.array([self.ranks.get(word, size + self.endings.get(word[-ENDING:], unknown)) for word in folded])
