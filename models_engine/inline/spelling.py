"""What can be told about words and gaps from their spelling alone, in any script."""

import unicodedata
import zlib
from functools import cache

import numpy as np
import regex

from models_engine.inline.stream import STOP, Stream
from models_engine.text.hashing import mix
from models_engine.text.tokens import fold

# How strongly a gap parts the words around it.
SPACE, CLAUSE, SENTENCE, LINE = range(4)
LOWER, TITLE, UPPER, NUMBER, CASELESS, EMPTY = range(6)

_BRACKET = regex.compile(r"[\p{Ps}\p{Pe}\p{Pi}\p{Pf}\"]")
_VOWELS = frozenset("aeiouyæœøαεηιουωаеиоуыэюяіѣ")


class Spelling:
    """Arrays with an entry for each word of a stream, or for the gap before it."""

    def __init__(self, stream: Stream) -> None:
        self._word = stream.word
        folded = list(map(fold, stream.spellings))
        # Each spelling lies between two spaces, so that a run of letters can tell where a word begins or ends.
        self._letters = _code_points(" " + "  ".join(folded) + " ")
        self._size = np.fromiter(map(len, folded), np.int64, len(folded)) + 2
        self._stop = np.cumsum(self._size)
        self._start = self._stop - self._size
        within = np.arange(len(self._letters)) - np.repeat(self._start, self._size)
        self.form = mix(np.add.reduceat(mix(self._letters, within), self._start))[stream.word]
        self.letters = self._size[stream.word] - 2
        self.syllables = self._syllables()[stream.word]
        self.case = np.fromiter(map(_case, stream.spellings), np.int64, len(folded))[stream.word]
        self.stands_out = (self.case > LOWER) & (self.case < CASELESS)
        self.style = stream.style
        self.shape = mix(self.case, self.style)
        gaps = np.array([_describe_gap(gap) for gap in stream.gap_spellings])
        self.gap, self.pause, self.bracket = gaps.T[:, stream.gap]
        self.pause[(self.letters == 0) | np.r_[True, self.letters[:-1] == 0]] = LINE

    def suffix(self, size: int) -> np.ndarray:
        return mix(*(self._letters[np.maximum(self._stop - 2 - i, self._start)] for i in range(size)))[self._word]

    def runs(self, size: int, most: int = 24) -> tuple[np.ndarray, np.ndarray]:
        """The hashes of each word's runs of `size` letters, at least one a word, and the word of each."""
        places = np.arange(len(self._letters))
        last = np.repeat(self._stop - 1, self._size)
        hashes = mix(*(self._letters[np.minimum(places + i, last)] for i in range(size)))
        counts = np.clip(self._size - size + 1, 1, most)[self._word]
        owner = np.repeat(np.arange(len(counts)), counts)
        return hashes[np.arange(len(owner)) + (self._start[self._word] - np.cumsum(counts) + counts)[owner]], owner

    def _syllables(self) -> np.ndarray:
        """A rough count, which only has to be steady enough to show a metre."""
        alphabet = np.flatnonzero(np.bincount(self._letters))
        kinds = np.zeros((2, alphabet[-1] + 1), np.int8)
        kinds[:, alphabet] = np.array([_sound(chr(letter)) for letter in alphabet]).T
        vowel, weight = kinds[:, self._letters]
        return np.add.reduceat((weight + (np.diff(vowel, prepend=0) > 0)).astype(np.int64), self._start)


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.int64)


@cache
def _sound(letter: str) -> tuple[bool, int]:
    """Whether it is a vowel of an alphabet, and the syllables it adds in a script that writes them whole."""
    if unicodedata.combining(letter) == 9:  # A virama silences the vowel of the letter before it.
        return False, -1
    return letter in _VOWELS, unicodedata.category(letter) == "Lo"


def _case(word: str) -> int:
    if word.islower():
        return LOWER
    if word.istitle():
        return TITLE
    return UPPER if word.isupper() else NUMBER if word[:1].isdigit() else CASELESS if word else EMPTY


def _describe_gap(gap: str) -> tuple[int, int, int]:
    """A hash that ignores how much white space there is, the pause, and the last bracket or quotation mark."""
    marks = "".join(gap.split())
    breaks = min(gap.count("\n"), 2)
    pause = LINE if breaks else SENTENCE if STOP.search(marks) else CLAUSE if marks else SPACE
    outline = f"{breaks}{gap[:1].isspace()}{gap[-1:].isspace()}{marks}"
    brackets = _BRACKET.findall(marks)
    return zlib.crc32(outline.encode(errors="replace")), pause, ord(brackets[-1]) if brackets else 0
