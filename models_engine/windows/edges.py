"""Glossator's own method: walk out from the keyword, and learn at each token the chance that the window ends there.

Unlike a verdict on each token, this cannot leave holes, and it asks the question that the scholar answered.
"""

from collections.abc import Sequence

import numpy as np

from models_engine.windows.contexts import Context, Example, Window
from models_engine.windows.edge_features import TokenColumns, Walk
from models_engine.windows.word_classes import WordClasses

# F1 is highest where a word is taken once its chance exceeds about half of the F1 that can be had.
LEAST_CHANCE = 0.41
TREES = 60


class _Side:
    """Logistic regression on combinations of words, averaged with randomised trees on their classes."""

    def __init__(self, stream: TokenColumns, direction: int, lengths: np.ndarray, other: np.ndarray) -> None:
        from sklearn.ensemble import ExtraTreesClassifier
        from sklearn.linear_model import LogisticRegression

        self.direction, self.steps = direction, int(lengths.max()) + 1
        if self.steps > 1:
            walk = Walk(stream, direction, self.steps, other)
            reached = walk.step <= lengths[:, None]
            combinations, numbers = walk.features(reached)
            ends = (walk.step == lengths[:, None])[reached]
            self.linear = LogisticRegression(C=0.6, solver="liblinear", random_state=0).fit(combinations, ends)
            self.trees = ExtraTreesClassifier(TREES, min_samples_leaf=2, max_features=0.2, random_state=0)
            self.trees.fit(numbers, ends)

    def lengths(self, stream: TokenColumns, other: np.ndarray) -> np.ndarray:
        if self.steps == 1:
            return np.zeros(len(other), int)
        walk = Walk(stream, self.direction, self.steps, other)
        combinations, numbers = walk.features(walk.possible)
        ends = np.ones(walk.possible.shape)
        ends[walk.possible] = (self.linear.predict_proba(combinations) + self.trees.predict_proba(numbers))[:, 1] / 2
        goes_on = np.cumprod(1 - ends, axis=1)[:, :-1] * walk.possible[:, 1:]
        return (goes_on > LEAST_CHANCE).sum(axis=1)


class EdgeFinder:
    """The start is found first, and the end in the light of it."""

    def __init__(self, examples: Sequence[Example], classes: WordClasses) -> None:
        self.classes = classes
        self.has_parse = any(context.parse for context, _ in examples)
        stream = TokenColumns([context for context, _ in examples], classes, self.has_parse)
        before, after = np.abs([np.subtract(window, context.keyword) for context, window in examples]).T
        self.start = _Side(stream, -1, before, np.zeros_like(before))
        self.end = _Side(stream, 1, after, before)

    def windows(self, contexts: Sequence[Context]) -> list[Window]:
        stream = TokenColumns(contexts, self.classes, self.has_parse)
        before = self.start.lengths(stream, np.zeros(len(contexts), int))
        after = self.end.lengths(stream, before)
        lengths = zip(contexts, before.tolist(), after.tolist(), strict=True)
        return [(context.keyword[0] - left, context.keyword[1] + right) for context, left, right in lengths]
