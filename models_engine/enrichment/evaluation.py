"""Cross-validation of enrichment on a corpus's complete documents."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from models_engine.data import Evaluation, Labelled, NotReady, Quality, Text
from models_engine.enrichment.default import FEWEST_JUDGED, Enricher
from models_engine.enrichment.notes import Parts, described
from models_engine.enrichment.paper import PaperEnricher
from models_engine.learning.calibration import expected_calibration_error
from models_engine.learning.examples import spread
from models_engine.progress import Progress, no_progress, part_of

METHODS = {"Default": Enricher, "Published (Alg. 5)": PaperEnricher}
FOLDS = 3
MOST_JUDGED = 600
# The queue's usual threshold.
LEAST_CHANCE = 0.2


def evaluate_enrichment(
    texts: Sequence[Text], wordings: Mapping[int, Parts], progress: Progress = no_progress
) -> Evaluation:
    """Each held-out document keeps every tenth description. The others are to be found."""
    texts = described(texts, wordings)
    judged = spread([text for text in texts if text.complete], MOST_JUDGED)
    if len(judged) < FEWEST_JUDGED:
        raise NotReady(f"Describe {FEWEST_JUDGED} documents as a whole, and mark them complete.")
    hidden = 0
    # For each method, the score of each suggestion, whether it is a chance, and whether the suggestion is right.
    found: dict[str, list[tuple[float, bool, bool]]] = {name: [] for name in METHODS}
    for fold in range(FOLDS):
        held = judged[fold::FOLDS]
        true = [
            [item for item in text.labelled if item[:2] == (0, len(text.text)) and item.label in wordings]
            for text in held
        ]
        thinned = [replace(text, labelled=own[9::10], rejected_labels=[]) for text, own in zip(held, true, strict=True)]
        hidden += sum(len(own) - len(own) // 10 for own in true)
        keys = {text.key for text in held}
        others = [text for text in texts if text.key not in keys]
        for name, method in METHODS.items():
            model = method.fit(others, wordings, part_of(progress, fold / FOLDS, (fold + 1) / FOLDS))  # type: ignore[attr-defined]
            for own, proposals in zip(true, model.propose(thinned), strict=True):
                found[name] += [(p.score, model.calibrated, Labelled(0, p.end, p.label) in own) for p in proposals]
    chances = [(score, right) for score, calibrated, right in found["Default"] if calibrated]
    error = expected_calibration_error(*zip(*chances, strict=True)) if chances else None  # type: ignore[arg-type]
    return Evaluation(hidden, [_quality(name, own, hidden) for name, own in found.items()], [], error)


def _quality(method: str, found: Sequence[tuple[float, bool, bool]], hidden: int) -> Quality:
    queued = [right for score, calibrated, right in found if score >= LEAST_CHANCE or not calibrated]
    return Quality.of(method, sum(queued), len(queued), hidden)
