"""How a passage looks rather than what it says. Capitals, punctuation and sentence length tell periods apart."""

import numpy as np

from models_engine.learning.terms import Tokenized
from models_engine.text.hashing import hash_pairs, hash_strings

_OPENS, _CLOSES, _LENGTH = np.arange(1, 4, dtype=np.uint64)[:, None]
_CAPITALS, _CAPITALISED, _WORD, _NUMBER = b"AZa0"


def shapes(tokens: Tokenized) -> tuple[np.ndarray, np.ndarray]:
    """The passage and the hash of each capitalised word, pair of shapes, first and last token, and length."""
    rows = tokens.rows
    spelling = hash_strings(tokens.spellings)[tokens.spelled]
    shape = np.fromiter(map(_shape, tokens.spellings), np.uint64)[tokens.spelled]
    capitalised = (shape == _CAPITALS) | (shape == _CAPITALISED)
    first, last = np.diff(rows, prepend=-1) != 0, np.diff(rows, append=-1) != 0
    inner = np.flatnonzero(~last)
    lengths = (2 * np.log2(np.bincount(rows)[rows[first]])).astype(np.uint64)
    found = [
        (rows[capitalised], spelling[capitalised]),
        (rows[inner], hash_pairs(shape[inner], shape[inner + 1])),
        (rows[first], hash_pairs(_OPENS, spelling[first])),
        (rows[last], hash_pairs(_CLOSES, spelling[last])),
        (rows[first], hash_pairs(_LENGTH, lengths)),
    ]
    return np.concatenate([passages for passages, _ in found]), np.concatenate([hashes for _, hashes in found])


def _shape(spelling: str) -> int:
    """A letter or digit that stands for the kind of word, or the punctuation mark itself."""
    first = spelling[0]
    if first.isupper():
        return _CAPITALS if len(spelling) > 1 and spelling.isupper() else _CAPITALISED
    return _WORD if first.isalpha() else _NUMBER if first.isdigit() else ord(first)
