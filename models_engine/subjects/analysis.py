"""The published model (Furth, Belli and Baumeister): from matches to the probability of each subject."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from math import prod
from typing import NamedTuple

import numpy as np
from scipy import sparse

from models_engine.data import Text
from models_engine.learning.examples import open_passages
from models_engine.learning.matrices import count_matrix, keep_largest, with_values
from models_engine.subjects.matching import Match, Reader
from models_engine.subjects.thesaurus import Step, Surroundings, Thesaurus
from models_engine.subjects.weights import Weights
from models_engine.text.spans import Span, merge, subtract

# A unit keeps so many of its likeliest subjects.
MOST_SUBJECTS = 32
MATCHES_AT_ONCE = 50_000


class Unit(NamedTuple):
    """What is given subjects: a passage, a section or a whole document."""

    text: Text
    span: Span


class Clue(NamedTuple):
    """A match, as far as it points to one concept. Offsets are the text's."""

    start: int
    end: int
    concept: int
    # α · P(c | t) · P(t | match)
    chance: float
    match: Match
    structures: tuple[str, ...]


class Reason(NamedTuple):
    clue: Clue
    # From the clue's concept to the subject.
    path: tuple[Step, ...]
    # Eq. 1: P(topic | match).
    chance: float


@dataclass
class Findings:
    """Matrices of the shape (units, concepts by number) that hold -log(1 - P).

    In that form eq. 2 is a sum, and the subjects of a long text keep their order where P has rounded to 1.
    """

    clues: list[list[Clue]]
    # With every path through the vocabulary, and from the concept's own labels alone.
    strength: sparse.csr_array
    direct: sparse.csr_array


def probability(strength: np.ndarray) -> np.ndarray:
    return -np.expm1(-strength)


class Analyst:
    def __init__(self, thesaurus: Thesaurus, weights: Weights) -> None:
        self.thesaurus, self.weights = thesaurus, weights
        self.surroundings = Surroundings(thesaurus, weights)
        self.reader = cache(lambda language: Reader(thesaurus.matcher, language))
        self.certainty = cache(
            lambda inside: weights.adaptive_certainty(prod(getattr(weights, name) for name in inside))
        )
        self.concepts, self.columns = thesaurus.concepts, thesaurus.columns

    def analyse(self, units: Sequence[Unit]) -> Findings:
        """The matrices have a column for each of `self.concepts`."""
        clues: list[list[Clue]] = [[] for _ in units]
        pieces: dict[str, list[tuple[int, Span]]] = defaultdict(list)
        layouts = {id(unit.text): unit.text for unit in units}
        structures = {key: _Structure(text) for key, text in layouts.items()}
        for row, (text, span) in enumerate(units):
            pieces[text.language] += [(row, piece) for piece in structures[id(text)].pieces(span)]
        for language, own in pieces.items():
            quotes = [units[row].text.text[start:end] for row, (start, end) in own]
            for (row, (start, _)), matches in zip(own, self.reader(language).find(quotes), strict=True):
                clues[row] += self._clues(matches, start, structures[id(units[row].text)])
        parts = [self._strengths(clues[batch]) for batch in _batches(clues)]
        return Findings(clues, *(sparse.csr_array(sparse.vstack(blocks)) for blocks in zip(*parts, strict=True)))

    def _clues(self, matches: list[Match], origin: int, structure: "_Structure") -> list[Clue]:
        """Words that match several labels of one concept count once, by the best."""
        weights = self.weights
        best: dict[tuple[int, int], Clue] = {}
        for match in matches:
            start, end, term, (kind, share), reordered, foreign = match
            inside = structure.at(origin + start)
            chance = self.certainty(inside) * getattr(weights, kind) * share
            chance *= (weights.reordered if reordered else 1) * (weights.foreign if foreign else 1)
            rivals, favoured = len(term.concepts) - 1, weights.preferences.get(term.wording)
            for concept in term.concepts:
                if favoured not in term.concepts or not rivals:
                    specificity = 1 / (rivals + 1)
                else:
                    specificity = weights.favoured if concept == favoured else (1 - weights.favoured) / rivals
                if chance * specificity > (best[start, concept].chance if (start, concept) in best else 0):
                    clue = Clue(origin + start, origin + end, concept, chance * specificity, match, inside)
                    best[start, concept] = clue
        return list(best.values())

    def _strengths(self, clues: Sequence[list[Clue]]) -> tuple[sparse.csr_array, sparse.csr_array]:
        # The clues from the same words exclude each other, so they add up before eq. 2 multiplies.
        places: dict[tuple[int, int], int] = {}
        rows = [places.setdefault((row, clue.start), len(places)) for row, own in enumerate(clues) for clue in own]
        flat = [clue for own in clues for clue in own]
        width = len(self.concepts)
        cells = (np.array(rows, int), np.array([self.columns[clue.concept] for clue in flat], int))
        named = sparse.csr_array((np.array([clue.chance for clue in flat]), cells), shape=(len(places), width))
        relevance = self._relevance(np.unique(named.indices))
        owners = np.array([row for row, _ in places], int)
        by_unit = count_matrix(owners, np.arange(len(places)), (len(clues), len(places)))

        def combined(chances: sparse.csr_array) -> sparse.csr_array:
            logs = with_values(chances, -np.log1p(-np.minimum(chances.data, 1 - 1e-9)))
            return keep_largest(by_unit @ logs, MOST_SUBJECTS)

        return combined(named @ relevance), combined(named)

    def _relevance(self, columns: np.ndarray) -> sparse.csr_array:
        """P(topic | c) as (concepts, concepts), with only these rows filled in."""
        reached = [self.surroundings.around(concept)[0] for concept in self.concepts[columns].tolist()]
        topics = np.searchsorted(self.concepts, np.fromiter(chain.from_iterable(reached), np.int64))
        values = np.fromiter(chain.from_iterable(own.values() for own in reached), float)
        cells = np.repeat(columns, [len(own) for own in reached]), topics
        return sparse.csr_array((values, cells), shape=(len(self.concepts),) * 2)

    def reasons(self, clues: Sequence[Clue], subject: int) -> list[Reason]:
        """The clues that point to a subject, the strongest first."""
        around, path = self.surroundings.around, self.surroundings.path
        found = [
            Reason(clue, path(clue.concept, subject), clue.chance * relevance)
            for clue in clues
            if (relevance := around(clue.concept)[0].get(subject))
        ]
        return sorted(found, key=lambda reason: -reason.chance)


def _batches(clues: Sequence[list[Clue]]) -> Iterator[slice]:
    first = size = 0
    for row, own in enumerate(clues):
        if size > MATCHES_AT_ONCE:
            yield slice(first, row)
            first, size = row, 0
        size += len(own)
    yield slice(first, len(clues))


class _Structure:
    """A text's passages, and the structures that weigh on a match."""

    def __init__(self, text: Text) -> None:
        passages = open_passages(text)
        self.passages = subtract(passages, text.asides) if text.asides else passages
        self.ends = [end for _, end in self.passages]
        kinds = {"heading": text.headings, "emphasis": text.emphasis, "commentary": text.comments}
        self.edges = {name: [edge for span in merge(spans) for edge in span] for name, spans in kinds.items() if spans}

    def pieces(self, span: Span) -> Iterator[Span]:
        """No match crosses from one passage into the next."""
        for index in range(bisect_right(self.ends, span[0]), len(self.passages)):
            start, end = self.passages[index]
            if start >= span[1]:
                return
            yield max(start, span[0]), min(end, span[1])

    def at(self, offset: int) -> tuple[str, ...]:
        if not self.edges:
            return ()
        return tuple(name for name, edges in self.edges.items() if bisect_right(edges, offset) % 2)
