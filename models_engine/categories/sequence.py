"""Many texts as one sequence of numbered words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from models_engine.learning.terms import Tokenized
from models_engine.text.hashing import hash_runs, hash_strings
from models_engine.text.tokens import plain_spelling

# So many words in a row are seldom the same by chance.
RUN = 5


@dataclass
class WordSequence:
    """The words of passages, without punctuation. `numbers` index the forms of `tokens`, and `rows` the passages."""

    tokens: Tokenized
    numbers: np.ndarray
    rows: np.ndarray
    capitalised: np.ndarray

    @classmethod
    def of(cls, passages: Sequence[str]) -> Self:
        tokens = Tokenized.of(passages)
        kept = tokens.is_word[tokens.numbers]
        capitalised = np.array([spelling[0].isupper() for spelling in tokens.spellings], bool)
        return cls(tokens, tokens.numbers[kept], tokens.rows[kept], capitalised[tokens.spelled[kept]])

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def starts(self) -> np.ndarray:
        """The first word of each passage, and then the number of words."""
        return np.searchsorted(self.rows, np.arange(self.tokens.passages + 1))

    def hashes(self) -> np.ndarray:
        """Unlike numbers, these mean the same in every sequence."""
        return self.tokens.hashes[self.numbers]

    def runs(self) -> np.ndarray:
        """A hash for the RUN words that start at each place."""
        spelled_alike = hash_strings(list(map(plain_spelling, self.tokens.forms)))
        return hash_runs(spelled_alike[self.numbers], RUN)
