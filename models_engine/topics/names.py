"""Finding named entities: from a scholar's lists in any language, or with a spaCy pipeline."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from models_engine.progress import Progress, no_progress
from models_engine.text.analyser import analyser
from models_engine.text.tokens import WORD, words
from models_engine.topics.sections import split_sections

# The labels of spaCy's pipelines that stand for names. The others are dates, numbers and amounts.
_LABELS = {
    "People": "PERSON PER PRS PS persName",
    "Places": "GPE LOC FAC GPE_LOC LC placeName geogName",
    "Organisations": "ORG GPE_ORG OG orgName",
    "Peoples and languages": "NORP LANGUAGE NAT_REL_POL",
    "Works and events": "WORK_OF_ART LAW EVENT EVT EVN WRK",
    "Other names": "MISC PRODUCT PROD",
}
CATEGORIES = {label: category for category, labels in _LABELS.items() for label in labels.split()}
_NOT_NEEDED = ["parser", "tagger", "morphologizer", "lemmatizer", "attribute_ruler"]
VARIANT = "="


class Mention(NamedTuple):
    start: int
    category: str
    name: str


def recognise(nlp: Any, text: str, progress: Progress = no_progress) -> list[Mention]:
    spans = split_sections(text)
    parsed = nlp.pipe((text[start:end] for start, end in spans), disable=_NOT_NEEDED, batch_size=16)
    found = []
    for (start, _), section in zip(spans, parsed, strict=True):
        progress(start / max(len(text), 1))
        for entity in section.ents:
            if entity.label_ in CATEGORIES:
                found.append(
                    Mention(start + entity.start_char, CATEGORIES[entity.label_], " ".join(entity.text.split()))
                )
    return found


class Gazetteer:
    """Finds listed names in any inflection that the stemmer knows. A name listed with a capital needs one."""

    def __init__(self, entries: Iterable[tuple[str, str]], language: str) -> None:
        """Each entry is a category and a name, which may be followed by its variants: "Odysseus = Ulixes"."""
        self.analyser = analyser(language)
        self.names: dict[tuple[str, ...], list[tuple[str, str, bool]]] = defaultdict(list)
        self.lengths: dict[str, set[int]] = defaultdict(set)
        for category, entry in entries:
            variants = [variant.strip() for variant in entry.split(VARIANT) if words(variant)]
            for variant in variants:
                stems = tuple(self.analyser.stems(variant))
                self.names[stems].append((category, variants[0], variant[0].isupper()))
                self.lengths[stems[0]].add(len(stems))

    def find(self, text: str) -> Iterator[Mention]:
        tokens = list(WORD.finditer(text)) if self.names else []
        known = {spelling: self.analyser.term(spelling) for spelling in {token[0] for token in tokens}}
        stems = [known[token[0]] for token in tokens]
        for place, token in enumerate(tokens):
            for length in self.lengths.get(stems[place], ()):
                for category, name, capital in self.names.get(tuple(stems[place : place + length]), ()):
                    if not (capital and token[0][0].islower()):
                        yield Mention(token.start(), category, name)
