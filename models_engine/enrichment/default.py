"""The default method of enrichment. docs/context.md explains it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from models_engine.data import Proposal, Text, main_language
from models_engine.enrichment.mentions import Mentions
from models_engine.enrichment.notes import Notes, Parts, columns_in, described, on_whole
from models_engine.learning.calibration import can_calibrate, sigmoid
from models_engine.learning.combiner import Combiner
from models_engine.learning.examples import spread
from models_engine.learning.matrices import (
    column_counts,
    keep_largest,
    keep_where,
    lookup,
    power,
    presence,
    row_numbers,
    scale_rows,
    with_values,
)
from models_engine.learning.storage import Stored
from models_engine.learning.terms import TermIndex, Tokenized
from models_engine.progress import Progress, no_progress

NEIGHBOURS = 15
CANDIDATES = 60
WORDS_PER_DOCUMENT = 300
BATCH = 100
MOST_HELD_OUT = 600
# Fewer documents than this say more about themselves than about the method.
FEWEST_JUDGED = 10
# The least chance and the most suggestions a document, with measured chances and without.
LIMITS = {True: (0.05, 20), False: (0.3, 5)}

# Each feature's weight in log-odds while the corpus is too small to learn its own.
START = {
    "vote": 2.5,
    "nearest": 5.0,
    "shared_descriptions": 2.0,
    "uses": 0.0,
    "named": 2.5,
    "first_name": 0.3,
    "last_name": 0.3,
    "weaker_name": 0.5,
    "first_name_noted": 0.3,
    "last_name_noted": 0.3,
    "holds_when_named": 0.0,
    "times_named": 0.0,
    "named_in_sources": -1.0,
    "predicate_holds": 0.0,
    "triple": 0.5,
    "noted": 0.0,
}
START_INTERCEPT = -4.5


class _Candidates(NamedTuple):
    rows: np.ndarray
    columns: np.ndarray
    features: np.ndarray
    # (texts, documents)
    similarities: sparse.csr_array


@dataclass
class Enricher(Stored):
    notes: Notes
    mentions: Mentions
    words: TermIndex
    # (words, documents)
    index: sparse.csr_array
    # (documents, descriptions): where a description is named, and somebody has settled whether it applies.
    trials: sparse.csr_array
    combiner: Combiner
    calibrated: bool

    @classmethod
    def fit(cls, texts: Sequence[Text], wordings: Mapping[int, Parts], progress: Progress = no_progress) -> Self:
        texts = described(texts, wordings)
        notes, language = Notes.of(texts, wordings), main_language(texts)
        mentions = Mentions.fit([wordings[label] for label in notes.labels.tolist()], language)
        named = []
        for start in range(0, len(texts), BATCH):
            progress(0.4 * start / len(texts))
            named.append(mentions.named(mentions.covered(Tokenized.of(t.text for t in texts[start : start + BATCH]))))
        tokens = Tokenized.of(text.text for text in texts)
        words = TermIndex.fit(tokens.stems(language), column_counts(tokens.counts) * tokens.is_word, len(texts))
        index = _vectors(words, tokens, language).T.tocsr()
        trials = sparse.vstack(named, format="csr")
        settled = _settled(texts, notes, row_numbers(trials), trials.indices)
        start_weights = np.array([*START.values(), START_INTERCEPT])
        model = cls(
            notes, mentions, words, index, keep_where(trials, settled), Combiner.untrained(start_weights), False
        )
        model._learn(texts, start_weights, progress)
        return model

    def _learn(self, texts: Sequence[Text], start: np.ndarray, progress: Progress) -> None:
        """Each document in turn hides most of its descriptions, and the others are asked for them."""
        # Acceptances alone would teach that everything is right.
        judged = spread([text for text in texts if text.complete or text.rejected_labels], MOST_HELD_OUT)
        if len(judged) < FEWEST_JUDGED:
            return
        rng, features, right = np.random.default_rng(0), [], []
        for first in range(0, len(judged), BATCH):
            progress(0.5 + 0.5 * first / len(judged))
            batch = judged[first : first + BATCH]
            true = on_whole(batch, self.notes.labels)
            shares = rng.uniform(-0.1, 0.5, len(batch))
            found = self._candidates(batch, keep_where(true, rng.random(true.nnz) < shares[row_numbers(true)]))
            settled = _settled(batch, self.notes, found.rows, found.columns)
            features.append(found.features[settled])
            right.append(lookup(true, found.rows, found.columns)[settled] > 0)
        if can_calibrate(np.concatenate(right)):
            self.combiner, self.calibrated = Combiner.fit(np.concatenate(features), np.concatenate(right), start), True

    def propose(self, texts: Sequence[Text]) -> list[list[Proposal]]:
        """`similar` has the documents that a description comes from, the closest first."""
        return [own for start in range(0, len(texts), BATCH) for own in self._propose(texts[start : start + BATCH])]

    def _propose(self, texts: Sequence[Text]) -> Iterator[list[Proposal]]:
        notes, (least, most) = self.notes, LIMITS[self.calibrated]
        found = self._candidates(texts, on_whole(texts, notes.labels))
        chances = sigmoid(self.combiner.logits(found.features))
        chances[lookup(on_whole(texts, notes.labels, rejected=True), found.rows, found.columns) > 0] = 0
        edges = np.searchsorted(found.rows, np.arange(len(texts) + 1))
        for row, (text, own_row) in enumerate(zip(texts, notes.rows_of(texts), strict=True)):
            best = edges[row] + np.argsort(-chances[edges[row] : edges[row + 1]], kind="stable")[:most]
            closeness, proposals = found.similarities[[row]].toarray()[0], []
            for place in best[chances[best] >= least]:
                carriers = columns_in(notes.carriers, found.columns[place])
                carriers = carriers[carriers != own_row]
                sources = notes.sources(carriers[np.argsort(-closeness[carriers], kind="stable")[:NEIGHBOURS]])
                label = int(notes.labels[found.columns[place]])
                proposals.append(Proposal(0, len(text.text), float(chances[place]), label, similar=sources))
            yield proposals

    def _candidates(self, texts: Sequence[Text], known: sparse.csr_array) -> _Candidates:
        """Descriptions of the nearest documents, and those that a text names. No text is evidence for itself."""
        notes, own_rows, tokens = self.notes, self.notes.rows_of(texts), Tokenized.of(text.text for text in texts)
        similarities = _vectors(self.words, tokens, self.mentions.language) @ self.index
        similarities = keep_where(similarities, similarities.indices != own_rows[row_numbers(similarities)])
        near, covered = keep_largest(similarities, NEIGHBOURS), self.mentions.covered(tokens)
        weights = power(near, 2)
        votes = scale_rows(weights, 1 / (weights.sum(axis=1) + 0.02)) @ notes.carried
        named = self.mentions.named(covered)
        shortlist = keep_largest(votes + named, CANDIDATES)
        rows, columns = row_numbers(shortlist), shortlist.indices
        uses = column_counts(notes.carried)[columns] - lookup(notes.carried, own_rows[rows], columns)
        wanted = (uses > 0) & (lookup(known, rows, columns) == 0)
        rows, columns, uses = rows[wanted], columns[wanted], uses[wanted]

        alike = [notes.t_similarities(columns_in(known, row), columns_in(near, row)) for row in range(len(texts))]
        relevance = with_values(near, near.data * np.concatenate(alike).astype(np.float32)) @ notes.carried
        first, last, predicates = self.mentions.parts[columns].T
        noted = self.mentions.names_in(known)
        values = {
            "vote": lookup(votes, rows, columns),
            "nearest": lookup(power(near, 8) @ notes.carried, rows, columns) ** (1 / 8),
            # Eq. 5.6 in kind: closeness in words, times closeness in descriptions, over the documents that have it.
            "shared_descriptions": np.log1p(lookup(relevance, rows, columns)),
            "uses": np.log(uses),
            "named": lookup(named, rows, columns),
            "first_name": lookup(covered, rows, first),
            "last_name": lookup(covered, rows, last),
            "first_name_noted": lookup(noted, rows, first),
            "last_name_noted": lookup(noted, rows, last),
            "triple": predicates > 0,
            "noted": np.log1p(np.diff(known.indptr))[rows],
            **self._record(own_rows[rows], columns, uses),
        }
        values["weaker_name"] = np.minimum(values["first_name"], values["last_name"])
        features = np.column_stack([values[name] for name in START]).astype(np.float32)
        return _Candidates(rows, columns, features, similarities)

    def _record(self, own_rows: np.ndarray, columns: np.ndarray, uses: np.ndarray) -> dict[str, np.ndarray]:
        """How often a description, and others with its predicate, applied to the other documents that named it."""
        successes = self.trials.multiply(self.notes.carried).tocsr()
        tried, held = column_counts(self.trials), column_counts(successes)
        predicates, seen = self.mentions.parts[:, 2], held > 0
        # The first use of a description is no test of it.
        by_predicate = (np.bincount(predicates, (held - 1) * seen) + 1) / (
            np.bincount(predicates, (tried - 1) * seen) + 2
        )
        tried = tried[columns] - lookup(self.trials, own_rows, columns)
        held = held[columns] - lookup(successes, own_rows, columns)
        return {
            "holds_when_named": (held + 0.5) / (tried + 1),
            "times_named": np.log1p(tried),
            "named_in_sources": held / uses,
            "predicate_holds": by_predicate[predicates[columns]],
        }


def _vectors(words: TermIndex, tokens: Tokenized, language: str) -> sparse.csr_array:
    kept = tokens.is_word[tokens.numbers]
    columns = words.find(tokens.stems(language))[tokens.numbers[kept]]
    return keep_largest(words.tf_idf(tokens.rows[kept], columns, tokens.passages), WORDS_PER_DOCUMENT)


def _settled(texts: Sequence[Text], notes: Notes, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Only in a complete document does the absence of a description say that it does not apply."""
    decided = presence(on_whole(texts, notes.labels) + on_whole(texts, notes.labels, rejected=True))
    return np.array([text.complete for text in texts])[rows] | (lookup(decided, rows, columns) > 0)
