"""Browsing the concepts of a corpus, and changing them one at a time."""

from collections.abc import Sequence
from uuid import uuid4

from django.db.models import Exists, OuterRef, Q, QuerySet

from corpora.access import Access, get_or_not_found
from corpora.bulk import batches
from corpora.errors import Conflict, Refused
from corpora.formats.lexical.concepts import ALTERNATIVE, PREFERRED, LabelData, mint_uri
from corpora.models import Annotation, Description, Job, Role
from corpora.models.annotations import Part
from corpora.models.vocabularies import OWN, REMOVED, Concept, Label, Relation, Traced, Vocabulary
from corpora.services.descriptions import descriptions
from corpora.services.history.consistency import LAST_LABEL
from corpora.services.history.plans import Plan, at_length, planning
from corpora.services.vocabularies import hierarchy, labels
from corpora.tasks.queue import enqueue
from models_engine.progress import Progress
from models_engine.text.tokens import words

# As seen from one concept. "narrower" is stored as the other's "broader".
RELATIONS = ("broader", "narrower", "related")
OWN_VOCABULARY = "Your own concepts"


def all_of(access: Access) -> QuerySet[Concept]:
    concepts = Concept.objects.filter(description__corpus=access.corpus)
    return concepts.select_related("description").order_by("description__folded")


def get(access: Access, concept_id: int) -> Concept:
    return get_or_not_found(all_of(access), pk=concept_id)


def browse(access: Access, *, text: str = "", under: int | None = None) -> QuerySet[Concept]:
    """Those with labels that begin like the typed words, or the children of a concept, or else those at the top."""
    found = all_of(access)
    for word in words(text)[:10]:
        found = found.filter(description__folded__contains=f" {word}")
    broader = Relation.objects.filter(kind=Relation.Kind.BROADER)
    if under:
        found = found.filter(pk__in=broader.filter(target=under).values("source"))
    elif not text.strip():
        found = found.filter(pk__in=Concept.objects.filter(vocabulary__in=access.corpus.vocabularies.all(), top=True))
    return found.annotate(has_narrower=Exists(broader.filter(target=OuterRef("pk"))))


def neighbours(access: Access, concept: Concept, relation: str) -> QuerySet[Concept]:
    kind = "related" if relation == "related" else "broader"
    up = Q(pk__in=concept.outgoing.filter(kind=kind).values("target"))
    down = Q(pk__in=concept.incoming.filter(kind=kind).values("source"))
    return all_of(access).filter({"broader": up, "narrower": down, "related": up | down}[relation])


def passages(access: Access, concept: Concept) -> QuerySet[Annotation]:
    """Those under the concept itself, and under any narrower one."""
    return (
        access.annotations().filter(description__in=hierarchy.with_narrower(concept.pk)).order_by("document", "start")
    )


def add(
    access: Access,
    *,
    name: str,
    language: str = "",
    uri: str = "",
    synonyms: Sequence[str] = (),
    definition: str = "",
    broader: int | None = None,
) -> Concept:
    with planning(access, Part.VOCABULARY, "add") as plan:
        corpus, parent = access.corpus, get(access, broader) if broader else None
        (description,) = descriptions.find_or_create(corpus, [Description.worded(corpus, uri=uri or uuid4().urn)])
        values = {
            "vocabulary_id": (parent.vocabulary if parent else _own_vocabulary(access)).pk,
            "origin": OWN,
            "statements": [],
            "definitions": {language: definition} if definition else {},
        }
        concept = Concept.stored.get_or_create(description=description, defaults=values | {"active": False})[0]
        if concept.active:
            raise Conflict(f"The concept “{description}” has that URI already.")
        plan.change(concept, active=True, **values)
        plan.change(description, listed=True)
        own = [LabelData(name, language), *(LabelData(synonym, language, ALTERNATIVE) for synonym in synonyms)]
        plan.add([_own_label(access, concept, label) for label in labels.tidy(own)])
        if parent:
            _link(plan, concept, Relation.Kind.BROADER, parent)
        plan.summary = f"Added the concept “{name}”"
    return get(access, concept.pk)


def _own_vocabulary(access: Access) -> Vocabulary:
    uri = mint_uri("vocabulary", access.corpus.slug, OWN_VOCABULARY)
    return Vocabulary.stored.get_or_create(corpus=access.corpus, uri=uri, defaults={"name": OWN_VOCABULARY})[0]


def _own_label(access: Access, concept: Concept, label: LabelData) -> Label:
    return Label(corpus=access.corpus, concept=concept, term=labels.term(label.text), origin=OWN, **label._asdict())


def _take_away(plan: Plan, row: Traced) -> None:
    """What a file gave is remembered as removed, so that uploading the file again does not bring it back."""
    plan.change(row, active=False, origin=OWN if row.origin == OWN else REMOVED)


def switch_off(plan: Plan, concepts: QuerySet[Concept]) -> None:
    """Annotations keep their descriptions, with their URIs. Narrower concepts stay."""
    ids = concepts.order_by().values("pk")
    plan.change_all(concepts, active=False)
    plan.change_all(Description.objects.filter(pk__in=ids), listed=False)
    plan.change_all(Label.objects.filter(concept__in=ids), active=False)
    plan.change_all(Relation.objects.filter(Q(source__in=ids) | Q(target__in=ids)), active=False)


def remove(access: Access, concept: Concept) -> None:
    def draft(plan: Plan) -> None:
        _take_away(plan, get(access, concept.pk))
        switch_off(plan, Concept.objects.filter(pk=concept.pk))
        plan.summary = f"Removed “{concept}” from the vocabulary"

    access.require(Role.EDITOR)
    at_length(access, Part.VOCABULARY, "remove", draft)


def add_label(access: Access, concept: Concept, *, text: str, language: str = "", kind: str = ALTERNATIVE) -> None:
    """A new preferred name makes the old one in its language a synonym."""
    with planning(access, Part.VOCABULARY, "label") as plan:
        concept, new = get(access, concept.pk), LabelData(text, language, kind)
        rows = {labels.key_of(row.text, row.language): row for row in concept.labels.order_by("id")}
        same = rows.get(labels.key_of(text, language))
        if same and (kind != PREFERRED or same.kind == PREFERRED):
            raise Conflict(f"“{concept}” has that label already.")
        plan.summary = f"Gave “{concept}” the {Label.Kind(kind).label.lower()} “{text}”"
        if kind == PREFERRED:
            plan.change_all(concept.labels.filter(language=language, kind=PREFERRED), kind=ALTERNATIVE)
            present = [LabelData(row.text, row.language, row.kind) for row in rows.values()]
            # Its description follows its labels by itself, unless it has had a wording of the scholar's until now.
            is_shown = labels.name_in(labels.tidy([new, *present]), concept.vocabulary.language) == text
            if is_shown and all(label.text != str(concept) for label in present):
                plan.change(concept.description, label=text)
        if same:
            plan.change(same, kind=kind, origin=OWN)
        else:
            plan.add([_own_label(access, concept, new)])


def remove_label(access: Access, concept: Concept, label_id: int) -> None:
    with planning(access, Part.VOCABULARY, "label") as plan:
        label: Label = get_or_not_found(concept.labels.all(), pk=label_id)
        if concept.labels.count() == 1:
            raise Refused(LAST_LABEL)
        _take_away(plan, label)
        plan.summary = f"Removed the label “{label.text}” from “{concept}”"


def relate(access: Access, concept: Concept, relation: str, other: Concept, *, holds: bool = True) -> None:
    """Says that the other is broader, narrower or related; or, without `holds`, takes that back."""
    with planning(access, Part.VOCABULARY, "relate") as plan:
        if concept == other:
            raise Refused("Choose another concept.")
        swapped = relation == "narrower" or (relation == "related" and other.pk < concept.pk)
        source, target = (other, concept) if swapped else (concept, other)
        kind = Relation.Kind.RELATED if relation == "related" else Relation.Kind.BROADER
        if holds:
            _link(plan, source, kind, target)
        elif row := Relation.objects.filter(source=source, kind=kind, target=target).first():
            _take_away(plan, row)
        link = f"“{other}” {'related to' if relation == 'related' else relation + ' than'} “{concept}”"
        plan.summary = f"Made {link}" if holds else f"Removed the relation that made {link}"


def _link(plan: Plan, source: Concept, kind: str, target: Concept) -> None:
    row = Relation.stored.get_or_create(source=source, kind=kind, target=target, defaults={"active": False})[0]
    if not row.active:
        plan.change(row, active=True, origin=OWN)


def namesakes(access: Access) -> list[tuple[Description, int]]:
    """The scholar's plain descriptions that are worded like exactly one concept, each with that concept's id."""
    plain = descriptions.visible(access.layer).filter(~descriptions.is_class(), uri="", triple__isnull=True)
    by_term = {description.folded.strip(): description for description in plain[:2000]}
    pairs = {}
    for batch in batches(by_term):
        own = Label.objects.filter(
            corpus=access.corpus, term__in=batch, shared=False, concept__description__listed=True
        )
        for term, text, concept_id in own.values_list("term", "text", "concept"):
            if text.casefold() == by_term[term].label.casefold():
                pairs[by_term[term]] = concept_id
    return list(pairs.items())


def request_adoption(access: Access) -> Job:
    return enqueue(access, "adopt-namesakes", title="Moving descriptions to their concepts")


def adopt_job(access: Access, *, progress: Progress) -> None:
    """Each is a merge, which the history can undo."""
    pairs = namesakes(access)
    for done, (description, concept_id) in enumerate(pairs):
        progress(done / len(pairs))
        descriptions.merge(access, description, into=get(access, concept_id).description)
