from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from corpora.models import Dictionary, Document, Kind, Layer
from corpora.suggesters.base import Row, Suggester
from corpora.suggesters.texts import set_aside_commentary, with_sample
from models_engine.data import Evaluation, NotReady, Text
from models_engine.progress import Progress

# Even the best dictionary is no use for a text in another language, which shares a few words with it by chance.
LEAST_COVERAGE = 0.08
Words = dict[int, list[str]]


class Dictionaries(Suggester):
    kind = Kind.DICTIONARY
    methods = {
        "default": "models_engine.ranking.dictionaries.DictionaryRanker",
        "paper": "models_engine.ranking.published.PublishedDictionaryRanker",
    }
    whole_documents = True

    def _training(self, layer: Layer) -> tuple[Words, Words, list[Text]]:
        references: Words = {}
        headwords: Words = {}
        for dictionary in Dictionary.objects.filter(corpus=layer.corpus_id):
            references[dictionary.pk] = [
                reference.document.version.text() if reference.document else reference.text
                for reference in dictionary.references.filter(document__deleted=None).order_by("id")
            ]
            headwords[dictionary.pk] = list(dictionary.entries.values_list("headword", flat=True))
        if not references:
            raise NotReady("Add a dictionary, with a text from the period or field that it suits.")
        return references, headwords, self.texts(layer, with_sample(layer, self.kind))

    def fit(self, layer: Layer, method: str, progress: Progress) -> Any:
        training = self._training(layer)
        return self.model_class(method).fit(*training, progress=progress)

    def targets(self, layer: Layer, documents: QuerySet[Document]) -> list[Text]:
        texts = self.texts(layer, documents)
        set_aside_commentary(layer, texts, accepted_too=False)
        return texts

    def propose(
        self, model: Any, method: str, documents: Sequence[Document], texts: Sequence[Text]
    ) -> Iterator[tuple[str, bool, list[Row]]]:
        found = list(super().propose(model, method, documents, texts))
        # One may have been deleted since the model was fitted.
        present = set(Dictionary.objects.filter(corpus__documents__in=documents[:1]).values_list("pk", flat=True))
        for used, calibrated, rows in found:
            suited = (row for row in rows if row["evidence"].get("coverage", 1) >= LEAST_COVERAGE)
            yield used, calibrated, [row for row in suited if row["dictionary_id"] in present]

    def names(self, layer: Layer, labels: set[int]) -> dict[int, Row]:
        return {row.pk: {"label": row.name} for row in Dictionary.objects.filter(corpus=layer.corpus_id)}

    def evaluate(self, layer: Layer, progress: Progress, *, thorough: bool = False) -> Evaluation:
        from models_engine.ranking.evaluation import evaluate_dictionaries

        return evaluate_dictionaries(*self._training(layer), progress=progress)
