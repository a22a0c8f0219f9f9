"""From scores to the comments that are likely among a stream's undecided words."""

from dataclasses import replace

import numpy as np

from models_engine.inline.chain import likely_spans, turn_chances
from models_engine.inline.features import Features
from models_engine.inline.gaps import open_gaps
from models_engine.inline.scorer import Found, Scored, Scorer, blocks_of, training_steps
from models_engine.inline.spelling import Spelling
from models_engine.inline.stream import BASE, COMMENT, SIDES, STAY_COMMENT, UNKNOWN, Stream, turns_between
from models_engine.inline.tallies import Tallies

# So many words are scored at a time, with a margin that is wider than any feature looks.
SLICE, MARGIN = 40_000, 1_000
ROUNDS = 3
SURE = 0.7
GUESSED_BLOCK = 900
LAST_ROUND_MEMBERS = 2


def find(scorer: Scorer, stream: Stream, taught: Stream | None) -> tuple[Found, Scored]:
    """Given the few words that the scorer was `taught`, it first adapts to the stream."""
    slices = []
    for start in range(0, len(stream), SLICE):
        offset = max(start - MARGIN, 0)
        part = stream.part(offset, start + SLICE + MARGIN)
        if taught and (part.side == UNKNOWN).sum() > (taught.side != UNKNOWN).sum():
            scorer, scored = _adapt(scorer, taught, part)
            taught = None
        else:
            scored = scorer.score(part)
        own = slice(start - offset, start - offset + SLICE)
        inner = (scored.gaps >= own.start) & (scored.gaps < own.stop)
        slices.append((scored.gaps[inner] + offset, scored.scores[:, inner], scored.forms[own], scored.leans[own]))
    scored = Scored(*(np.concatenate(parts, axis=-1) for parts in zip(*slices, strict=True)))
    spans, chances = likely_spans(_chances(stream, scored))
    fresh = stream.side[scored.gaps[spans[:, 0]]] == UNKNOWN
    return Found(scored.gaps[spans[fresh]], chances[fresh]), scored


def _chances(stream: Stream, scored: Scored) -> np.ndarray:
    """The chances of the turns that agree with what is decided. A marked comment never grows."""
    before, after = stream.side[scored.gaps - 1], stream.side[scored.gaps]
    ruled_out = (before == 1 - SIDES[:, :1]) | (after == 1 - SIDES[:, 1:])
    ruled_out[STAY_COMMENT] |= before != after
    return turn_chances(np.where(ruled_out, -np.inf, scored.scores))


def _adapt(scorer: Scorer, taught: Stream, stream: Stream) -> tuple[Scorer, Scored]:
    """Self-training, which gives a few comments the vocabulary of the whole text.

    Guesses enter only the tallies, where no block sees its own. The networks learn from decisions alone.
    """
    scored, size = scorer.score(stream), len(taught)
    both = taught.followed_by(stream)
    spelling = Spelling(both)
    taught_gaps = open_gaps(taught, Spelling(taught), scorer.is_open)
    gaps = np.r_[taught_gaps, scored.gaps + size]
    turns = np.r_[taught.turn[taught_gaps], np.full(len(scored.gaps), UNKNOWN)]
    blocks = np.r_[blocks_of(taught), size + np.arange(len(stream)) // min(GUESSED_BLOCK, len(stream) // 8 + 1)]
    for left in reversed(range(ROUNDS)):
        sides = _guess(stream, scored)
        guessed = replace(both, side=np.r_[taught.side, sides], turn=np.r_[taught.turn, turns_between(sides)])
        features = Features(guessed, spelling, gaps, Tallies(), blocks)
        scorer, inputs = Scorer.prepare(features, turns, scorer.is_open)
        for _ in range(1 if left else LAST_ROUND_MEMBERS):
            scorer.add_member(inputs[: len(taught_gaps)], turns[: len(taught_gaps)], training_steps(turns))
        scored = scored._replace(scores=scorer.scores(inputs[len(taught_gaps) :]), leans=features.lean[size:])
    return scorer, scored


def _guess(stream: Stream, scored: Scored) -> np.ndarray:
    """The side of each undecided word about which there is little doubt."""
    after_gap = SIDES[:, 1] @ _chances(stream, scored)
    chance = np.repeat(np.r_[0.5, after_gap], np.diff(np.r_[0, scored.gaps, len(stream)]))
    return np.select([stream.side != UNKNOWN, chance > SURE, chance < 1 - SURE], [UNKNOWN, COMMENT, BASE], UNKNOWN)
