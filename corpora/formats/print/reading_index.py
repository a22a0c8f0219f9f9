"""The index of a reading edition: descriptions and dictionaries by citation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from corpora.formats.print.reading import Description
from corpora.formats.print.runs import writable
from models_engine.text.shortening import shorten
from models_engine.text.tokens import fold

LONGEST_INDEX_ENTRY = 100
INDEXES = {"scd": "Index of descriptions", "dictionary": "Index of dictionaries"}


class Index:
    """Where each description occurs, across the documents of one export."""

    def __init__(self) -> None:
        self._places: dict[str, dict[str, dict[str, str]]] = {kind: defaultdict(dict) for kind in INDEXES}

    def add(self, document: int, descriptions: Iterable[Description]) -> None:
        for item in descriptions:
            self._places[item.kind][item.label].setdefault(item.citation, anchor(document, item))

    def parts(self) -> Iterator[tuple[str, list[tuple[str, list[tuple[str, str]]]]]]:
        """Each index's heading and its entries: a label with (citation, anchor) pairs."""
        for kind, places in self._places.items():
            entries = [
                (shorten(" ".join(writable(label).split()), LONGEST_INDEX_ENTRY), list(_abridged(places[label])))
                for label in sorted(places, key=lambda label: (fold(label), label))
            ]
            if entries:
                yield INDEXES[kind], entries


def anchor(document: int, item: Description) -> str:
    return f"d{document}_{item.number}"


def _abridged(places: dict[str, str]) -> Iterator[tuple[str, str]]:
    """As in any index, the work is named once: "Catull. 64.12; 68.3"."""
    previous = ""
    for citation, target in places.items():
        work, place = split_citation(citation)
        yield place if work and work == previous else citation, target
        previous = work


def split_citation(citation: str) -> tuple[str, str]:
    """The work and the place in it: "Catull. 64.12" is "Catull." and "64.12"."""
    match = re.search(r" ((?:¶ )?\d\S*)$", citation)
    return (citation[: match.start()], match[1]) if match else ("", citation)
