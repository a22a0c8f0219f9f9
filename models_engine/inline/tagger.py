"""The default method for inline commentary. docs/methods-commentary.md describes it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from models_engine.data import Arrays, Proposal, Text
from models_engine.inline.chain import best_disjoint
from models_engine.inline.decoding import find
from models_engine.inline.edges import character_spans
from models_engine.inline.reasons import Precedents, telling_words
from models_engine.inline.sampling import accepted_comments, read_decided
from models_engine.inline.scorer import Found, Scorer
from models_engine.inline.spelling import SPACE, Spelling
from models_engine.inline.stream import Stream, read_whole
from models_engine.learning.calibration import FEWEST_EXAMPLES, Calibration, logit
from models_engine.progress import Progress, no_progress, part_of
from models_engine.text.spans import subtract

# Below this chance a suggestion costs more attention than it saves.
WORTHWHILE = 0.2
HIGHEST_FLOOR = 0.35
# With fewer held-out hits, nothing is known about high chances.
FEWEST_RIGHT = 30
BATCH_CHARACTERS = 2_000_000
FEW_WORDS = 25_000


@dataclass
class Tagger:
    scorer: Scorer
    precedents: Precedents
    calibration: Calibration | None
    # The lowest score that is proposed.
    floor: float
    # The training words themselves, where they are so few that it pays to adapt to the text to be tagged.
    taught: Stream | None

    @classmethod
    def fit(cls, texts: Sequence[Text], progress: Progress = no_progress) -> Self:
        excerpts, stream = read_decided(texts)
        progress(0.1)
        spelling = Spelling(stream)
        # The matrices are so small that further threads would only spin.
        with threadpool_limits(1, "blas"):
            scorer, held_out, held_comments = Scorer.fit(stream, spelling, part_of(progress, 0.1, 1))
        precedents = Precedents.build(spelling.form, *accepted_comments(excerpts, stream))
        calibration, floor = _calibrate(held_out, held_comments, stream)
        # Adapting would void a calibration, and it only helps where whole clauses are tagged.
        adapts = not calibration and not scorer.is_open[SPACE] and len(stream) < FEW_WORDS
        return cls(scorer, precedents, calibration, floor, stream if adapts else None)

    @property
    def calibrated(self) -> bool:
        return self.calibration is not None

    def propose(self, texts: Sequence[Text]) -> list[list[Proposal]]:
        proposals: list[list[Proposal]] = [[] for _ in texts]
        with threadpool_limits(1, "blas"):
            for batch in _batches(texts):
                for number, found in zip(batch, self._propose([texts[i] for i in batch]), strict=True):
                    proposals[number] = found
        return proposals

    def _propose(self, texts: Sequence[Text]) -> Iterator[list[Proposal]]:
        stream = read_whole(texts)
        found, (_, _, forms, leans) = find(self.scorer, stream, self.taught)
        ranges, scores = _choose(found)
        if self.calibration:
            scores = self.calibration.chances(logit(scores))
        ranges, scores = ranges[scores >= self.floor], scores[scores >= self.floor]
        words, similar = telling_words(stream, forms, leans, ranges), self.precedents.most_like(forms, ranges)
        for text, own in zip(texts, stream.excerpts(), strict=True):
            first, stop = np.searchsorted(ranges[:, 0], [own.start, own.stop]).tolist()
            spans = character_spans(text, stream.start[own], stream.end[own], ranges[first:stop] - own.start)
            yield [
                Proposal(start, end, float(scores[i]), words=words[i], similar=similar[i])
                for i, (start, end) in enumerate(spans, first)
            ]

    def to_arrays(self) -> Arrays:
        calibration = self.calibration.to_arrays() if self.calibration else {}
        taught = self.taught.to_arrays() if self.taught else {}
        return (
            self.scorer.to_arrays() | self.precedents._asdict() | calibration | taught | {"floor": np.array(self.floor)}
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        precedents = Precedents(*(arrays[name] for name in Precedents._fields))
        calibration = Calibration.from_arrays(arrays) if "curve" in arrays else None
        taught = Stream.from_arrays(arrays) if "spellings" in arrays else None
        return cls(Scorer.from_arrays(arrays), precedents, calibration, float(arrays["floor"]), taught)


def _batches(texts: Sequence[Text]) -> Iterator[list[int]]:
    """The numbers of the texts that have something left to decide. Short ones share the fixed cost of a pass."""
    batch, size = [], 0
    for number, text in enumerate(texts):
        if text.text and subtract([(0, len(text.text))], text.reviewed):
            batch.append(number)
            size += len(text.text)
        if batch and (size > BATCH_CHARACTERS or number == len(texts) - 1):
            yield batch
            batch, size = [], 0


def _choose(found: Found) -> Found:
    """The disjoint spans with the most hits to expect. Weak ones only fill the room that is left."""
    chosen = best_disjoint(found.ranges, np.maximum(found.chances - WORTHWHILE, 1e-3 * found.chances**2))
    return Found(found.ranges[chosen], found.chances[chosen])


def _calibrate(held_out: Found, held_comments: int, stream: Stream) -> tuple[Calibration | None, float]:
    """Also the floor: a suggestion raises the expected F1 only if its chance is above half of that F1."""
    ranges, chances = _choose(held_out)
    right = np.isin(ranges @ [len(stream), 1], stream.comments() @ [len(stream), 1])
    if len(right) < FEWEST_EXAMPLES or right.sum() < FEWEST_RIGHT:
        return None, WORTHWHILE
    hits = np.cumsum(right[np.argsort(-chances)])
    best_f1 = (2 * hits / (np.arange(1, len(hits) + 1) + held_comments)).max()
    return Calibration.fit(logit(chances), right), min(float(best_f1) / 2, HIGHEST_FLOOR)
