"""Cross-validation of the first suggested dictionary, for the default and the published method."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from models_engine.data import Evaluation, NotReady, Ranker, Text
from models_engine.dictionaries import choices
from models_engine.dictionaries.paper import PaperDictionaryRanker
from models_engine.dictionaries.ranker import DictionaryRanker
from models_engine.learning.cross_validation import DEFAULT, Cases, Fold, cross_validate, fit_if_ready
from models_engine.learning.examples import FOLDS
from models_engine.progress import Progress, no_progress

PAPER = "Published method (most similar word pairs)"


def evaluate_dictionaries(
    references: Mapping[int, Sequence[str]],
    headwords: Mapping[int, Sequence[str]],
    texts: Sequence[Text],
    progress: Progress = no_progress,
) -> Evaluation:
    """Judges passages of the reference texts and of the places for which a dictionary was accepted."""
    suited = choices.suited_texts(references, sorted({*references, *headwords}), texts)
    passages = {label: [each for text in own for each in choices.cut(text)] for label, own in suited.items()}
    total = sum(map(len, passages.values()))
    if total < FOLDS or sum(bool(passages[label] or headwords.get(label)) for label in passages) < 2:
        raise NotReady(
            "Give at least two dictionaries a reference text of a few sentences, so that they can be compared."
        )
    languages = [replace(text, labelled=[], rejected_labels=[]) for text in texts]

    def fold(number: int) -> Fold:
        cases: Cases = []
        seen = {}
        for label, own in passages.items():
            start, end = (len(own) * edge // FOLDS for edge in (number, number + 1))
            cases += [(passage, [label]) for passage in own[start:end]]
            seen[label] = own[:start] + own[end:]

        def train(method: type, stride: int) -> tuple[Ranker | None, int]:
            kept = {label: own[: -(-len(own) // stride)] for label, own in seen.items()}
            return fit_if_ready(method, kept, headwords, languages), sum(map(len, kept.values()))

        return cases, train

    return cross_validate(total, fold, {DEFAULT: DictionaryRanker, PAPER: PaperDictionaryRanker}, progress)
