"""A corpus's languages, and which of them have a spaCy pipeline."""

from typing import Any

from django.db.models import Count, Sum

from corpora.access import Access
from corpora.models import Corpus
from models_engine.text import pipelines
from models_engine.text.languages import by_size


def sizes(corpus: Corpus) -> dict[str, int]:
    """The words in each language, the largest first."""
    documents = corpus.documents.filter(deleted=None).order_by("language")
    return by_size(documents.values_list("language").annotate(words=Sum("version__word_count")))


def main_language(corpus: Corpus) -> str:
    return next(iter(sizes(corpus)), "")


def pipeline_report(access: Access) -> dict[str, Any]:
    counted = access.documents().order_by("language").values_list("language").annotate(count=Count("*"))
    return {
        "installed": [found._asdict() for found in pipelines.installed().values()],
        "languages": [
            {
                "language": tag,
                "documents": count,
                "pipeline": found.name if (found := pipelines.for_language(tag)) else "",
                "available": pipelines.published_name(tag),
            }
            for tag, count in counted
        ],
    }
