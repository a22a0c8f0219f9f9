"""Whether a text puts its words together as the corpus does.

Three measures tell. The best is how much better a word is foretold by the word before it than by its frequency
alone, since pairs learned from one kind of text mislead in another. The others are the rates of the commonest words,
and the share of words that the corpus knows. Names are left out of that, as a genealogy is full of them and belongs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from models_engine.categories.sequence import WordSequence
from models_engine.learning.examples import spread
from models_engine.learning.matrices import column_counts, count_matrix
from models_engine.text.hashing import hash_runs

# A word must be seen about so often before what followed it counts for more than plain frequency.
CAUTION = 30
# A capitalised word is a mere name unless this share of the parts has it.
COMMON_SHARE = 0.05
MOST_JUDGED = 400
PROFILE = 60
# For the three measures: their weights, and the least spreads that are believed, as a few parts can agree by chance.
WEIGHTS, LEAST_SPREADS = (1, 0.5, 0.5), (0.03, 0.15, 0.015)
# The border of the corpus leaves out this share of its own parts, and lies within these standard deviations.
OUTLIERS, BORDERS = 0.01, (-2.7, -1.7)
_NAME, _NUMBER = np.uint64(1), np.uint64(2)


@dataclass
class _Tally:
    values: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> Self:
        return cls(*np.unique(values, return_counts=True))

    def at(self, wanted: np.ndarray, *, less_these: bool = False) -> np.ndarray:
        if not len(self.values):
            return np.zeros(len(wanted))
        places = np.searchsorted(self.values, wanted).clip(max=len(self.values) - 1)
        counts = self.counts[places] * (self.values[places] == wanted)
        return counts - _Tally.of(wanted).at(wanted) if less_these else counts


@dataclass
class _Pairs:
    words: _Tally
    pairs: _Tally

    @classmethod
    def of(cls, hashes: np.ndarray) -> Self:
        return cls(_Tally.of(hashes), _Tally.of(hash_runs(hashes, 2)))

    def gain(self, hashes: np.ndarray, *, inside: bool) -> float:
        """In nats a word. A text from `inside` the corpus is taken out of the counts."""
        seen = self.words.at(hashes, less_these=inside)
        together = self.pairs.at(hash_runs(hashes, 2), less_these=inside)
        alone = (seen[1:] + 0.5) / (self.words.counts.sum() - inside * len(hashes) + 1)
        return float(np.log((together / alone + CAUTION) / (seen[:-1] + CAUTION)).sum() / max(len(together), 1))


@dataclass
class _Profile:
    """The rates of the commonest words, and how much their roots vary among the parts beyond what chance explains."""

    words: np.ndarray
    rates: np.ndarray
    variances: np.ndarray
    # The length of a long part. A longer text is held to no finer standard than the parts could set.
    length: float

    @classmethod
    def of(cls, tally: _Tally, parts: Sequence[np.ndarray]) -> Self:
        commonest = np.argsort(-tally.counts, kind="stable")[:PROFILE]
        rates, length = tally.counts[commonest] / tally.counts.sum(), float(np.quantile(list(map(len, parts)), 0.9))
        profile = cls(tally.values[commonest], rates, np.empty(0), length)
        profile.variances = np.mean([profile._squares(part) - 0.25 / len(part) for part in parts], axis=0).clip(
            min=1e-5
        )
        return profile

    def distance(self, hashes: np.ndarray) -> float:
        """No single word counts for more than three standard deviations."""
        by_chance = 0.25 / min(len(hashes), self.length)
        return float(np.minimum(self._squares(hashes) / (self.variances + by_chance), 9).mean())

    def _squares(self, hashes: np.ndarray) -> np.ndarray:
        """Anscombe's root gives a count the same variance by chance, whatever its size."""
        expected = np.sqrt(self.rates * len(hashes) + 0.125)
        return (np.sqrt(_Tally.of(hashes).at(self.words) + 0.375) - expected) ** 2 / len(hashes)


@dataclass
class _Scale:
    usual: float
    spread: float

    @classmethod
    def of(cls, values: np.ndarray, least: float) -> Self:
        """Only the lower side counts: parts that repeat each other stretch the upper one."""
        usual = float(np.median(values))
        return cls(usual, max(float(np.sqrt(np.mean((values[values <= usual] - usual) ** 2))), least))

    def score(self, values: Any) -> Any:
        return (values - self.usual) / self.spread


class Phrasing:
    def __init__(self, sequence: WordSequence, edges: np.ndarray) -> None:
        """`edges` cut the sequence into parts. Each is judged by the others, which shows what is usual."""
        parts = np.repeat(np.arange(len(edges) - 1, dtype=np.int32), np.diff(edges))
        uses = column_counts(count_matrix(parts, sequence.numbers, (len(edges) - 1, len(sequence.tokens.forms))))
        self.common = sequence.tokens.hashes[uses > max(COMMON_SHARE * len(edges), 3)]
        words, classes = self._readings(sequence)
        self.by_word, self.by_class = _Pairs.of(words), _Pairs.of(classes)
        judged = spread([slice(start, end) for start, end in pairwise(edges) if start < end], MOST_JUDGED)
        self.profile = _Profile.of(self.by_class.words, [classes[part] for part in judged])
        own = np.array([self._measures(words[p], classes[p], sequence.capitalised[p], inside=True) for p in judged])
        self.scales = [_Scale.of(column, least) for column, least in zip(own.T, LEAST_SPREADS, strict=True)]
        sums = np.array([self._sum(measures) for measures in own])
        self.overall = _Scale.of(sums, 1)
        self.border = float(np.clip(np.quantile(self.overall.score(sums), OUTLIERS), *BORDERS))

    def familiarity(self, sequence: WordSequence) -> float:
        """By how many standard deviations the text lies above the least usual of the corpus's own parts."""
        words, classes = self._readings(sequence)
        measures = self._measures(words, classes, sequence.capitalised, inside=False)
        return float(self.overall.score(self._sum(measures))) - self.border

    def _measures(
        self, words: np.ndarray, classes: np.ndarray, capitalised: np.ndarray, *, inside: bool
    ) -> list[float]:
        gain = (self.by_word.gain(words, inside=inside) + self.by_class.gain(classes, inside=inside)) / 2
        known = self.by_word.words.at(words, less_these=inside) > 0
        # A text in capitals throughout has no names to tell apart.
        return [gain, -self.profile.distance(classes), known[~capitalised | capitalised.all()].mean()]

    def _sum(self, measures: Sequence[float]) -> float:
        return sum(
            weight * scale.score(value) for weight, scale, value in zip(WEIGHTS, self.scales, measures, strict=True)
        )

    def _readings(self, sequence: WordSequence) -> list[np.ndarray]:
        """The words as they are, and with all names alike and all numbers alike."""
        forms, hashes = sequence.tokens, sequence.hashes()
        classes = np.where(sequence.capitalised & ~np.isin(forms.hashes, self.common)[sequence.numbers], _NAME, hashes)
        classes[np.array([form[0].isdigit() for form in forms.forms], bool)[sequence.numbers]] = _NUMBER
        return [hashes, classes]
