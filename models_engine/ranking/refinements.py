"""The two refinements of suggested descriptions in Kuhr's section 4.5. Their scores are cosines, not chances."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse

from models_engine.data import NotReady, Proposal, Ranked, Text, main_language
from models_engine.learning.distance import hellinger
from models_engine.learning.examples import decided_places, quote
from models_engine.learning.matrices import count_matrix
from models_engine.learning.storage import Stored, pack_strings, unpack_strings
from models_engine.progress import Progress, no_progress
from models_engine.scd.boundaries import optimise_windows
from models_engine.scd.matrix import SCDMatrix
from models_engine.scd.rankers import NO_EXAMPLES, PaperRanker, Preparation, unbroken_runs
from models_engine.text.spans import Span, trim
from models_engine.topics.model import TopicModel, cut
from models_engine.topics.vocabulary import stopped_words

# τ of eq. 4.11, in the range that the case study found best. However far they are, the closest few documents count.
FARTHEST, FEWEST = 0.5, 5


class CaseStudyRanker(PaperRanker):
    """Also leaves out the corpus's own function words, as the case studies do."""

    @classmethod
    def prepare(cls, texts: Sequence[Text]) -> Preparation:
        language = main_language(texts)
        return Preparation.of(language, stopped_words(cut(text.text for text in texts)[0], language))


class WindowRanker(CaseStudyRanker):
    """Alg. 4, starting from the passages. A suggestion may begin and end at any word."""

    def propose(self, texts: Sequence[Text]) -> list[list[Proposal]]:
        return [[found for run in unbroken_runs(text) for found in self._optimised(text.text, run)] for text in texts]

    def _optimised(self, text: str, passages: Sequence[Span]) -> list[Proposal]:
        starts, end = [start for start, _ in passages], passages[-1][1]
        terms, offsets = self.preparation.located(text, (starts[0], end))
        edges = np.unique([*np.searchsorted(offsets, starts), len(offsets)])
        if len(edges) < 2:
            return []
        found = optimise_windows(self.matrix, terms, edges.tolist())
        # A window that begins with a passage's first stem takes the stop words before it too.
        cuts = dict(enumerate(offsets)) | dict(zip(np.searchsorted(offsets, starts).tolist(), starts, strict=True))
        bounds = pairwise([*(cuts[edge] for edge in found.edges[:-1].tolist()), end])
        return [
            Proposal(*trim(text, span), float(similarity), int(self.labels[row]))
            for span, row, similarity in zip(bounds, found.rows, found.similarities, strict=True)
            if row >= 0
        ]


@dataclass
class ClusterRanker(Stored):
    """Alg. 1 and 2 for each text anew, from only the documents whose topics are close to its own."""

    topics: TopicModel
    preparation: Preparation
    # The vocabulary and the rows of an SCD-word matrix with a row for each annotated place.
    packed_words: np.ndarray
    places: sparse.csr_array
    # (uses, 3): the document, the row in `places` and the label of each annotation.
    uses: np.ndarray

    @property
    def calibrated(self) -> bool:
        return False

    @classmethod
    def fit(cls, texts: Sequence[Text], wordings: Mapping[int, str], progress: Progress = no_progress) -> Self:
        texts = [text for text in texts if text.labelled]
        examples = decided_places(texts, wordings)
        uses = [(example.text, row, label) for row, example in enumerate(examples) for label in example.accepted]
        if not uses:
            raise NotReady(NO_EXAMPLES)
        preparation = CaseStudyRanker.prepare(texts)
        places = SCDMatrix.build(enumerate(preparation.terms(quote(texts[e.text], e.span) for e in examples)))
        topics = TopicModel.fit([text.text for text in texts], language=main_language(texts), progress=progress)
        return cls(topics, preparation, pack_strings(places.vocabulary), places.probabilities, np.array(uses))

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(unpack_strings(self.packed_words))}

    def clusters(self, texts: Sequence[str]) -> list[np.ndarray]:
        """For each text, the rows of `uses` that lie in its cluster."""
        found = []
        for mixture in self.topics.fold_in(texts):
            distances = hellinger(self.topics.mixtures, mixture)
            close = distances <= max(FARTHEST, np.sort(distances)[:FEWEST][-1])
            found.append(np.flatnonzero(close[self.uses[:, 0]]))
        return found

    def _ranker(self, cluster: np.ndarray) -> PaperRanker:
        _, rows, labels = self.uses[cluster].T
        distinct, numbers = np.unique(labels, return_inverse=True)
        sums = count_matrix(numbers, rows, (len(distinct), self.places.shape[0])) @ self.places
        sums.data /= np.repeat(sums.sum(axis=1), np.diff(sums.indptr))
        return PaperRanker(distinct, SCDMatrix(self._vocabulary, sums), self.preparation)

    def rank(self, passages: Sequence[str], k: int = 5) -> list[list[Ranked]]:
        clusters = zip(passages, self.clusters(passages), strict=True)
        return [self._ranker(cluster).rank([passage], k)[0] for passage, cluster in clusters]

    def propose(self, texts: Sequence[Text]) -> list[list[Proposal]]:
        clusters = zip(texts, self.clusters([text.text for text in texts]), strict=True)
        return [self._ranker(cluster).propose([text])[0] for text, cluster in clusters]
