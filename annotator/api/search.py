"""Finding words, and the words at known places."""

from typing import Any

from annotator import inputs
from annotator.api import outputs
from annotator.api.base import CorpusView, endpoint
from corpora.models import Document
from corpora.services import places, search
from corpora.services.annotating import Place
from models_engine.spans import Span


def _result(document: Document, span: Span, quote: places.Quote) -> dict[str, Any]:
    return {"document": document.pk, "version": document.version_id, "start": span[0], "end": span[1], **vars(quote)}


class ConcordanceInput(inputs.SearchInput, inputs.Cursor):
    def validate(self, attrs: dict[str, Any]) -> Any:
        after = inputs.Cursor().validate({"after": attrs.pop("after")})
        return super().validate(attrs), after


class Concordance(CorpusView):
    @endpoint("Search for words, phrases and prefixes", query=ConcordanceInput, returns=outputs.Quotes)
    def get(self, data: tuple[search.Search, tuple[int, int]]) -> dict[str, Any]:
        hits, after = search.some_hits(self.access, *data)
        return {"results": [_result(hit.document, (hit.start, hit.end), hit.quote) for hit in hits], "after": after}


class Quotes(CorpusView):
    @endpoint("Get the words and citations at places", query=inputs.Places, returns=outputs.Quotes)
    def get(self, wanted: list[Place]) -> dict[str, Any]:
        documents = self.access.documents().in_bulk({place.document for place in wanted})
        known = [(documents[pk], (start, end)) for pk, start, end, _ in wanted if pk in documents]
        quotes = places.quotes([(document.version_id, span) for document, span in known])
        return {"results": [_result(*place, quote) for place, quote in zip(known, quotes, strict=True)]}
