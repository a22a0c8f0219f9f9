"""Finding the labels of a vocabulary in passages: exactly, inflected, inside other words, and in any order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import regex

from models_engine.subjects.forms import EXACT, INFLECTED, PARTIAL, Forms, Likeness
from models_engine.text.tokens import UNSPACED, WORD, words

# A label in another order may have so many other words among its own, and may lack its shortest ones ("of").
SLACK = 2
SHORT_WORD = 2
# Passages are read so many at a time, which bounds the memory.
BATCH = 2000
_QUALIFIER = regex.compile(r"(?<=\S)\s*[(（][^()（）]*[)）]$")
_UNSPACED = regex.compile(UNSPACED)


class Label(NamedTuple):
    concept: int
    text: str
    # A primary tag, such as "en".
    language: str = ""


class Term(NamedTuple):
    """A wording in one language, and the concepts that have it. Words are numbers in `Matcher.label_words`."""

    words: tuple[int, ...]
    # The words that must be there where the order is another; none if no other order counts.
    needed: frozenset[int]
    language: str
    concepts: tuple[int, ...]
    wording: str


class Match(NamedTuple):
    start: int
    end: int
    term: Term
    likeness: Likeness
    reordered: bool
    foreign: bool


def without_qualifier(label: str) -> str:
    return _QUALIFIER.sub("", label)


def term_of(label: str) -> str:
    """What is looked for: "Mercury (planet)" and "Mercury (god)" share the term "mercury"."""
    return " ".join(words(without_qualifier(label)))


class Matcher:
    def __init__(self, labels: Sequence[Label]) -> None:
        groups: dict[tuple[str, str], list[Label]] = defaultdict(list)
        for label in labels:
            groups[term_of(label.text), label.language].append(label)
        numbers: dict[tuple[str, str], int] = defaultdict(count().__next__)
        # A label without a language competes with the same words in every language.
        tagged = {wording for wording, language in groups if language}
        terms = []
        for (wording, language), own in groups.items():
            if wording and (language or wording not in tagged):
                rivals = own + groups.get((wording, ""), [])
                spelled = tuple(numbers[word, language] for word in wording.split())
                long = [n for n, word in zip(spelled, wording.split(), strict=True) if len(word) > SHORT_WORD]
                needed = frozenset(long if len(set(long)) > 1 and not _UNSPACED.search(wording) else ())
                terms.append(Term(spelled, needed, language, tuple(sorted({r.concept for r in rivals})), wording))
        self.label_words = list(numbers)
        self.single = {term.words[0]: term for term in terms if len(term.words) == 1}
        # A phrase is filed under its rarest word, so that a common word does not call up thousands.
        uses = Counter(word for term in terms for word in term.words)
        self.phrases: dict[int, list[tuple[frozenset[int], Term]]] = defaultdict(list)
        for term in terms:
            if len(term.words) > 1:
                required = term.needed or frozenset(term.words)
                self.phrases[min(required, key=uses.__getitem__)].append((required, term))
        self.forms = lru_cache(maxsize=4)(lambda language: Forms(self.label_words, language))


class _Spelling(NamedTuple):
    like: dict[int, Likeness]
    singles: list[tuple[Term, Likeness]]
    phrases: list[tuple[frozenset[int], Term]]


class Reader:
    """Reads passages in one language. What a spelling can stand for is worked out once."""

    def __init__(self, matcher: Matcher, language: str) -> None:
        self.matcher, self.forms = matcher, matcher.forms(language)
        self.known: dict[str, _Spelling] = {}

    def find(self, passages: Sequence[str]) -> Iterator[list[Match]]:
        """The matches in each passage. A label inside a longer one ("stone" in "Stone Age") does not count."""
        for first in range(0, len(passages), BATCH):
            batch = [list(WORD.finditer(passage)) for passage in passages[first : first + BATCH]]
            spelled = [[token[0] for token in tokens] for tokens in batch]
            new = {spelling for own in spelled for spelling in own if spelling not in self.known}
            self.known.update({spelling: self._spelling(like) for spelling, like in self.forms.like(new).items()})
            for tokens, own in zip(batch, spelled, strict=True):
                yield self._matches(tokens, [self.known[spelling] for spelling in own])

    def _spelling(self, like: dict[int, Likeness]) -> _Spelling:
        single, phrases = self.matcher.single, self.matcher.phrases
        singles = [(single[word], likeness) for word, likeness in like.items() if word in single]
        # A word that is a label itself is not also a part of a shorter one.
        if any(likeness.kind != PARTIAL and term.language in self.forms.native for term, likeness in singles):
            singles = [(term, likeness) for term, likeness in singles if likeness.kind != PARTIAL]
        return _Spelling(like, singles, [phrase for word in like for phrase in phrases.get(word, ())])

    def _matches(self, tokens: Sequence[regex.Match[str]], spellings: Sequence[_Spelling]) -> list[Match]:
        present, native = set().union(*[spelling.like for spelling in spellings]), self.forms.native
        phrases = {
            (found[0][0], found[0][-1], term): found[1:]
            for at, spelling in enumerate(spellings)
            for required, term in spelling.phrases
            if required <= present and (found := _phrase_at(at, term, spellings))
        }
        whole = [
            key[:2] for key, (likeness, reordered) in phrases.items() if not reordered and likeness.kind != PARTIAL
        ]
        covered = {at for first, last in whole for at in range(first, last + 1)}
        matches = [
            Match(tokens[first].start(), tokens[last].end(), term, likeness, reordered, term.language not in native)
            for (first, last, term), (likeness, reordered) in phrases.items()
            if not any(a <= first and last <= b and b - a > last - first for a, b in whole)
        ]
        return matches + [
            Match(tokens[at].start(), tokens[at].end(), term, likeness, False, term.language not in native)
            for at, spelling in enumerate(spellings)
            if spelling.singles and at not in covered
            for term, likeness in spelling.singles
        ]


def _phrase_at(at: int, term: Term, spellings: Sequence[_Spelling]) -> tuple[list[int], Likeness, bool] | None:
    """The places of a phrase's words, one of which is `at`; how like they are; and whether the order is another."""
    size = len(term.words)
    for offset, own in enumerate(term.words):
        first = at - offset
        if own in spellings[at].like and 0 <= first <= len(spellings) - size:
            likenesses = [spellings[first + i].like.get(word) for i, word in enumerate(term.words)]
            if None not in likenesses:
                return [first, first + size - 1], _weakest(likenesses), False  # type: ignore[arg-type]
    reach = size + SLACK - 1
    near = sorted(range(max(at - reach, 0), min(at + reach + 1, len(spellings))), key=lambda place: abs(place - at))
    taken: dict[int, Likeness] = {}
    for word in term.needed:
        place = next((place for place in near if word in spellings[place].like and place not in taken), None)
        if place is None:
            return None
        taken[place] = spellings[place].like[word]
    if at not in taken or max(taken) - min(taken) > reach:
        return None
    return sorted(taken), _weakest(list(taken.values())), True


def _weakest(likenesses: Sequence[Likeness]) -> Likeness:
    return max(likenesses, key=lambda likeness: ((EXACT, INFLECTED, PARTIAL).index(likeness.kind), -likeness.share))
