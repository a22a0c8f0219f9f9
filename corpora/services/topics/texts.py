"""Documents as the topic model reads them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from corpora.access import Access
from corpora.bulk import batches
from corpora.models import Document, Page
from corpora.models.topics import TopicStudy
from corpora.services.texts import languages
from corpora.services.texts.versions import pages_by_version
from models_engine.text.analyser import analyser
from models_engine.topics.model import cut

# A language with this share of the words brings its stop list along.
SECOND_LANGUAGE = 0.1


def read_texts(documents: Sequence[Document]) -> Iterator[str]:
    for batch in batches(documents, 500):
        pages = pages_by_version([document.version_id for document in batch], "text", "mark_rows")
        yield from (_without_apparatus(pages[document.version_id]) for document in batch)


def _without_apparatus(pages: Sequence[Page]) -> str:
    """Spaces take its place, so that offsets hold."""
    text, pieces, done = "".join(page.text for page in pages), [], 0
    for start, end in sorted({(row[0], row[1]) for page in pages for row in page.mark_rows if row[2] == "note"}):
        if end > done:
            pieces += [text[done:start], " " * (end - max(start, done))]
            done = end
    return "".join([*pieces, text[done:]])


@dataclass
class Sections:
    """Document i has the sections from `bounds[i]` to `bounds[i + 1]`."""

    documents: Sequence[Document]
    texts: list[str]
    bounds: np.ndarray

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Sections":
        texts, firsts = cut(read_texts(documents))
        return cls(documents, texts, np.append(firsts, len(texts)))


def language_and_ignored(access: Access, chosen: str | None = None) -> tuple[str, set[str]]:
    """The language of most of the corpus, and the words to leave out besides its stop list.

    `chosen` stands in for the words that the scholar has had left out so far.
    """
    sizes = languages.sizes(access.corpus)
    large = [tag for tag, words in sizes.items() if words >= SECOND_LANGUAGE * sum(sizes.values())] or [""]
    chosen = TopicStudy.objects.filter(corpus=access.corpus).values_list("ignored", flat=True).first() or ""
    return large[0], {chosen}.union(*(analyser(tag).stop_words for tag in large[1:]))
