from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from corpora.models import Annotation, Document, Kind, Layer
from corpora.services.descriptions.descriptions import is_concept
from corpora.services.suggestions.runs import Found, Offer
from corpora.suggesters.base import Batch, Context, Suggester
from models_engine.data import Evaluation, NotReady, Proposal, Text
from models_engine.text.shortening import shorten

NAMED_SOURCES = 3


def on_whole_documents(layer: Layer) -> QuerySet[Annotation]:
    """Less the concepts of a vocabulary, which are suggested as subjects."""
    return Annotation.objects.standing(layer).filter(~is_concept("description"), kind=Kind.SCD, start=None)


def parts_by_description(annotations: QuerySet[Annotation]) -> dict[int, tuple[str, ...]]:
    rows = annotations.values_list("description", "description__label", "description__triple")
    return {pk: tuple(triple or [label]) for pk, label, triple in rows.iterator()}


class Enrichment(Suggester):
    whole_documents = gives_way = True

    def _training(self, context: Context) -> tuple[list[Text], dict[int, tuple[str, ...]]]:
        notes = on_whole_documents(context.layer)
        if not notes.exists():
            raise NotReady(
                "Describe a document as a whole, with a label or a triple. Related ones are then offered it."
            )
        texts = self.texts(context, context.access.documents().filter(pk__in=notes.values("document")))
        return texts, parts_by_description(notes)

    def fit(self, context: Context) -> Any:
        training = self._training(context)
        return self.model_class(context.method).fit(*training, context.progress)

    def evaluate(self, context: Context, *, thorough: bool = False) -> Evaluation:
        training = self._training(context)
        from models_engine.enrichment.evaluation import evaluate_enrichment

        return evaluate_enrichment(*training, context.progress)

    def propose(self, context: Context, model: Any, documents: Sequence[Document]) -> Batch:
        texts, titles = self.texts(context, documents), dict(context.access.documents().values_list("pk", "title"))
        batch = {}
        for text, proposals in zip(texts, model.propose(texts), strict=True):
            offers = [offer for proposal in proposals if (offer := self._explained(text, proposal, titles))]
            batch[text.key] = Found(offers, context.method, model.calibrated)
        return batch

    def _explained(self, text: Text, proposal: Proposal, titles: dict[int, str]) -> Offer | None:
        # A source may have been deleted since the model was fitted.
        if not (sources := [place for place in proposal.similar if place.key in titles]):
            return None
        offer = self.offer(text, replace(proposal, similar=sources[:NAMED_SOURCES]))
        named = ", ".join(f"“{shorten(titles[place.key], 60)}”" for place in sources[:NAMED_SOURCES])
        offer.evidence["reason"] = f"Noted on {named}{' and others' if len(sources) > NAMED_SOURCES else ''}."
        return offer

    def rank(self, model: Any, passages: Sequence[str]) -> Sequence[Sequence[tuple[int, float]]]:
        found = model.propose([Text(-1, passage) for passage in passages])
        return [[(each.label, each.score) for each in proposals[:5]] for proposals in found]
