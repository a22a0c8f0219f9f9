"""What is known at each token on the way out from a keyword, for many contexts at once."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from models_engine.text.hashing import buckets, hash_strings
from models_engine.text.tokens import fold
from models_engine.windows.contexts import Context
from models_engine.windows.word_classes import BOUNDARY, WordClasses

HASH_BITS = 18
# The commonest words stand for themselves, and the others for their class.
COMMON, FUNCTION_WORDS = 150, 100
LOOK_AHEAD = 6
OUTSIDE, MARK, CAPITAL, NUMBER, LOWER = range(5)


class TokenColumns:
    """The tokens of all contexts in a row, as columns of numbers. Place 0 is whatever lies outside a context."""

    def __init__(self, contexts: Sequence[Context], classes: WordClasses, has_parse: bool) -> None:
        numbers = {BOUNDARY: 0}
        spelled = np.array([0, *(numbers.setdefault(token, len(numbers)) for c in contexts for token in c.tokens)])
        folded = list(map(fold, numbers))
        rows = classes.rows(folded)
        self.word = hash_strings(folded)[spelled]
        self.ending = hash_strings([word[-2:] for word in folded])[spelled]
        self.shape = np.array([OUTSIDE, *map(_shape, list(numbers)[1:])])[spelled]
        self.rank = np.minimum(rows, len(classes.ranks))[spelled]
        self.kind, self.vector = classes.classes[rows][spelled], classes.vectors[rows][spelled]
        self.general = np.where(self.rank < COMMON, self.word, (self.kind * 8 + self.shape).astype(np.uint64))
        self.opens_line = np.array([False, *(c.opens_line(i) for c in contexts for i in range(len(c.tokens)))])
        self.has_parse = has_parse
        if has_parse:
            parsed = [c.parse[i] if c.parse else None for c in contexts for i in range(len(c.tokens))]
            self.pos, self.dep = (
                hash_strings(["", *(getattr(token, name, "") for token in parsed)]) for name in ("pos", "dep")
            )
            self.depth = np.array([-1, *(depth for context in contexts for depth in context.depths())])
        sizes = np.array([len(context.tokens) for context in contexts])
        self.ends = 1 + sizes.cumsum()
        self.starts = self.ends - sizes
        self.keywords = self.starts[:, None] + np.array([context.keyword for context in contexts])

    def at(self, places: np.ndarray) -> np.ndarray:
        """Places of the shape (contexts, any), with 0 for those that are outside their context."""
        return np.where((places >= self.starts[:, None]) & (places < self.ends[:, None]), places, 0)


def _shape(token: str) -> int:
    first = token[0]
    return MARK if not first.isalnum() else CAPITAL if first.isupper() else NUMBER if first.isdigit() else LOWER


class Walk:
    """The way out from each keyword to one side, as arrays of the shape (contexts, steps).

    At step 0 the window ends with the keyword. `other` has the number of tokens that it takes on the other side.
    """

    def __init__(self, stream: TokenColumns, direction: int, steps: int, other: np.ndarray) -> None:
        self.stream, self.direction, self.other = stream, direction, other[:, None]
        self.step = np.arange(steps)[None]
        self.edge, self.far_edge = (stream.keywords[:, [side]] for side in ((0, 1), (1, 0))[direction > 0])
        self.possible = self.ahead(0) > 0

    def ahead(self, distance: int) -> np.ndarray:
        return self.stream.at(self.edge + self.direction * (self.step + distance))

    def behind(self, distance: np.ndarray | int) -> np.ndarray:
        """The token so far beyond the keyword's other side."""
        return self.stream.at(self.far_edge - self.direction * distance)

    def features(self, chosen: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
        """For the chosen steps: weighted combinations for a linear model, and plain numbers for trees."""
        s, step = self.stream, self.step
        previous, here, after, second, third = (self.ahead(distance) for distance in range(-1, 4))
        general, kind, shape = s.general, s.kind, s.shape
        first, opening, before = after[:, :1], self.behind(self.other), self.behind(self.other + 1)
        is_mark, is_function = (shape[here] == MARK) & (step > 0), (s.rank[here] < FUNCTION_WORDS) & (step > 0)
        marks = is_mark.cumsum(axis=1)
        last_mark, last_function = (np.maximum.accumulate(mask * step, axis=1) for mask in (is_mark, is_function))
        function = s.word[np.take_along_axis(here, last_function, axis=1)] * (last_function > 0)
        coming = [self.ahead(distance) for distance in range(1, LOOK_AHEAD + 1)]
        run = np.cumprod([shape[places] > MARK for places in coming], axis=0).sum(axis=0)
        start, band = step == 0, np.digitize(step, [1, 2, 3, 6, 13])
        new_line = s.opens_line[after if self.direction > 0 else here]
        combinations = [
            *([band], [s.word[after]], [s.word[here]], [general[second]], [kind[here]], [s.ending[here]], [run]),
            *([general[after], start], [general[after], band], [kind[after], start], [s.ending[after], start]),
            *([general[after], general[second]], [general[here], general[after]], [general[previous], general[here]]),
            *([kind[here], kind[after]], [kind[after], kind[second]], [general[after], kind[second]], [new_line]),
            *([shape[here], shape[after], shape[second], start], [s.ending[second], shape[after]]),
            *([general[first], shape[after], start], [general[first], general[after]]),
            *([np.minimum(marks, 2), general[after]], [function, shape[after]], [function, kind[after]]),
            *([s.word[self.behind(1)], start], [s.word[self.behind(2)], start], [s.word[opening], start]),
            *([np.minimum(self.other, 3), start], [np.minimum(self.other, 2), start, general[after]]),
            *([general[before], shape[after]], [general[before], start], [general[before], kind[after]]),
            [shape[after], general[second], general[third]],
        ]
        numbers = [step, marks, step - last_mark, step - last_function, run, self.other, new_line]
        numbers += [self.possible.sum(axis=1, keepdims=True) - step, shape[here], shape[after], shape[second]]
        numbers += [np.log1p(s.rank[places]) for places in (here, after, second, first, self.behind(1))]
        if s.has_parse:
            below = [s.depth[places] >= 0 for places in (here, after, second)]
            combinations += [below, [*below, start], [*below, general[after]], [s.dep[after], s.depth[after]]]
            combinations += [[s.dep[second], s.depth[second], shape[after]], [s.pos[here], s.pos[after]]]
            numbers += [s.depth[here], s.depth[after], s.depth[second]]
        # The words passed and the words to come count as two bags, whatever their distance.
        passed = [general[self.ahead(-distance)] * (step > distance) for distance in range(LOOK_AHEAD)]
        bags = [(-1, words) for words in passed] + [(-2, general[places]) for places in coming[1:5]]
        hashes = [_hashed(slot, parts, chosen) for slot, parts in enumerate(combinations)]
        hashes += [_hashed(slot, [words, shape[after]], chosen) for slot, words in bags]
        weights = np.tile([1.0] * len(combinations) + [0.4] * len(bags), chosen.sum())
        rows = np.arange(chosen.sum() + 1, dtype=np.int32) * len(hashes)
        hashed = sparse.csr_array((weights, np.column_stack(hashes).ravel(), rows), (len(rows) - 1, 1 << HASH_BITS))
        hashed.sum_duplicates()
        vectors = self._vectors(chosen, [here, after, second], [previous, third, first, self.behind(1), before], coming)
        plain = np.column_stack([*(_picked(column, chosen) for column in numbers), vectors]).astype(np.float32)
        return sparse.hstack([hashed, sparse.csr_array(2 * vectors)], format="csr"), plain

    def _vectors(
        self, chosen: np.ndarray, near: list[np.ndarray], far: list[np.ndarray], coming: list[np.ndarray]
    ) -> np.ndarray:
        """The vectors of the nearest words in full and of others in brief, and the extremes passed and to come."""
        vector = self.stream.vector
        passed = vector[near[0], :8]
        passed[:, 1:] = np.maximum.accumulate(passed[:, 1:], axis=1)
        columns = [vector[_picked(places, chosen)] for places in near]
        columns += [vector[_picked(places, chosen), :5] for places in far]
        return np.hstack([*columns, passed[chosen], np.max([vector[places[chosen], :8] for places in coming], axis=0)])


def _picked(column: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    return np.broadcast_to(column, chosen.shape)[chosen]


def _hashed(slot: int, parts: Sequence[np.ndarray], chosen: np.ndarray) -> np.ndarray:
    return buckets(HASH_BITS, np.full(chosen.sum(), slot + 10), *(_picked(part, chosen) for part in parts))
