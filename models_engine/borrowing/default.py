"""The default method of borrowing: the description ranker, fitted so as to travel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from models_engine.data import Proposal, Ranked, Text, main_language
from models_engine.enrichment.mentions import Mentions
from models_engine.learning.calibration import logit, sigmoid
from models_engine.learning.examples import spread
from models_engine.learning.matrices import column_counts, keep_where
from models_engine.learning.terms import Tokenized
from models_engine.progress import Progress, no_progress, part_of
from models_engine.ranking.descriptions import DescriptionRanker
from models_engine.ranking.training import TrainingSet

# Alg. 9's weighting factor, here on how often each corpus names a description.
WEIGHTING_FACTOR = 0.05
NAMED = 0.4
RARE = 1e-3
SAMPLE = 20_000
DEPTH = 10
STRETCHES = 2


class _FarTraining(TrainingSet):
    """A held-out document usually has neighbours much like it, so similar passages earn a trust that they do not
    deserve in another corpus. Holding out long stretches shows which evidence still holds far from home."""

    def _assign_folds(self) -> np.ndarray:
        return np.arange(len(self.examples)) * STRETCHES // len(self.examples)


@dataclass
class AdaptedRanker:
    ranker: DescriptionRanker
    # Added to a description's log-odds.
    shifts: dict[int, float]

    @classmethod
    def fit(
        cls,
        source: Sequence[Text],
        wordings: Mapping[int, str],
        target: Sequence[Text],
        progress: Progress = no_progress,
    ) -> Self:
        ranker = DescriptionRanker.fit(source, wordings, part_of(progress, 0, 0.4))
        if ranker.calibrated:
            loose, placed, learned = _FarTraining(source, wordings).combiners(part_of(progress, 0.4, 1))
            ranker = replace(ranker, loose=loose, placed=placed) if learned else ranker
        mentions = Mentions.fit([(wording,) for wording in wordings.values()], main_language(source))
        ratios = _naming_rates(mentions, target) / _naming_rates(mentions, source)
        return cls(ranker, dict(zip(wordings, (WEIGHTING_FACTOR * np.log(ratios)).tolist(), strict=True)))

    @property
    def calibrated(self) -> bool:
        """On the source, that is."""
        return self.ranker.calibrated

    def rank(self, passages: Sequence[str], k: int = 5) -> list[list[Ranked]]:
        return [self._shifted(ranked)[:k] for ranked in self.ranker.rank(passages, k + DEPTH)]

    def propose(self, texts: Sequence[Text]) -> list[list[Proposal]]:
        """Without reasons, which would tell of the source's text."""
        return [self._best(proposals) for proposals in self.ranker.propose(texts)]

    def _best(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        offers: dict[tuple[int, int], list[Proposal]] = {}
        for proposal in proposals:
            offers.setdefault((proposal.start, proposal.end), []).append(proposal)
        return [
            Proposal(*span, score, label)
            for span, own in offers.items()
            for label, score in self._shifted(
                [*(Ranked(each.label, each.score) for each in own if each.label is not None), *own[0].runners_up]
            )[: len(own)]
        ]

    def _shifted(self, ranked: Sequence[Ranked]) -> list[Ranked]:
        labels = [each.label for each in ranked]
        chances = sigmoid(logit([each.score for each in ranked]) + [self.shifts[label] for label in labels])
        return sorted(map(Ranked, labels, chances.tolist()), key=lambda each: -each.score)


def _naming_rates(mentions: Mentions, texts: Sequence[Text]) -> np.ndarray:
    """For each description, the smoothed share of passages that have much of its wording."""
    places = spread([(text, span) for text in texts for span in text.passages], SAMPLE)
    covered = mentions.covered(Tokenized.of(text.text[start:end] for text, (start, end) in places))
    return column_counts(keep_where(covered, covered.data > NAMED))[mentions.parts[:, 0]] / max(len(places), 1) + RARE
