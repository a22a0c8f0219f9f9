"""Which tokens of a text became which tokens of its corrected version, in near-linear time.

Phrases that stand once in each text pin the two together; an edit distance aligns what lies between the pins.
"""

import unicodedata
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Mapping, Sequence

import numpy as np
import regex
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from models_engine.text.hashing import hash_runs
from models_engine.text.spans import Span
from models_engine.text.tokens import TOKEN

# Four words and the spaces between them.
PHRASE = 7
# How much unchanged text is compared on each side of the changes.
MARGIN = 200
# A stretch without pins that is larger than this (tokens times tokens) is aligned only if it has few edits.
LARGEST_TABLE = 10**9
FEW_EDITS = 2000

_PIECE = regex.compile(TOKEN.pattern + r"|\s+", regex.V1)


class Alignment:
    """Tokens include runs of white space, so they tile the text. The unchanged start and end are one token each."""

    def __init__(self, old_text: str, new_text: str) -> None:
        shorter = min(len(old_text), len(new_text))
        head, tail = Prefix.similarity(old_text, new_text), Postfix.similarity(old_text, new_text)
        # Where the common start and end overlap, the text repeats itself and the change could be anywhere between.
        head, tail = max(0, min(head, shorter - tail) - MARGIN), max(0, min(tail, shorter - head) - MARGIN)
        spellings: dict[str, int] = {}
        self.old_edges, old_spelt = _tokenize(old_text, head, tail, spellings)
        self.new_edges, new_spelt = _tokenize(new_text, head, tail, spellings)
        forms: dict[str, int] = {}
        plain = (" " if word.isspace() else unicodedata.normalize("NFC", word) for word in spellings)
        form_of = np.array([forms.setdefault(form, len(forms)) for form in plain] + [-2, -1])
        self._old, self._new = form_of[old_spelt], form_of[new_spelt]
        self.is_space = self._old == forms.get(" ", -3)
        # For each old token, where the unique phrase that it opens now stands, even if that has moved; else -1.
        self.pins = _pins(self._old, self._new)
        # For each old token, the new one; -1 if it was changed or removed.
        self.match = _match(self._old, self._new, self.pins)
        self.kept = np.flatnonzero(self.match >= 0)
        self.respelt = self.kept[old_spelt[self.kept] != new_spelt[self.match[self.kept]]]

    def changes(self) -> Iterator[tuple[Span, Span]]:
        """The old and new tokens of each stretch between kept tokens."""
        old, new = self.kept, self.match[self.kept]
        for index in np.flatnonzero((np.diff(old) > 1) | (np.diff(new) > 1)).tolist():
            yield (int(old[index]) + 1, int(old[index + 1])), (int(new[index]) + 1, int(new[index + 1]))

    def doubtful(self) -> Iterator[Span]:
        """Old characters beside which a repetition of them was added or removed, so that either copy may be meant."""
        for (first, last), (new_first, new_last) in self.changes():
            if first == last or new_first == new_last:
                tokens, start, end = (self._old, first, last) if first < last else (self._new, new_first, new_last)
                left = right = 0
                while left < first - 1 and tokens[start - left - 1] == tokens[end - left - 1]:
                    left += 1
                while last + right < len(self._old) - 1 and tokens[start + right] == tokens[end + right]:
                    right += 1
                if left or right:
                    yield int(self.old_edges[first - left]), int(self.old_edges[last + right])


def _tokenize(text: str, head: int, tail: int, spellings: dict[str, int]) -> tuple[np.ndarray, np.ndarray]:
    """Where tokens start (and the last ends), and a number for each spelling."""
    pieces = _PIECE.findall(text, head, len(text) - tail)
    edges = np.cumsum([0, head, *map(len, pieces), tail])
    return edges, np.array([-2, *(spellings.setdefault(piece, len(spellings)) for piece in pieces), -1])


def _pins(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    pins = np.full(len(old), -1)
    (old_phrases, old_places), (new_phrases, new_places) = _unique_phrases(old), _unique_phrases(new)
    _, in_old, in_new = np.intersect1d(old_phrases, new_phrases, assume_unique=True, return_indices=True)
    pins[old_places[in_old]] = new_places[in_new]
    return pins


def _unique_phrases(tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    phrases, places, counts = np.unique(hash_runs(tokens, PHRASE), return_index=True, return_counts=True)
    return phrases[counts == 1], places[counts == 1]


def match_pinned(old: Sequence[Hashable], new: Sequence[Hashable], pins: Mapping[int, int]) -> list[tuple[int, int]]:
    """The indices of equal items that answer to each other, in order. `pins` are pairs that are known already."""
    codes: dict[Hashable, int] = {}
    coded = [np.array([-2, *(codes.setdefault(item, len(codes)) for item in items), -1]) for items in (old, new)]
    pinned = np.array([-1, *(pins.get(index, -2) + 1 for index in range(len(old))), -1])
    match = _match(coded[0], coded[1], pinned)[1:-1].tolist()
    return [(index, found - 1) for index, found in enumerate(match) if found >= 0]


def _match(old: np.ndarray, new: np.ndarray, pins: np.ndarray) -> np.ndarray:
    match = np.full(len(old), -1)
    pinned = np.flatnonzero(pins >= 0)
    pinned = pinned[longest_rising(pins[pinned])]
    match[pinned] = pins[pinned]
    match[[0, -1]] = 0, len(new) - 1
    fixed = np.flatnonzero(match >= 0)
    for index in np.flatnonzero((np.diff(fixed) > 1) & (np.diff(match[fixed]) > 1)).tolist():
        start, new_start = fixed[index] + 1, match[fixed[index]] + 1
        before, after = old[start : fixed[index + 1]].tolist(), new[new_start : match[fixed[index + 1]]].tolist()
        large = len(before) * len(after) > LARGEST_TABLE
        if large and Levenshtein.distance(before, after, score_cutoff=FEW_EDITS) > FEW_EDITS:
            continue
        for first, new_first, size in Levenshtein.editops(before, after, score_hint=31).as_matching_blocks():
            match[start + first : start + first + size] = np.arange(size) + new_start + new_first
    return match


def longest_rising(values: np.ndarray) -> np.ndarray:
    """The indices of a longest rising subsequence: the pins that do not cross."""
    if np.all(np.diff(values) > 0):
        return np.arange(len(values))
    lowest_ends: list[int] = []
    lengths = []
    for value in values.tolist():
        length = bisect_left(lowest_ends, value)
        lowest_ends[length : length + 1] = [value]
        lengths.append(length)
    chosen: list[int] = []
    for index in reversed(range(len(values))):
        if lengths[index] == len(lowest_ends) - len(chosen) - 1:
            chosen.append(index)
    return np.array(chosen[::-1])
