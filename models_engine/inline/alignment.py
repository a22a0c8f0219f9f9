"""Commentary found without training, as the words of an edition that its bare base text lacks.

Phrases that the two share pin them together roughly. A word-by-word alignment in a band around the pins then
settles the boundaries, which pins cannot do because commentary quotes its lemma.
"""

import numpy as np

from models_engine.data import NotReady, Proposal, Text
from models_engine.inline.band import align
from models_engine.inline.edges import character_spans, runs_of
from models_engine.inline.spelling import SPACE, Spelling
from models_engine.inline.stream import HEADING, UNKNOWN, Stream, read_whole
from models_engine.text.alignment import longest_rising
from models_engine.text.hashing import mix

PHRASE_SIZES = (1, 2, 3, 6)
# A phrase pins if it stands once in the base and at most so often in the edition.
MOST_QUOTATIONS = 3
# In words of the base: how far a pin may be wrong, and how far from any pin a word may still be in the edition.
SLACK, FARTHEST = 30, 300
# What it costs a comment to begin or end at each kind of pause: in the edition, and in the base.
EDGE_COSTS, BASE_EDGE_COSTS = np.array([1.25, 0.9, 0.7, 0.5]), np.array([0.4, 0.1, 0.0, 0.0])
ALIKE = 0.55
LONGEST_VARIANT = 3
FLANK = 4
NOT_ITS_BASE = "The base text does not seem to be the text of this edition. Choose another one."


def find_commentary(edition: Text, base: str) -> list[Proposal]:
    """Scores only rank: they say how well the words on both sides of a comment match the base."""
    stream, base_stream = read_whole([edition]), read_whole([Text(0, base)])
    if min(len(stream), len(base_stream)) <= 2:
        raise NotReady(NOT_ITS_BASE)
    spelling = Spelling(stream)
    partner, likeness = _partners(spelling, Spelling(base_stream))
    _check(partner[likeness > ALIKE], len(base_stream) - 2, len(stream) - 2)
    extra = np.r_[False, partner < 0, False] & (stream.style & HEADING == 0)
    ranges = _plausible(runs_of(extra), stream, spelling)
    sums = np.r_[0, 0, np.cumsum(likeness)]
    outer = np.clip(ranges + np.array([-FLANK, FLANK]), 1, len(stream) - 1)
    sizes = np.diff(ranges)[:, 0]
    flanks = np.diff(sums[outer])[:, 0] / np.maximum(np.diff(outer)[:, 0] - sizes, 1)
    scores = (0.3 + 0.7 * flanks) * sizes / (sizes + 0.5)
    spans = character_spans(edition, stream.start, stream.end, ranges)
    return [Proposal(start, end, score) for (start, end), score in zip(spans, scores.tolist(), strict=True)]


def _partners(edition: Spelling, base: Spelling) -> tuple[np.ndarray, np.ndarray]:
    """For each real word of the edition, the number of its word in the base or -1, and how alike they are."""
    size, base_size = len(edition.form) - 2, len(base.form) - 2
    in_base, in_edition = _pins(base.form[1:-1], edition.form[1:-1])
    in_base, in_edition = np.r_[-1, in_base, base_size], np.r_[0, in_edition, size]
    words = np.arange(base_size)
    following = np.searchsorted(in_base, words)
    words = words[np.minimum(in_base[following] - words, words - in_base[following - 1]) <= FARTHEST]
    used = np.r_[0, words + 1]
    # Each row's band reaches back to the row before it, even across words that were left out.
    low = in_edition[np.maximum(np.searchsorted(in_base, np.r_[0, used[:-1]] - SLACK) - 1, 0)]
    high = in_edition[np.minimum(np.searchsorted(in_base, used + SLACK), len(in_base) - 1)]
    base_edges, edges = BASE_EDGE_COSTS[base.pause[used + 1]], EDGE_COSTS[edition.pause[1:]]
    signatures = _signatures(base).take(words + 1, axis=1), _signatures(edition)[:, 1:-1].copy()
    partner, likeness = align(*signatures, low, high, base_edges, edges)
    return np.where(partner < 0, -1, words[partner]), likeness


def _signatures(spelling: Spelling) -> np.ndarray:
    hashes, owner = spelling.runs(2)
    bits = np.bitwise_or.reduceat(np.uint64(1) << (hashes >> np.uint64(58)), np.flatnonzero(np.diff(owner, prepend=-1)))
    dress = mix(spelling.case, np.roll(spelling.pause, -1))
    return np.array([bits.view(np.int64), spelling.letters, dress.view(np.int64)])


def _pins(base: np.ndarray, edition: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The longest series of places in the base and in the edition at which the same rare phrase begins."""
    hits = []
    for size in PHRASE_SIZES:
        base_phrases, phrases = (mix(*(np.roll(forms, -i) for i in range(size))) for forms in (base, edition))
        known, places, counts = np.unique(base_phrases, return_index=True, return_counts=True)
        found = np.minimum(np.searchsorted(known, phrases), len(known) - 1)
        shared = np.flatnonzero((known[found] == phrases) & (counts[found] == 1))
        shared = shared[np.bincount(found[shared])[found[shared]] <= MOST_QUOTATIONS]
        hits.append(places[found[shared]] * len(edition) + len(edition) - 1 - shared)
    # With the later place in the edition first, no word of the base can be pinned twice.
    in_base, from_end = np.divmod(np.unique(np.concatenate(hits)), len(edition))
    in_edition = len(edition) - 1 - from_end
    chain = longest_rising(in_edition)
    return in_base[chain], in_edition[chain]


def _check(matched: np.ndarray, base_size: int, size: int) -> None:
    """Most of the base must be in the edition, or else most of that part of it which the edition covers."""
    if 2 * len(matched) > base_size:
        return
    if len(matched) < max(size / 25, 20) or 2 * len(matched) < np.ptp(np.quantile(matched, [0.05, 0.95])) / 0.9:
        raise NotReady(NOT_ITS_BASE)


def _plausible(ranges: np.ndarray, stream: Stream, spelling: Spelling) -> np.ndarray:
    """Leaves out variant readings, text that lies beyond the base's ends, and what is already decided."""
    sizes = np.diff(ranges)[:, 0]
    set_off = (spelling.pause[ranges] > SPACE).all(axis=1)
    is_long = sizes > LONGEST_VARIANT
    comments_are_set_off = set_off[is_long].sum() > 0.75 * is_long.sum()
    is_variant = ~is_long & ~set_off & comments_are_set_off
    at_end = (ranges[:, 0] == 1) | (ranges[:, 1] == len(stream) - 1)
    is_beyond = at_end & (sizes > max(3 * sizes[~at_end].max(initial=0), 300))
    decided = np.r_[0, np.cumsum(stream.side != UNKNOWN)]
    return ranges[~is_variant & ~is_beyond & (np.diff(decided[ranges])[:, 0] == 0)]
