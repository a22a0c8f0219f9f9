"""Ranking descriptions as Kuhr's dissertation does (Alg. 1 and 2). The scores are cosines, not chances."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from models_engine.data import RUNNERS_UP, NotReady, Proposal, Ranked, Text, main_language
from models_engine.learning.examples import decided_places, open_passages, quote
from models_engine.learning.matrices import lookup, ranked_lists
from models_engine.learning.reading import PassageRuns
from models_engine.learning.storage import Stored, pack_strings, unpack_strings
from models_engine.progress import Progress, no_progress
from models_engine.scd.matrix import SCDMatrix
from models_engine.text.analyser import analyser
from models_engine.text.spans import Span, trim
from models_engine.text.tokens import WORD, words

NO_EXAMPLES = "Select a passage and add a description to it. The published method learns from those alone."
# Enough to leave a suggestion and its runners-up after those that were decided are taken out.
DEPTH = 16


@dataclass
class Preparation(Stored):
    """Stems without stop words, as in the dissertation's case studies."""

    language: str
    # Folded words to leave out besides the language's own list.
    packed_stop_words: np.ndarray

    @classmethod
    def of(cls, language: str, stop_words: Iterable[str] = ()) -> Self:
        return cls(language, pack_strings(stop_words))

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        return frozenset(unpack_strings(self.packed_stop_words))

    def terms(self, passages: Iterable[str]) -> list[list[str]]:
        return analyser(self.language).terms(passages, self._stop_words)

    def located(self, text: str, span: Span) -> tuple[list[str], list[int]]:
        """The terms of a stretch, and the offset of each."""
        found = list(WORD.finditer(text, *span))
        terms = self.terms(word[0] for word in found)
        return [own[0] for own in terms if own], [word.start() for word, own in zip(found, terms, strict=True) if own]


@dataclass
class PaperRanker(Stored):
    """An annotated place is a window of Alg. 1, and a passage is a window of Alg. 2."""

    labels: np.ndarray
    matrix: SCDMatrix
    preparation: Preparation

    @property
    def calibrated(self) -> bool:
        return False

    @classmethod
    def prepare(cls, texts: Sequence[Text]) -> Preparation:
        return Preparation.of(main_language(texts))

    @classmethod
    def fit(
        cls,
        texts: Sequence[Text],
        wordings: Mapping[int, str],
        progress: Progress = no_progress,
        preparation: Preparation | None = None,
    ) -> Self:
        preparation, examples = preparation or cls.prepare(texts), decided_places(texts, wordings)
        rows: dict[int, int] = {}
        terms = preparation.terms(quote(texts[example.text], example.span) for example in examples)
        windows = [
            (rows.setdefault(label, len(rows)), window)
            for example, window in zip(examples, terms, strict=True)
            for label in example.accepted
        ]
        if not windows:
            raise NotReady(NO_EXAMPLES)
        matrix = SCDMatrix.build(windows)
        progress(1.0)
        return cls(np.array(list(rows)), matrix, preparation)

    def rank(self, passages: Sequence[str], k: int = 5) -> list[list[Ranked]]:
        rows, cosines = self.matrix.most_similar(self.preparation.terms(passages), k)
        return ranked_lists(self.labels[rows], cosines, k)

    def propose(self, texts: Sequence[Text]) -> list[list[Proposal]]:
        passages = PassageRuns.of(texts, self.labels)
        rows, cosines = self.matrix.most_similar(self.preparation.terms(passages.quotes(texts)), DEPTH)
        decided = lookup(
            (passages.accepted + passages.rejected).T.tocsr(), rows.ravel(), np.indices(rows.shape)[0].ravel()
        )
        rankings = ranked_lists(self.labels[rows], cosines * (decided.reshape(rows.shape) == 0), 1 + RUNNERS_UP)
        proposals: list[list[Proposal]] = [[] for _ in texts]
        for (owner, span), ranked in zip(passages.places(), rankings, strict=True):
            proposals[owner] += first_of(span, ranked)
        return proposals


class EqualWindowsRanker(PaperRanker):
    """Alg. 2 as printed: a text is cut into windows of equal size, here as many as it has passages."""

    def propose(self, texts: Sequence[Text]) -> list[list[Proposal]]:
        return [[found for run in unbroken_runs(text) for found in self._in_run(text.text, run)] for text in texts]

    def _in_run(self, text: str, passages: Sequence[Span]) -> list[Proposal]:
        start, end = passages[0][0], passages[-1][1]
        terms, offsets = self.preparation.located(text, (start, end))
        if not terms:
            return []
        edges, (rows, cosines) = self.matrix.select(terms, min(len(passages), len(terms)), 1 + RUNNERS_UP)
        spans = pairwise([start, *(offsets[edge] for edge in edges[1:-1]), end])
        rankings = ranked_lists(self.labels[rows], cosines, 1 + RUNNERS_UP)
        return [one for span, ranked in zip(spans, rankings, strict=True) for one in first_of(trim(text, span), ranked)]


def unbroken_runs(text: Text) -> list[list[Span]]:
    """Passages with no words between them. A window never reaches into a comment or a note that was set aside."""
    runs: list[list[Span]] = []
    for start, end in open_passages(text):
        if not runs or words(text.text[runs[-1][-1][1] : start]):
            runs.append([])
        runs[-1].append((start, end))
    return runs


def first_of(span: Span, ranked: list[Ranked]) -> list[Proposal]:
    return [Proposal(*span, first.score, first.label, runners_up=ranked[1:]) for first in ranked[:1]]
