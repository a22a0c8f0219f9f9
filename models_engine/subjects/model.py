"""Suggesting the concepts of a vocabulary, by the published model alone or together with what was learned."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from models_engine.collector import collector_paused
from models_engine.data import RUNNERS_UP, Arrays, Proposal, Ranked, Text
from models_engine.learning.examples import labels_on, open_passages, quote
from models_engine.learning.matrices import ranked_lists
from models_engine.learning.storage import nest, pack_fields, pack_strings, unnest, unpack_fields, unpack_strings
from models_engine.learning.terms import Tokenized
from models_engine.passages import split_passages
from models_engine.progress import Progress, no_progress
from models_engine.subjects.analysis import Analyst, Findings, Reason, Unit, probability
from models_engine.subjects.forms import PARTIAL
from models_engine.subjects.learning import Learned, Named
from models_engine.subjects.matching import Label
from models_engine.subjects.thesaurus import Thesaurus
from models_engine.subjects.weights import Weights
from models_engine.text.languages import primary_tag
from models_engine.text.spans import Span, trim

MOST_OFFERS = {"passage": 2, "section": 4, "document": 6}
# A chance that was measured is left to the scholar's threshold. A score that only ranks must be higher, the more so
# the less the vocabulary vouches for it: by the concept's own term, by a part of a word or a relation, or not at all.
LEAST_CHANCE = 0.1
LEAST_IF_NAMED, LEAST_IF_IMPLIED, LEAST_IF_LEARNED = 0.2, 0.33, 0.6
MOST_REASONS = 5
BATCH = 4000


@dataclass
class SubjectProposal(Proposal):
    reasons: Sequence[Reason] = ()


class Subject(NamedTuple):
    concept: int
    probability: float
    reasons: list[Reason]


@dataclass
class SubjectModel:
    thesaurus: Thesaurus
    weights: Weights
    # "passage", "section" or "document".
    unit: str = "passage"
    # The language of loose passages.
    language: str = ""
    learned: Learned | None = None

    def learn(self, texts: Sequence[Text], progress: Progress = no_progress) -> Self:
        """Takes in the decisions on concepts. Without this, or without any, the model is the published one."""
        decided = {item.label for text in texts for item in text.labelled + text.rejected_labels}
        wordings: dict[int, Label] = {}
        for label in self.thesaurus.labels:
            if label.concept in decided and (label.concept not in wordings or self._is_better(label, wordings)):
                wordings[label.concept] = label
        if wordings:
            self.learned = Learned.fit(texts, {c: label.text for c, label in wordings.items()}, self.analyst, progress)
            self.learned.calibrated &= self._suits(texts, np.diff(self.learned.places[:, 1:]))
        return self

    def _is_better(self, label: Label, chosen: Mapping[int, Label]) -> bool:
        return label.language == primary_tag(self.language) != chosen[label.concept].language

    def _suits(self, texts: Sequence[Text], lengths: np.ndarray) -> bool:
        """Chances that were measured on whole books say little of single passages, nor the other way round."""
        units = [end - start for text in texts for start, end in self.spans(text, ())]
        return bool(units) and bool(1 / 4 < np.median(lengths) / np.median(units) < 4)

    @property
    def calibrated(self) -> bool:
        return bool(self.learned and self.learned.calibrated)

    @cached_property
    def analyst(self) -> Analyst:
        return Analyst(self.thesaurus, self.weights)

    def spans(self, text: Text, section_starts: Sequence[int]) -> list[Span]:
        if self.unit == "passage":
            return open_passages(text)
        if self.unit == "document":
            return [(0, len(text.text))]
        starts = section_starts or [start for start, _ in text.headings]
        pieces = (trim(text.text, span) for span in pairwise(sorted({0, *starts, len(text.text)})))
        # A heading that another follows at once belongs to the section under both.
        spans: list[Span] = []
        headings = set(text.headings)
        for start, end in pieces:
            if start < end:
                spans.append((spans.pop()[0] if spans and spans[-1] in headings else start, end))
        return spans

    def loose(self, passage: str) -> Unit:
        return Unit(Text(0, passage, self.language, split_passages(passage)), (0, len(passage)))

    def rank(self, passages: Sequence[str], k: int = 5) -> list[list[Ranked]]:
        batches = (list(map(self.loose, passages[at : at + BATCH])) for at in range(0, len(passages), BATCH))
        return [ranked for units in batches for ranked in _Batch(self, units).ranked(k)]

    def explain(self, unit: Unit, k: int = 10) -> list[Subject]:
        """The likeliest subjects of one unit, each with all that speaks for it."""
        batch = _Batch(self, [unit])
        return [
            Subject(*each, self.analyst.reasons(batch.findings.clues[0], each.label)) for each in batch.ranked(k)[0]
        ]

    @collector_paused()
    def propose(
        self, texts: Sequence[Text], sections: Mapping[int, Sequence[int]] | None = None
    ) -> list[list[SubjectProposal]]:
        """`sections` has the starts of each text's sections, by its key. Without them, headings start sections."""
        proposals: list[list[SubjectProposal]] = [[] for _ in texts]
        places = []
        for number, text in enumerate(texts):
            spans = self.spans(text, (sections or {}).get(text.key, ()))
            decided = defaultdict(set)
            # What is said of a whole document leaves open which of its passages say it.
            items = [i for i in text.labelled + text.rejected_labels if i[:2] != (0, len(text.text)) or len(spans) == 1]
            for index, label in labels_on(spans, items):
                decided[index].add(label)
            places += [(number, Unit(text, span), decided[index]) for index, span in enumerate(spans)]
        for at in range(0, len(places), BATCH):
            numbers, units, settled = zip(*places[at : at + BATCH], strict=True)
            for row, proposal in _Batch(self, units).offers(settled):
                proposals[numbers[row]].append(proposal)
        return proposals

    def to_arrays(self) -> Arrays:
        thesaurus = self.thesaurus.labels, self.thesaurus.broader, self.thesaurus.related
        plain = json.dumps([thesaurus, asdict(self.weights), self.unit, self.language], ensure_ascii=False)
        return {"plain": pack_strings([plain])} | (nest("learned", pack_fields(self.learned)) if self.learned else {})

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        (labels, broader, related), weights, unit, language = json.loads(unpack_strings(arrays["plain"])[0])
        learned = unpack_fields(Learned, own) if (own := unnest("learned", arrays)) else None
        thesaurus = Thesaurus([Label(*row) for row in labels], broader, related)
        return cls(thesaurus, Weights(**weights), unit, language, learned)


class _Batch:
    """Some units, read once for both their ranking and its reasons."""

    def __init__(self, model: SubjectModel, units: Sequence[Unit]) -> None:
        self.model, self.units, self.analyst, self.learned = model, units, model.analyst, model.learned
        self.findings: Findings = self.analyst.analyse(units)
        if self.learned:
            self.tokens = Tokenized.of(quote(*unit) for unit in units)
            self.vectors = self.learned.encoder.encode(self.tokens)

    def ranked(self, k: int) -> list[list[Ranked]]:
        strength, concepts = self.findings.strength, self.analyst.concepts
        if self.learned:
            columns, chances = self.learned.chances(self.vectors, Named.of(strength, self.findings.direct))
            return ranked_lists(concepts[columns], chances, k)
        order = np.lexsort(
            (strength.indices, -strength.data, np.repeat(range(len(self.units)), np.diff(strength.indptr)))
        )
        flat = list(map(Ranked, concepts[strength.indices[order]].tolist(), probability(strength.data[order]).tolist()))
        return [flat[start : min(end, start + k)] for start, end in pairwise(strength.indptr.tolist())]

    def offers(self, settled: Sequence[set[int]]) -> Iterator[tuple[int, SubjectProposal]]:
        """Decided concepts keep their places, so that rejecting the best ones does not call up ever worse ones."""
        most, least = MOST_OFFERS[self.model.unit], LEAST_CHANCE if self.model.calibrated else LEAST_IF_NAMED
        chosen = []
        for row, ranked in enumerate(self.ranked(most + RUNNERS_UP)):
            undecided = [each for each in ranked if each.label not in settled[row]]
            for offer in undecided[: max(most - len(settled[row]), 0)]:
                if offer.score >= least:
                    chosen.append((row, offer, [each for each in undecided if each != offer][:RUNNERS_UP]))
        precedents: Sequence[tuple[list[str], list]] = [([], [])] * len(chosen)
        if self.learned and chosen:
            rows, columns = np.array([(row, self.analyst.columns[offer.label]) for row, offer, _ in chosen]).T
            precedents = self.learned.precedents(self.tokens, self.vectors, rows, columns)
        for (row, (concept, score), others), (telling, similar) in zip(chosen, precedents, strict=True):
            text, span = self.units[row]
            reasons = self.analyst.reasons(self.findings.clues[row], concept)
            if not self.model.calibrated and score < _least_score(reasons):
                continue
            matched = list(dict.fromkeys(text.text[clue.start : clue.end] for clue, _, _ in reasons))
            words = matched[:MOST_REASONS] or telling
            yield row, SubjectProposal(*span, score, concept, words, similar, others, reasons=reasons[:MOST_REASONS])


def _least_score(reasons: Sequence[Reason]) -> float:
    if any(not path and clue.match.likeness.kind != PARTIAL for clue, path, _ in reasons):
        return LEAST_IF_NAMED
    return LEAST_IF_IMPLIED if reasons else LEAST_IF_LEARNED
