"""Choosing a dictionary as Kuhr's dissertation does (Alg. 8). The scores are cosines, not chances."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from models_engine.data import NotReady, Proposal, Ranked, Text
from models_engine.dictionaries import choices
from models_engine.learning.matrices import ranked_lists
from models_engine.learning.storage import Stored
from models_engine.progress import Progress, no_progress
from models_engine.scd.influence import even_influence
from models_engine.scd.matrix import SCDMatrix
from models_engine.scd.rankers import first_of
from models_engine.text.tokens import words


@dataclass
class PaperDictionaryRanker(Stored):
    """It compares runs of `n` words, and takes no account of headwords."""

    labels: np.ndarray
    matrix: SCDMatrix
    n: int

    @property
    def calibrated(self) -> bool:
        return False

    @classmethod
    def fit(
        cls,
        references: Mapping[int, Sequence[str]],
        headwords: Mapping[int, Sequence[str]],
        texts: Sequence[Text],
        progress: Progress = no_progress,
        n: int = 2,
    ) -> Self:
        suited = choices.suited_texts(references, sorted({*references, *headwords}), texts)
        corpora = [[run for text in own for run in _n_grams(text, n)] for own in suited.values()]
        if not any(corpora):
            raise NotReady("Give a dictionary a reference text. The published method learns from those alone.")
        matrix = SCDMatrix.build(enumerate(corpora), even_influence)
        progress(1.0)
        return cls(np.array(list(suited)), matrix, n)

    def rank(self, passages: Sequence[str], k: int = 5) -> list[list[Ranked]]:
        rows, cosines = self.matrix.most_similar([_n_grams(text, self.n) for text in passages], k, even_influence)
        return ranked_lists(self.labels[rows], cosines, k)

    def propose(self, texts: Sequence[Text]) -> list[list[Proposal]]:
        questions = list(choices.questions(texts))
        rankings = self.rank([question.quote for question in questions], len(self.labels))
        proposals: list[list[Proposal]] = [[] for _ in texts]
        for question, ranked in zip(questions, rankings, strict=True):
            proposals[question.text] += first_of(question.span, question.choose(ranked))
        return proposals


def _n_grams(text: str, n: int) -> list[str]:
    folded = words(text)
    return list(map(" ".join, zip(*(folded[offset:] for offset in range(n)), strict=False)))
