"""Finding keywords: whole words, parts of compounds and phrases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

import regex

from models_engine.text.analyser import analyser
from models_engine.text.spans import Span
from models_engine.text.tokens import WORD, fold

_PATTERN_WORD = regex.compile(rf"(\*?)({WORD.pattern})(\*?)", regex.V1)


class KeywordClass(NamedTuple):
    label: int
    # A star at either end of a word stands for any letters: "*handel*" finds "Einzelhandels".
    keywords: Sequence[str]
    inflected: bool = True


class Hit(NamedTuple):
    start: int
    end: int
    # The keyword, as the scholar wrote it, for each class that has one here.
    keywords: dict[int, str]


class _Phrase(NamedTuple):
    keys: list[tuple[str, str]]
    label: int
    keyword: str


def pattern_words(keyword: str) -> list[str]:
    return [before + fold(word) + after for before, word, after in _PATTERN_WORD.findall(keyword)]


class KeywordFinder:
    def __init__(self, classes: Sequence[KeywordClass], language: str) -> None:
        self.stem = analyser(language).stem
        self.phrases: dict[tuple[str, str], list[_Phrase]] = defaultdict(list)
        self.starred: set[str] = set()
        for label, keywords, inflected in classes:
            for keyword in keywords:
                if keys := [self._key(word, inflected) for word in pattern_words(keyword)]:
                    self.phrases[keys[0]].append(_Phrase(keys, label, keyword))
                    self.starred |= {word for kind, word in keys if kind == "star"}
        self.keys = cache(self._keys)
        self.opened = cache(lambda word: [phrase for key in self.keys(word) for phrase in self.phrases.get(key, ())])

    def _key(self, word: str, inflected: bool) -> tuple[str, str]:
        return ("star", word) if "*" in word else ("stem", self.stem(word)) if inflected else ("word", word)

    def _keys(self, spelling: str) -> list[tuple[str, str]]:
        word = fold(spelling)
        stars = (pattern for pattern in self.starred if pattern.strip("*") in word and fnmatchcase(word, pattern))
        return [("word", word), ("stem", self.stem(word)), *(("star", pattern) for pattern in sorted(stars))]

    def hits(self, text: str, passage: Span) -> Iterator[Hit]:
        """In order. Where keywords overlap, the first wins, and then the longest."""
        tokens = list(WORD.finditer(text, *passage))
        free = 0
        for at, token in enumerate(tokens):
            if at < free or not (opened := self.opened(token[0])):
                continue
            found = [phrase for phrase in opened if self._goes_on(phrase, tokens[at : at + len(phrase.keys)])]
            if size := max((len(phrase.keys) for phrase in found), default=0):
                free = at + size
                keywords = {phrase.label: phrase.keyword for phrase in found if len(phrase.keys) == size}
                yield Hit(token.start(), tokens[free - 1].end(), keywords)

    def _goes_on(self, phrase: _Phrase, tokens: Sequence[regex.Match[str]]) -> bool:
        pairs = zip(phrase.keys, tokens, strict=False)
        return len(tokens) == len(phrase.keys) and all(key in self.keys(token[0]) for key, token in pairs)
