"""Keeping one suggester from repeating what another has put in the queue."""

from collections import defaultdict
from collections.abc import Sequence

from corpora.models import Kind, Layer, Suggestion
from corpora.services.suggestions.open_suggestions import BareClaim, Verdicts
from corpora.services.suggestions.runs import Offer


class Offered:
    """The descriptions that other suggesters are offering for some documents."""

    def __init__(self, layer: Layer, suggester: str, document_ids: Sequence[int]) -> None:
        queued = Suggestion.objects.queued_in(layer, document_ids).filter(kind=Kind.SCD)
        said = defaultdict(list)
        for document, description, start, end in queued.exclude(run__suggester=suggester).values_list(
            "run__document", "description", "start", "end"
        ):
            said[document].append(BareClaim(0, Kind.SCD, description, None, start, end))
        self.by_document = {document: Verdicts(claims, [], []) for document, claims in said.items()}

    def fresh(self, document_id: int, offers: list[Offer]) -> list[Offer]:
        others = self.by_document.get(document_id)
        return [offer for offer in offers if others.leave_open(offer.said(Kind.SCD))] if others else offers
