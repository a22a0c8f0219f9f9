"""From a stream of words to a score for each turn at each gap where a comment could begin or end.

A *turn* is what happens at a gap: base text goes on, a comment opens, goes on, closes, or gives way to the next. The
score is the mean of a few small networks. Each leaves out other comments, so that what it finds there shows how far
the scorer can be trusted.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from models_engine.data import Arrays
from models_engine.inline.chain import likely_spans, turn_chances
from models_engine.inline.features import Features
from models_engine.inline.gaps import open_gaps, open_kinds
from models_engine.inline.network import BATCH, Network
from models_engine.inline.spelling import Spelling
from models_engine.inline.stream import CLOSE, OPEN, SPLIT, STAY_BASE, TURNS, UNKNOWN, Stream, within
from models_engine.inline.tallies import Tallies
from models_engine.progress import Progress

BLOCK_WORDS = 800
FEWEST_BLOCKS = 12
# All networks together take about so many steps; a small corpus affords more networks.
STEPS = 500
FEWEST_STEPS = 48
PASSES = 14
MOST_MEMBERS = 4
# With fewer comments none can be spared for calibration. With many, about so many are held out.
FEWEST_TO_HOLD_OUT, HELD_OUT = 50, 400
FEWEST_FOLDS, MOST_FOLDS = 5, 10
# So many neighbouring comments go into the same fold.
COMMENTS_TOGETHER = 3
# A held-out gap is judged together with so many on either side.
CONTEXT_GAPS = 40
# A network is sure of itself if this share of what it finds has this chance. More networks would only take time.
MOSTLY, SURE = 0.85, 0.8
# Features are standardised on about so many gaps, and cut off at so many deviations.
SAMPLED_GAPS, MOST_DEVIATIONS = 5000, 6


class Found(NamedTuple):
    """Spans as ranges of words, with the chance of each."""

    ranges: np.ndarray
    chances: np.ndarray


class Scored(NamedTuple):
    gaps: np.ndarray
    # Of the shape (turns, gaps).
    scores: np.ndarray
    # For each word, its hashed form and how far it leans toward commentary.
    forms: np.ndarray
    leans: np.ndarray


@dataclass
class Scorer:
    tallies: Tallies
    # For each kind of gap, whether a comment can begin or end at it.
    is_open: np.ndarray
    # (features, 1)
    centre: np.ndarray
    spread: np.ndarray
    # (turns, 1)
    prior: np.ndarray
    # The weights of each network, a row for each.
    members: np.ndarray

    @classmethod
    def fit(cls, stream: Stream, spelling: Spelling, progress: Progress) -> tuple[Self, Found, int]:
        """The scorer, what its networks find where each was not trained, and how many comments begin there."""
        is_open, blocks = open_kinds(stream, spelling), blocks_of(stream)
        gaps = open_gaps(stream, spelling, is_open)
        turns = stream.turn[gaps]
        scorer, inputs = cls.prepare(Features(stream, spelling, gaps, Tallies(), blocks), turns, is_open)
        steps = training_steps(turns)
        networks = int(np.clip(STEPS // steps, 1, MOST_MEMBERS))
        folds = _folds(stream, gaps, networks)
        findings, held_comments = [], 0
        for number in range(networks):
            progress((number + 1) / (networks + 1))
            held_out = folds == number
            network = scorer.add_member(inputs, np.where(held_out, UNKNOWN, turns), steps)
            findings.append(scorer._find_held_out(network, inputs, gaps, held_out))
            held_comments += int(np.isin(turns[held_out], (OPEN, SPLIT)).sum())
            if held_comments > 2 * FEWEST_TO_HOLD_OUT and (findings[0].chances > SURE).mean() > MOSTLY:
                break
        ranges, chances = zip(*findings, strict=True)
        return scorer, Found(np.concatenate(ranges), np.concatenate(chances)), held_comments

    @classmethod
    def prepare(cls, features: Features, turns: np.ndarray, is_open: np.ndarray) -> tuple[Self, np.ndarray]:
        """A scorer that has no network yet, and the inputs to train one on."""
        columns, known = features.columns(), np.flatnonzero(turns != UNKNOWN)
        sample = columns[:, known[:: len(known) // SAMPLED_GAPS + 1]]
        centre, spread = sample.mean(axis=1, keepdims=True), sample.std(axis=1, keepdims=True) + 0.1
        scorer = cls(features.tallies, is_open, centre, spread, _prior(turns[known]), np.empty(0))
        return scorer, scorer._inputs(columns)

    def _inputs(self, columns: np.ndarray) -> np.ndarray:
        """Standardised features and a constant, of the shape (gaps, features + 1)."""
        columns -= self.centre
        columns /= self.spread
        np.clip(columns, -MOST_DEVIATIONS, MOST_DEVIATIONS, out=columns)
        inputs = np.ones((columns.shape[1], len(columns) + 1), np.float32)
        # Transposing a little at a time stays within the processor's cache.
        for start in range(0, len(inputs), 512):
            inputs[start : start + 512, 1:] = columns[:, start : start + 512].T
        return inputs

    def add_member(self, inputs: np.ndarray, turns: np.ndarray, steps: int) -> Network:
        network = Network(inputs.shape[1])
        # Training starts from the first guess, which the first features hold. It matters less in long training.
        guess = np.eye(SPLIT, TURNS) * FEWEST_STEPS / steps
        network.weights["direct"][: SPLIT + 1] = np.r_[self.centre[:SPLIT].T @ guess, self.spread[:SPLIT] * guess]
        network.train(inputs, self.prior, turns, steps, seed=len(self.members))
        self.members = np.array([*self.members, network.vector])
        return network

    def _find_held_out(self, network: Network, inputs: np.ndarray, gaps: np.ndarray, held_out: np.ndarray) -> Found:
        """The spans that begin at held-out gaps, found with no hint from the labels around them."""
        reaches = np.flatnonzero(held_out)[:, None] + [-CONTEXT_GAPS, CONTEXT_GAPS]
        read = within(np.clip(reaches, 0, len(gaps)), len(gaps))
        read[0] = True
        spans, chances = likely_spans(turn_chances(network.scores(inputs[read]) + self.prior))
        unseen = held_out[read][spans[:, 0]]
        return Found(gaps[read][spans[unseen]], chances[unseen])

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        each = [Network(inputs.shape[1], vector).scores(inputs) for vector in self.members]
        return np.mean(each, axis=0) + self.prior

    def score(self, stream: Stream) -> Scored:
        spelling = Spelling(stream)
        features = Features(stream, spelling, gaps_to_tag(stream, spelling, self.is_open), self.tallies)
        return Scored(features.gaps, self.scores(self._inputs(features.columns())), spelling.form, features.lean)

    def to_arrays(self) -> Arrays:
        return {field.name: getattr(self, field.name) for field in fields(self)[1:]} | self.tallies.arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        tallies = Tallies({name: arrays[name] for name in arrays if name.startswith("tally.")})
        return cls(tallies, *(arrays[field.name] for field in fields(cls)[1:]))


def _folds(stream: Stream, gaps: np.ndarray, networks: int) -> np.ndarray:
    """The fold of each gap, or -1 where it is never held out. Network i holds out fold i."""
    comments = stream.comments()
    if len(comments) < FEWEST_TO_HOLD_OUT:
        return np.full(len(gaps), -1)
    count = np.clip(networks * len(comments) // HELD_OUT, FEWEST_FOLDS, MOST_FOLDS)
    comments_passed = np.searchsorted(comments[:, 1], gaps)
    return np.where(stream.turn[gaps] == UNKNOWN, -1, comments_passed // COMMENTS_TOGETHER % count)


def gaps_to_tag(stream: Stream, spelling: Spelling, is_open: np.ndarray) -> np.ndarray:
    """Also the edges of decided stretches, so that no suggestion reaches into one."""
    return np.union1d(open_gaps(stream, spelling, is_open), np.flatnonzero(np.diff(stream.side)) + 1)


def training_steps(turns: np.ndarray) -> int:
    """The more gaps there are, the fewer passes over them are needed."""
    known = int((turns != UNKNOWN).sum())
    return max(min(PASSES * known // BATCH, int(1.5 * known**0.5)), FEWEST_STEPS)


def blocks_of(stream: Stream) -> np.ndarray:
    """The block of each word. A block's features come from the tallies of the other blocks.

    Blocks end with a comment where they can, so that it stays with its lemma.
    """
    decided_so_far = np.cumsum(stream.turn != UNKNOWN)
    size = min(BLOCK_WORDS, decided_so_far[-1] // FEWEST_BLOCKS + 1)
    comment_ends = np.flatnonzero(np.isin(stream.turn, (CLOSE, SPLIT)))
    block_ends = comment_ends[np.diff(decided_so_far[comment_ends] // size, prepend=0) > 0]
    blocks = np.searchsorted(block_ends, np.arange(len(stream)))
    # Where no comment ends for long, the block is cut anyway.
    decided_in_block = decided_so_far - np.r_[0, decided_so_far[block_ends]][blocks]
    overlong = np.diff(decided_in_block // (6 * size), prepend=0) > 0
    return np.cumsum(np.diff(blocks, prepend=0) + overlong)


def _prior(turns: np.ndarray) -> np.ndarray:
    """The log chance of each turn given the side that it leaves. Comments touch only if they have been seen to."""
    counts = np.bincount(turns, minlength=TURNS) + np.where(np.arange(TURNS) == SPLIT, 1e-9, 1)
    from_base = counts[STAY_BASE] + counts[OPEN]
    return np.log(counts / np.where(np.arange(TURNS) < CLOSE, from_base, counts.sum() - from_base))[:, None]
