"""From a text in some language to the terms that are compared."""

from collections.abc import Iterable
from functools import lru_cache

from models_engine.text import stems
from models_engine.text.languages import primary_tag
from models_engine.text.stop_words import stop_words
from models_engine.text.tokens import fold, words


class Analyser:
    """Only this stems and stops, so what a model stores and what it is asked are always read alike."""

    def __init__(self, language: str) -> None:
        """Any tag, code or name. In an unknown language, a word's first letters stand for it."""
        self.language = primary_tag(language)

    @property
    def stop_words(self) -> frozenset[str]:
        return stop_words(self.language)

    def stem(self, folded_word: str) -> str:
        """A key for matching, which is never shown and never stemmed again."""
        return stems.stem(folded_word, self.language)

    def term(self, spelling: str) -> str:
        return self.stem(fold(spelling))

    def stems(self, text: str) -> list[str]:
        return list(map(self.stem, words(text)))

    def terms(self, passages: Iterable[str], also_stopped: frozenset[str] = frozenset()) -> list[list[str]]:
        """The stems of each passage's words, without its stop words."""
        stopped, stem = self.stop_words | also_stopped, lru_cache(None)(self.stem)
        return [[stem(word) for word in words(passage) if word not in stopped] for passage in passages]


analyser = lru_cache(maxsize=256)(Analyser)
