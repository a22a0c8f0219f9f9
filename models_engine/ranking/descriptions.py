"""The default method for suggested descriptions (MPSCDs). docs/methods-ranking.md explains it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from models_engine.data import RUNNERS_UP, NotReady, Place, Proposal, Ranked, Text
from models_engine.learning.calibration import sigmoid
from models_engine.learning.combiner import Combiner
from models_engine.learning.matrices import keep_largest, lookup, ranked_lists, values_at
from models_engine.learning.reading import PassageRuns
from models_engine.learning.reasons import similar_examples, telling_words
from models_engine.learning.storage import Stored
from models_engine.learning.terms import Tokenized
from models_engine.learning.vectors import Encoder, Vectors
from models_engine.progress import Progress, no_progress
from models_engine.ranking import context
from models_engine.ranking.evidence import Evidence, Shortlist
from models_engine.ranking.training import TrainingSet
from models_engine.ranking.wordings import Wordings
from models_engine.text.analyser import analyser

LEAST_CHANCE = 0.05
LEAST_SECOND_CHANCE = 0.35
# Passages are scored so many at a time, which bounds the memory.
BATCH, DOCUMENT_BATCH = 12_000, 200
WORDS_PER_EXAMPLE = 24


class _Read(NamedTuple):
    tokens: Tokenized
    vectors: Vectors
    found: Shortlist
    logits: np.ndarray


@dataclass
class DescriptionRanker(Stored):
    labels: np.ndarray
    encoder: Encoder
    wordings: Wordings
    evidence: Evidence
    loose: Combiner
    placed: Combiner
    calibrated: bool
    # For each label: what comes off its log-odds in an uncalibrated model, and whether it is one for whole documents.
    baselines: np.ndarray
    on_documents: np.ndarray
    # For each example, its key, start and end, and its weightiest words.
    places: np.ndarray
    example_words: sparse.csr_array

    @classmethod
    def fit(cls, texts: Sequence[Text], wordings: Mapping[int, str], progress: Progress = no_progress) -> Self:
        """`wordings` has every description, used or not."""
        if not wordings:
            raise NotReady("Select a passage and add a description to it. Similar passages will then be suggested.")
        progress(0.0)
        training = TrainingSet(texts, wordings)
        loose, placed, calibrated = training.combiners(progress)
        progress(0.8)
        rows = np.arange(len(training.examples))
        places = np.array([(texts[each.text].key, *each.span) for each in training.examples], np.int64).reshape(-1, 3)
        words = keep_largest(training.vectors.words[rows], WORDS_PER_EXAMPLE)
        evidence = training.evidence(rows)
        baselines = np.zeros(len(wordings), np.float32) if calibrated else training.baselines(evidence, loose)
        progress(1.0)
        return cls(
            training.labels,
            training.encoder,
            training.wordings,
            evidence,
            loose,
            placed,
            calibrated,
            baselines,
            training.on_documents,
            places,
            words,
        )

    def rank(self, passages: Sequence[str], k: int = 5) -> list[list[Ranked]]:
        """A score is the chance that the description is right, given that the passage deserves one."""
        answers = []
        for start in range(0, len(passages), BATCH):
            *_, found, logits = self._read(passages[start : start + BATCH])
            answers += ranked_lists(self.labels[found.labels], sigmoid(logits) * found.supported(), k)
        return answers

    def propose(self, texts: Sequence[Text]) -> list[list[Proposal]]:
        """A description that the scholar puts on whole documents is proposed for the whole text, and comes first."""
        proposals: list[list[Proposal]] = [[] for _ in texts]
        for owner, proposal in chain(self._for_documents(texts), self._for_passages(texts)):
            proposals[owner].append(proposal)
        return proposals

    def _read(self, passages: Iterable[str]) -> _Read:
        tokens = Tokenized.of(passages)
        vectors = self.encoder.encode(tokens)
        found = self.evidence.candidates(vectors, self.wordings)
        return _Read(tokens, vectors, found, self.loose.logits(found.features))

    def _for_documents(self, texts: Sequence[Text]) -> Iterator[tuple[int, Proposal]]:
        if not self.on_documents.any():
            return
        wholes = [replace(text, passages=[(0, len(text.text))]) for text in texts]
        reading = PassageRuns.of(wholes, self.labels)
        for start in range(0, len(reading), DOCUMENT_BATCH):
            part = reading[start : start + DOCUMENT_BATCH]
            read = self._read(part.quotes(texts))
            chances = sigmoid(read.logits) * (read.found.supported() & self.on_documents[read.found.labels])
            for owner, proposal in self._offers(part, read, read.found.labels, chances):
                yield owner, replace(proposal, start=0, end=len(texts[owner].text))

    def _for_passages(self, texts: Sequence[Text]) -> Iterator[tuple[int, Proposal]]:
        if self.on_documents.all():
            return
        reading = PassageRuns.of(texts, self.labels, ~self.on_documents)
        for start in range(0, len(reading), BATCH):
            margin = min(start, context.FAR)
            part = reading[start - margin : start + BATCH + context.FAR]
            read = self._read(part.quotes(texts))
            logits = read.logits - self.baselines[read.found.labels]
            final = context.in_context(
                read.found, logits, part.owners, len(self.labels), (part.accepted, part.rejected)
            )
            chances = sigmoid(self.placed.logits(final.features)) * (final.supported & ~self.on_documents[final.labels])
            # The margins were read only as the context of the passages between them.
            chances[:margin] = chances[margin + BATCH :] = 0
            yield from self._offers(part, read, final.labels, chances)

    def _offers(
        self, reading: PassageRuns, read: _Read, candidates: np.ndarray, chances: np.ndarray
    ) -> Iterator[tuple[int, Proposal]]:
        """The best undecided candidates of each place with their reasons, each after the index of its text."""
        undecided = values_at(reading.accepted + reading.rejected, candidates) == 0
        rankings = ranked_lists(self.labels[candidates], chances * undecided, RUNNERS_UP + 2)
        chosen = [
            (row, offer, ranked[len(offers) :][:RUNNERS_UP])
            for row, ranked in enumerate(rankings)
            if (offers := _worth_offering(ranked))
            for offer in offers
        ]
        rows = np.array([row for row, _, _ in chosen], int)
        labels = np.searchsorted(self.labels, [offer.label for _, offer, _ in chosen])
        words = self._telling_words(read.tokens, read.vectors, rows, labels)
        similar = similar_examples(read.vectors.words[rows], labels, self.example_words, self.evidence.accepted)
        places = list(reading.places())
        for (row, offer, others), telling, examples in zip(chosen, words, similar, strict=True):
            owner, (start, end) = places[row]
            like = [Place(*self.places[example].tolist()) for example in examples]
            yield owner, Proposal(start, end, offer.score, offer.label, telling, like, others)

    def _telling_words(
        self, tokens: Tokenized, vectors: Vectors, rows: np.ndarray, labels: np.ndarray
    ) -> list[list[str]]:
        columns, matches = self.encoder.word_columns(tokens), self.wordings.form_matches(vectors)
        rarity = np.append(self.encoder.words.weights, self.encoder.words.weights.max(initial=1))[columns]
        # A few examples cannot show that "the" means nothing. Such a word is named only where little else speaks.
        stop_words = analyser(self.encoder.language or "").stop_words
        rarity *= [0.1 if form in stop_words else 1 for form in tokens.forms]

        def weigh(forms: np.ndarray, labels: np.ndarray) -> np.ndarray:
            in_examples = lookup(self.evidence.words.centroids, columns[forms], labels)
            in_wording = np.maximum(lookup(self.wordings.words, columns[forms], labels), lookup(matches, forms, labels))
            return rarity[forms] * (in_examples + 0.3 * in_wording)

        return telling_words(tokens, rows, labels, weigh)


def _worth_offering(ranked: list[Ranked]) -> list[Ranked]:
    return [
        offer for offer, least in zip(ranked, (LEAST_CHANCE, LEAST_SECOND_CHANCE), strict=False) if offer.score >= least
    ]
