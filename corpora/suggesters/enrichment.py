from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from corpora.models import Annotation, Document, Kind, Layer
from corpora.services.descriptions import is_concept
from corpora.services.places import shorten
from corpora.suggesters.base import Row, Suggester
from corpora.suggesters.overlap import Offered
from corpora.suggesters.texts import documents_of
from models_engine.data import Evaluation, NotReady, Proposal, Text
from models_engine.progress import Progress

NAMED_SOURCES = 3


def on_whole_documents(layer: Layer) -> QuerySet[Annotation]:
    """Less the concepts of a vocabulary, which are suggested as subjects."""
    return Annotation.objects.standing(layer).filter(~is_concept("description"), kind=Kind.SCD, start=None)


def parts_by_description(annotations: QuerySet[Annotation]) -> dict[int, tuple[str, ...]]:
    rows = annotations.values_list("description", "description__label", "description__triple")
    return {pk: tuple(triple or [label]) for pk, label, triple in rows.iterator()}


class Enrichment(Suggester):
    kind = Kind.SCD
    whole_documents = True
    methods = {
        "default": "models_engine.enrichment.default.Enricher",
        "paper": "models_engine.enrichment.published.PublishedEnricher",
    }

    def _training(self, layer: Layer) -> tuple[list[Text], dict[int, tuple[str, ...]]]:
        notes = on_whole_documents(layer)
        if not notes.exists():
            raise NotReady(
                "Describe a document as a whole, with a label or a triple. Related ones are then offered it."
            )
        texts = self.texts(layer, documents_of(layer).filter(pk__in=notes.values("document")))
        return texts, parts_by_description(notes)

    def fit(self, layer: Layer, method: str, progress: Progress) -> Any:
        training = self._training(layer)
        return self.model_class(method).fit(*training, progress)

    def evaluate(self, layer: Layer, progress: Progress, *, thorough: bool = False) -> Evaluation:
        training = self._training(layer)
        from models_engine.enrichment.evaluation import evaluate_enrichment

        return evaluate_enrichment(*training, progress)

    def targets(self, layer: Layer, documents: QuerySet[Document]) -> list[Text]:
        texts = self.texts(layer, documents)
        self.offered = Offered(layer, self.name, [text.key for text in texts])
        self.titles = dict(documents_of(layer).values_list("pk", "title"))
        return texts

    def propose(
        self, model: Any, method: str, documents: Sequence[Document], texts: Sequence[Text]
    ) -> Iterator[tuple[str, bool, list[Row]]]:
        for text, (used, calibrated, rows) in zip(texts, super().propose(model, method, documents, texts), strict=True):
            yield used, calibrated, self.offered.fresh(text.key, [row for row in rows if "similar" in row["evidence"]])

    def row(self, text: Text, proposal: Proposal) -> Row:
        # A source may have been deleted since the model was fitted.
        sources = [place for place in proposal.similar if place.key in self.titles]
        proposal.similar = sources[:NAMED_SOURCES]
        row = super().row(text, proposal)
        titles = ", ".join(f"“{shorten(self.titles[place.key], 60)}”" for place in proposal.similar)
        row["evidence"]["reason"] = f"Noted on {titles}{' and others' if len(sources) > NAMED_SOURCES else ''}."
        return row

    def answer(self, layer: Layer, model: Any, questions: Sequence[Row]) -> list[Row]:
        return super().answer(layer, _AsRanker(model), questions)


class _AsRanker:
    def __init__(self, model: Any) -> None:
        self.model = model

    def rank(self, passages: Sequence[str]) -> list[list[tuple[int, float]]]:
        found = self.model.propose([Text(-1, passage) for passage in passages])
        return [[(each.label, each.score) for each in proposals[:5]] for proposals in found]
