"""The evidence at each gap where a comment could begin or end."""

from collections.abc import Iterator

import numpy as np

from models_engine.inline.spelling import CLAUSE, LINE, SENTENCE, TITLE, Spelling
from models_engine.inline.stream import EMPHASIS, HEADING, OPEN, SIDES, SPLIT, Stream
from models_engine.inline.tallies import Grouped, Outcomes, Tallies, group, log_ratios
from models_engine.text.hashing import mix

# Distances in words: beyond which all are alike, and within which a repetition counts as an echo.
FAR = 400
ECHO_REACH = 60
# So many ordinary cases are imagined for each pattern before its counts are believed.
SIDE_DOUBT = 2.5
TURN_DOUBT = 10.0
# The ratios of neighbouring words repeat each other, so their sum overstates the evidence.
LEAN_TRUST = 0.4


def _shifted(values: np.ndarray, by: int) -> np.ndarray:
    """At each place, the value `by` places further on."""
    return np.roll(values, -by)


class Features:
    """Given `blocks`, the tallies are learned from the stream on the way."""

    def __init__(
        self, stream: Stream, spelling: Spelling, gaps: np.ndarray, tallies: Tallies, blocks: np.ndarray | None = None
    ) -> None:
        self.spelling, self.gaps, self.tallies = spelling, gaps, tallies
        self.size = len(stream)
        self.sides = self.turns = None
        if blocks is not None:
            self.sides = Outcomes(stream.side, blocks)
            self.turns = Outcomes(np.where(stream.turn == SPLIT, OPEN, stream.turn), blocks).at(gaps)
            for name, seen, outcomes in (("sides", self.sides, 2), ("turns", self.turns, 4)):
                counts = np.bincount(seen.outcome + 1, minlength=outcomes + 1)[1:] + 1
                tallies.arrays[f"tally.{name}"] = counts.astype(np.float32)
        self.pauses = {level: self._pauses(spelling.pause >= level) for level in (CLAUSE, SENTENCE, LINE)}
        self._weigh_words()

    def columns(self) -> np.ndarray:
        """Of the shape (features, gaps)."""
        turns = list(self._turns())
        columns = [*self._first_guess(turns), *self._leanings(), *self._echoes(), *self._layout(), *turns]
        return np.array(columns, np.float32)

    def _first_guess(self, turns: list[np.ndarray]) -> Iterator[np.ndarray]:
        """A score for each turn in the manner of naive Bayes, which holds before anything else is learned."""
        sizes = np.diff(self.gaps, append=self.size)
        lean = np.add.reduceat(self.lean, self.gaps) / np.sqrt(sizes)
        for turn in range(4):
            yield np.mean(turns[turn::4], axis=0) + LEAN_TRUST * lean * (SIDES[turn, 1] - 0.5)

    def _pauses(self, is_pause: np.ndarray) -> list[np.ndarray]:
        """For each gap, the two pauses before it and the two after."""
        places = np.r_[0, 0, np.flatnonzero(is_pause), self.size - 1, self.size - 1]
        passed = np.cumsum(is_pause)[self.gaps] + 2
        before = passed - is_pause[self.gaps]
        return [places[before - 2], places[before - 1], places[passed], places[passed + 1]]

    def _at(self, values: np.ndarray, by: int) -> np.ndarray:
        return values.take(self.gaps + by, mode="clip")

    def _lean(self, name: str, grouped: Grouped, owner: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The log-odds that each pattern adds for commentary, and its frequency."""
        seen = self.sides if self.sides is None or owner is None else self.sides.at(owner)
        counts = self.tallies.counts(name, grouped, 2, seen)
        totals = self.tallies.arrays["tally.sides"]
        base, comment = counts * (totals.sum() / totals)[:, None] + SIDE_DOUBT
        return np.log(comment / base), counts.sum(axis=0)

    def _weigh_words(self) -> None:
        """For each word: how it and its parts lean, and how soon they are repeated before and after it."""
        spelling, form = self.spelling, self.spelling.form
        self.suffix = spelling.suffix(2)
        pair = mix(_shifted(form, -1), spelling.gap, form)
        words, pairs = group(form), group(pair)
        word_lean, self.count = self._lean("word", words)
        pair_lean, pair_count = self._lean("pair", pairs)
        triple_lean, _ = self._lean("triple", group(mix(pair, _shifted(pair, 1))))
        shape_lean, _ = self._lean("shape", group(mix(spelling.shape, spelling.gap, _shifted(spelling.gap, 1))))
        suffix_lean, _ = self._lean("suffix", group(mix(self.suffix, _shifted(spelling.gap, 1))))
        hashes, owner = spelling.runs(4)
        runs = group(hashes)
        run_lean, run_count = self._lean("run", runs, owner)
        run_total = np.bincount(owner)
        self.leans = {
            "word": word_lean,
            "pair": pair_lean,
            "triple": triple_lean,
            "shape": shape_lean,
            "suffix": suffix_lean,
            "run": np.bincount(owner, run_lean) / np.sqrt(run_total),
        }
        self.lean = word_lean + self.leans["run"]
        self.pair_count = pair_count
        total = self.tallies.arrays["tally.sides"].sum()
        places = np.arange(self.size)
        self.word_distances = _distances(words, places)
        self.word_echoes = [_surprise(d, self.count, total) for d in self.word_distances]
        self.pair_echoes = [_surprise(d, pair_count, total) for d in _distances(pairs, places)]
        self.run_echoes = [
            np.bincount(owner, _surprise(d, run_count, total)) / run_total for d in _distances(runs, owner)
        ]

    def _windows(
        self, values: np.ndarray, widths: tuple[int, ...], levels: tuple[int, ...] = ()
    ) -> Iterator[np.ndarray]:
        """Sums to the left and to the right of each gap, scaled so that wide and narrow ones are alike in size."""
        sums = np.r_[0, np.cumsum(values, dtype=np.float64)]
        here = sums[self.gaps]
        for width in widths:
            yield (here - self._at(sums, -width)) / width**0.5
            yield (self._at(sums, width) - here) / width**0.5
        for level in levels:
            _, before, after, _ = self.pauses[level]
            yield (here - sums[before]) / np.sqrt(self.gaps - before + 1)
            yield (sums[after] - here) / np.sqrt(after - self.gaps + 1)

    def _leanings(self) -> Iterator[np.ndarray]:
        leans = self.leans
        for name in ("word", "pair", "run"):
            yield from self._windows(leans[name], (1, 4), (CLAUSE, SENTENCE))
        for name in ("triple", "shape", "suffix"):
            yield from self._windows(leans[name], (1,), (CLAUSE,))
        yield from self._windows(np.sum(list(leans.values()), axis=0), (2, 8, 16, 40), (SENTENCE, LINE))
        yield from self._windows(np.log1p(self.count), (1,), (CLAUSE,))
        yield self._at(np.log1p(self.pair_count), 0)

    def _echoes(self) -> Iterator[np.ndarray]:
        """Commentary quotes its lemma, so rare words come back soon after a comment opens."""
        for echoes in (self.word_echoes, self.pair_echoes, self.run_echoes):
            for echo in echoes:
                yield from self._windows(echo, (1, 4), (SENTENCE,))
        for distance in self.word_distances:
            for by in (-1, 0):
                yield 1 / np.sqrt(self._at(distance, by))
        # How many echoes cross the gap.
        back, surprise = self.word_distances[0], self.word_echoes[0]
        places = np.arange(self.size)
        for reach in (8, 24, ECHO_REACH):
            near = back <= reach
            crossing = np.bincount(places[near] - back[near], surprise[near], self.size) - surprise * near
            yield np.sqrt(np.abs(self._at(np.cumsum(crossing), -1)))

    def _layout(self) -> Iterator[np.ndarray]:
        spelling = self.spelling
        for level in (CLAUSE, SENTENCE, LINE):
            yield self._at(spelling.pause, 0) >= level
            _, before, after, _ = self.pauses[level]
            yield np.log1p(np.minimum(self.gaps - before, 100))
            yield np.log1p(np.minimum(after - self.gaps, 100))
        for by in (-1, 0):
            yield self._at(spelling.case, by) == TITLE
            yield self._at(spelling.letters, by) == 0
            yield np.log1p(self._at(spelling.letters, by))
            yield self._at(spelling.style, by) & EMPHASIS > 0
            yield self._at(spelling.style, by) & HEADING > 0

    def _patterns(self) -> Iterator[tuple[np.ndarray, ...]]:
        """Words around the gap; the lengths of the sentences beside it, which show a metre; open brackets."""
        spelling, at = self.spelling, self._at
        gap = at(spelling.gap, 0)
        second_last, last, first, second = (at(spelling.form, by) for by in (-2, -1, 0, 1))
        shapes = at(spelling.shape, -1), gap, at(spelling.shape, 0)
        yield shapes
        yield last, gap
        yield gap, first, shapes[2]
        yield last, gap, first
        yield second_last, last, gap
        yield gap, first, second
        yield second_last, at(spelling.gap, -1), gap
        yield gap, at(spelling.gap, 1), second
        yield at(self.suffix, -1), gap, shapes[2]
        yield gap, at(self.suffix, 0), at(spelling.gap, 1)
        yield second_last, last, gap, first
        yield last, gap, first, second
        yield gap, first, second, at(spelling.form, 2)
        yield at(spelling.form, -3), second_last, last, gap
        syllables = np.r_[0, np.cumsum(spelling.syllables)]
        _, before, after, _ = self.pauses[SENTENCE]
        for lengths in (np.arange(self.size), syllables):
            yield gap, spelling.gap[before], np.minimum(lengths[self.gaps] - lengths[before], 60)
            yield gap, spelling.gap[after], np.minimum(lengths[after] - lengths[self.gaps], 60)
        _, before, after, _ = self.pauses[CLAUSE]
        yield gap, spelling.form[before]
        yield gap, spelling.form[after - 1], spelling.gap[after]
        _, before, after, _ = self._pauses(spelling.bracket > 0)
        yield (
            gap,
            spelling.bracket[before] * (self.gaps - before < 40),
            spelling.bracket[after] * (after - self.gaps < 40),
        )

    def _turns(self) -> Iterator[np.ndarray]:
        totals = self.tallies.arrays["tally.turns"]
        for number, pattern in enumerate(self._patterns()):
            counts = self.tallies.counts(f"turn{number}", group(mix(*pattern)), 4, self.turns)
            yield from log_ratios(counts, totals / totals.sum(), TURN_DOUBT)


def _distances(grouped: Grouped, word: np.ndarray) -> list[np.ndarray]:
    """For each pattern, how many words back it last stood, and how many words on it stands next."""
    steps = np.diff(word[grouped.places], prepend=0)
    steps[grouped.is_first | (steps > FAR) | (steps == 0)] = FAR
    back, on = np.empty_like(steps), np.empty_like(steps)
    back[grouped.places], on[grouped.places] = steps, _shifted(steps, 1)
    return [back, on]


def _surprise(distance: np.ndarray, count: np.ndarray, total: float) -> np.ndarray:
    """How unlikely it is that a pattern so frequent comes back so soon by chance."""
    chance = (distance.astype(np.float32) + 4) * (count + 1) / np.float32(total + 2000)
    return np.maximum(-np.log(chance), 0) * (distance <= ECHO_REACH)
