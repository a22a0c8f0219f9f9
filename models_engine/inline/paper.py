"""The published method: a hidden Markov model over the similarities of sliding windows (Kuhr, Alg. 6 and 7)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from models_engine.data import Place, Proposal, Text
from models_engine.inline.edges import propose_runs
from models_engine.inline.sampling import accepted_comments, read_decided
from models_engine.inline.stream import BASE, UNKNOWN, Stream, read_whole
from models_engine.learning.storage import Stored
from models_engine.progress import Progress, no_progress
from models_engine.scd.matrix import Matches, SCDMatrix
from models_engine.text.analyser import analyser

WINDOW = 31
# The initial emissions of section 6.3.1, from the lowest similarity to the highest: base text, then commentary.
EMISSIONS = np.array([[0.05, 0.05, 0.30, 0.35, 0.25], [0.15, 0.50, 0.20, 0.10, 0.05]])
TRANSITIONS = np.array([[0.95, 0.05], [0.05, 0.95]])
SYMBOLS = EMISSIONS.shape[1]
ITERATIONS = 15
FOLDS = 4


def discretise(similarities: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """Eq. 6.1. A similarity equal to a threshold gets the higher symbol."""
    return np.searchsorted(thresholds, similarities, "right")


def terms_of(stream: Stream, languages: Sequence[str]) -> list[str]:
    """The stem of each word, given the language of each excerpt."""
    return [
        analyser(language).term(stream.spellings[word])
        for own, language in zip(stream.excerpts(), languages, strict=True)
        for word in stream.word[own].tolist()
    ]


class Similarities(NamedTuple):
    """Each accepted comment is a row of the matrix, over the base words before it."""

    matrix: SCDMatrix
    places: np.ndarray
    # For the decided training words: the similarity to a matrix made without their part of the text, and their side.
    similarities: np.ndarray
    sides: np.ndarray

    @classmethod
    def learn(cls, texts: Sequence[Text]) -> Self:
        excerpts, stream = read_decided(texts)
        terms = terms_of(stream, [text.language for text, _ in excerpts])
        ranges, places = accepted_comments(excerpts, stream)
        base = np.flatnonzero((stream.side == BASE) & (stream.word > 0))
        stops = np.searchsorted(base, ranges[:, 0]).tolist()
        rows = [(row, [terms[i] for i in base[max(stop - WINDOW, 0) : stop]]) for row, stop in enumerate(stops)]
        # A window that is itself in the matrix would look far more familiar than any in a new text.
        firsts = np.unique(np.arange(FOLDS) * len(rows) // FOLDS).tolist()
        cuts = [0, *(ranges[first - 1, 1] for first in firsts[1:]), len(stream)]
        parts = [
            SCDMatrix.build(rows[:first] + rows[stop:]).slide(terms[start:end], WINDOW).similarities
            for first, stop, start, end in zip(firsts, [*firsts[1:], len(rows)], cuts, cuts[1:], strict=False)
        ]
        decided = stream.side != UNKNOWN
        return cls(SCDMatrix.build(rows), places, np.concatenate(parts)[decided], stream.side[decided])


def slide_over(matrix: SCDMatrix, text: Text) -> tuple[Stream, Matches]:
    """Alg. 6 for one text."""
    stream = read_whole([text])
    return stream, matrix.slide(terms_of(stream, [text.language]), WINDOW)


def _hmm(transitions: np.ndarray, emissions: np.ndarray) -> CategoricalHMM:
    # The priors keep a symbol or a change of state that training never met from becoming impossible.
    hmm = CategoricalHMM(
        2,
        n_features=SYMBOLS,
        transmat_prior=1.1,
        emissionprob_prior=1.1,
        n_iter=ITERATIONS,
        params="te",
        init_params="",
        implementation="scaling",
    )
    hmm.startprob_, hmm.transmat_, hmm.emissionprob_ = np.full(2, 0.5), transitions.copy(), emissions.copy()
    return hmm


@dataclass
class WindowHmm(Stored):
    matrix: SCDMatrix
    places: np.ndarray
    thresholds: np.ndarray
    transitions: np.ndarray
    emissions: np.ndarray

    @classmethod
    def fit(cls, texts: Sequence[Text], progress: Progress = no_progress) -> Self:
        learned = Similarities.learn(texts)
        progress(0.6)
        # Fixed thresholds suit no two corpora. The smallest keeps windows without any known word apart.
        thresholds = np.maximum(np.quantile(learned.similarities, np.arange(1, SYMBOLS) / SYMBOLS), 1e-9)
        hmm = _hmm(TRANSITIONS, EMISSIONS).fit(discretise(learned.similarities, thresholds)[:, None])
        # Baum-Welch may swap the states. Commentary is the one with the lower similarities.
        order = np.argsort(-hmm.emissionprob_ @ np.arange(SYMBOLS))
        return cls(learned.matrix, learned.places, thresholds, hmm.transmat_[order][:, order], hmm.emissionprob_[order])

    @property
    def calibrated(self) -> bool:
        return False

    def states(self, similarities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Alg. 7: which windows Viterbi takes for commentary, and the chance of that for each."""
        hmm, symbols = _hmm(self.transitions, self.emissions), discretise(similarities, self.thresholds)[:, None]
        return hmm.predict(symbols) == 1, hmm.predict_proba(symbols)[:, 1]

    def propose(self, texts: Sequence[Text]) -> list[list[Proposal]]:
        return [self._propose(text) for text in texts]

    def _propose(self, text: Text) -> list[Proposal]:
        stream, (rows, similarities) = slide_over(self.matrix, text)
        # Each window's state goes to its centre word. Marking whole windows, as printed, blurs every boundary.
        proposals = propose_runs(text, stream, *self.states(similarities))
        for proposal in proposals:
            first, stop = np.searchsorted(stream.start[1:-1], [proposal.start, proposal.end]) + 1
            strangest = stream.word[first + np.argsort(similarities[first:stop])[:5]]
            proposal.words = list(dict.fromkeys(stream.spellings[word] for word in strangest))
            if rows[first - 1] >= 0:
                proposal.similar = [Place(*self.places[rows[first - 1]].tolist())]
        return proposals
