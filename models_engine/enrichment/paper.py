"""Iterative enrichment as published (Kuhr, Alg. 5). Its scores are relevance values, not chances."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from models_engine.data import Proposal, Text, main_language
from models_engine.enrichment.notes import Notes, Parts, columns_in, described, on_whole
from models_engine.learning.distance import nearest
from models_engine.learning.storage import Stored
from models_engine.progress import Progress, no_progress
from models_engine.topics.model import TopicModel

# τ and ε of Alg. 5.
LEAST_D_SIMILARITY = 0.5
LEAST_GAIN = 0.1
# Only so many of the closest documents can be related, which keeps a document's cost the same in any corpus.
MOST_RELATED = 100
MOST_PROPOSALS = 20


def enrich(
    notes: Notes, own: np.ndarray, close: np.ndarray, d_similarities: np.ndarray
) -> dict[int, tuple[float, np.ndarray]]:
    """Alg. 5, for a document with the descriptions `own`, given the documents whose D-similarity exceeds τ.

    Returns each added description with its expected relevance value (eq. 5.6) and the related documents that have it.
    """
    added: dict[int, tuple[float, np.ndarray]] = {}
    bar = LEAST_GAIN
    # Without descriptions every T-similarity is 0, so the first round goes by D-similarity alone.
    t_similarities = notes.t_similarities(own, close) if len(own) else np.ones(len(close))
    while len(related := np.flatnonzero(t_similarities > bar)):
        carriers = notes.carried[close[related]].T.tocsr()
        columns = np.flatnonzero(np.diff(carriers.indptr))
        carriers = carriers[columns]
        values = (carriers @ d_similarities[related]) * (carriers @ t_similarities[related]) / np.diff(carriers.indptr)
        # Values that are all the same, as with one related document, may differ from their mean by rounding.
        for row in np.flatnonzero((values > values.mean() + 1e-9) & ~np.isin(columns, own)).tolist():
            added[int(columns[row])] = float(values[row]), close[related[columns_in(carriers, row)]]
        own = np.union1d(own, np.array(list(added), int))
        t_similarities = notes.t_similarities(own, close)
        earlier, bar = bar, t_similarities[related].mean()
        if bar - earlier < LEAST_GAIN:
            break
    return added


@dataclass
class PaperEnricher(Stored):
    notes: Notes
    topics: TopicModel

    @property
    def calibrated(self) -> bool:
        return False

    @classmethod
    def fit(cls, texts: Sequence[Text], wordings: Mapping[int, Parts], progress: Progress = no_progress) -> Self:
        texts = described(texts, wordings)
        topics = TopicModel.fit([text.text for text in texts], language=main_language(texts), progress=progress)
        return cls(Notes.of(texts, wordings), topics)

    def propose(self, texts: Sequence[Text]) -> list[list[Proposal]]:
        notes, proposals = self.notes, []
        closest, distances = nearest(self.topics.fold_in([t.text for t in texts]), self.topics.mixtures, MOST_RELATED)
        accepted, rejected = on_whole(texts, notes.labels), on_whole(texts, notes.labels, rejected=True)
        for row, (text, own_row) in enumerate(zip(texts, notes.rows_of(texts), strict=True)):
            close = (1 - distances[row] > LEAST_D_SIMILARITY) & (closest[row] != own_row)
            added = enrich(notes, columns_in(accepted, row), closest[row, close], 1 - distances[row, close])
            refused = set(columns_in(rejected, row).tolist())
            found = [
                Proposal(0, len(text.text), value / (1 + value), int(notes.labels[column]), similar=notes.sources(rows))
                for column, (value, rows) in added.items()
                if column not in refused
            ]
            proposals.append(sorted(found, key=lambda each: -each.score)[:MOST_PROPOSALS])
        return proposals
