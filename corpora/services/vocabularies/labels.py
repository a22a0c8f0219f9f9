"""The labels of concepts, and keeping up what follows from them: names, shared terms and the top of the tree."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from uuid import uuid4

from django.db.models import Exists, OuterRef

from corpora import bulk
from corpora.formats.lexical.concepts import ALTERNATIVE, HIDDEN, PREFERRED, LabelData
from corpora.models import Corpus, Description
from corpora.models.vocabularies import Concept, Label, Relation, Vocabulary
from corpora.services.history.changes import Outcome, where_in
from corpora.services.vocabularies import hierarchy
from models_engine.subjects.matching import term_of
from models_engine.text.languages import primary_tag
from models_engine.text.tokens import words

LONGEST_TERM = 200


def of_concepts(concept_ids: Iterable[int]) -> dict[int, list[LabelData]]:
    found = defaultdict(list)
    columns = ["concept", "text", "language", "kind"]
    for pk, *label in where_in(Label.objects.order_by("id"), "concept", concept_ids, columns):
        found[pk].append(LabelData(*label))
    return found


def key_of(text: str, language: str) -> tuple[str, str]:
    """A concept has one label for each."""
    return unicodedata.normalize("NFC", text), language


def term(text: str) -> str:
    return term_of(text)[:LONGEST_TERM]


def tidy(labels: Iterable[LabelData]) -> list[LabelData]:
    """As SKOS asks: no label twice, and one preferred label in each language. The first keeps its rank."""
    kept: dict[tuple[str, str], LabelData] = {}
    named = set()
    for label in labels:
        if (key := key_of(label.text, label.language)) not in kept:
            kept[key] = (
                label._replace(kind=ALTERNATIVE) if label.kind == PREFERRED and label.language in named else label
            )
            named |= {label.language} if label.kind == PREFERRED else set()
    return list(kept.values())


def language_rank(tag: str, language: str) -> int:
    """The lower, the better a text in `tag` suits someone who asked for `language`."""
    wanted = [primary_tag(language), "", "en"]
    return wanted.index(primary_tag(tag)) if primary_tag(tag) in wanted else len(wanted)


def name_in(labels: Sequence[LabelData], language: str) -> str:
    kinds = (PREFERRED, ALTERNATIVE, HIDDEN)
    return min(labels, key=lambda label: (kinds.index(label.kind), language_rank(label.language, language))).text


def folded(name: str, labels: Iterable[LabelData]) -> str:
    """A concept's description is found by every one of its labels."""
    return " " + " ".join(dict.fromkeys([*words(name), *(word for label in labels for word in words(label.text))]))


def upkeep(corpus: Corpus, outcome: Outcome) -> None:
    """After a decision about the vocabulary."""
    concepts, relations, vocabularies = (outcome.get(model, {}) for model in (Concept, Relation, Vocabulary))
    changed = (pk for pk, after in outcome.get(Label, {}).items() if after.keys() & {"active", "kind"})
    labels = list(where_in(Label.stored.all(), "pk", changed, ["concept", "term"]))
    if not (labels or concepts or relations or vocabularies):
        return
    relabelled = [pk for pk, after in vocabularies.items() if "language" in after]
    renamed = Concept.objects.filter(vocabulary__in=relabelled).values_list("pk", flat=True)
    _reword({*renamed, *(concept for concept, _ in labels)})
    _mark_shared(corpus, {term for _, term in labels})
    children = where_in(Relation.stored.filter(kind=Relation.Kind.BROADER), "pk", relations, ["source"])
    switched = (pk for pk, after in concepts.items() if after.get("active"))
    hierarchy.mark_tops(corpus, {*switched, *(pk for (pk,) in children)})
    has_concepts = Exists(Concept.objects.filter(vocabulary=OuterRef("pk")))
    Vocabulary.stored.filter(corpus=corpus).update(active=has_concepts, stamp=uuid4().hex)


def _reword(concept_ids: Iterable[int]) -> None:
    columns = ("pk", "vocabulary__language", "description__label", "description__uri", "description__folded")
    for batch in bulk.batches(sorted(concept_ids)):
        if not (rows := list(Concept.objects.filter(pk__in=batch).values_list(*columns))):
            continue
        labels, ever = of_concepts(batch), set(Label.stored.filter(concept__in=batch).values_list("concept", "text"))
        updates = []
        for pk, language, name, uri, found_by in rows:
            # A wording that the scholar gave it is theirs.
            is_derived = labels[pk] and (name == uri or (pk, name) in ever)
            new_name = name_in(labels[pk], language) if is_derived else name
            if (wording := (new_name, folded(new_name, labels[pk]))) != (name, found_by):
                updates.append((*wording, pk))
        bulk.update(Description, ["label", "folded"], updates)


def _mark_shared(corpus: Corpus, terms: Collection[str]) -> None:
    """A term is shared where two concepts have it in the same language, or one has it in no particular language."""
    for batch in bulk.batches(terms):
        labels = Label.objects.filter(corpus=corpus, term__in=batch).exclude(term="")
        rows = list(labels.values_list("pk", "term", "language", "concept", "shared"))
        owners: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for _, term, language, concept, _ in rows:
            owners[term][primary_tag(language)].add(concept)
        shared = {
            term
            for term, by_language in owners.items()
            if any(len(own | by_language.get("", set())) > 1 for own in by_language.values())
        }
        wrong = [(not was, pk) for pk, term, _, _, was in rows if was != (term in shared)]
        bulk.update(Label, ["shared"], wrong)
