"""The descriptions that a layer can see, and tidying them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from corpora.access import Access, get_or_not_found
from corpora.bulk import batches, in_turns
from corpora.errors import Conflict, Refused
from corpora.models import Annotation, Corpus, Decision, Description, Layer, Rejection, Role, Suggestion
from corpora.models.vocabularies import Concept, KeywordClass
from corpora.services.history import staleness
from corpora.services.history.journal import Journal, deciding
from corpora.services.suggestions import retraining
from models_engine.text.tokens import is_blank, words


@dataclass
class Wording:
    """An existing description by its id, or a new one by its label or triple."""

    id: int | None = None
    label: str = ""
    uri: str = ""
    triple: Sequence[str] | None = None


def _uses(layer: Layer) -> QuerySet[Annotation]:
    return Annotation.objects.still_standing(layer).filter(description=OuterRef("pk"))


def is_concept(column: str = "pk") -> Exists:
    """Of the description in this column. A join would take a concept that has been removed for one."""
    return Exists(Concept.objects.filter(pk=OuterRef(column)))


def is_class(column: str = "pk") -> Q:
    return Q(**{f"{column}__in": KeywordClass.objects.values("description")})


def visible(layer: Layer) -> QuerySet[Description]:
    """Wordings used only in other layers stay hidden, or blind work would not be blind."""
    return Description.objects.filter(Q(listed=True) | Exists(_uses(layer)) | is_class(), corpus=layer.corpus_id)


def get(access: Access, description_id: int) -> Description:
    return get_or_not_found(visible(access.layer), pk=description_id)


def with_counts(layer: Layer, descriptions: QuerySet[Description]) -> QuerySet[Description]:
    counts = _uses(layer).values("description").annotate(count=Count("*")).values("count")
    return descriptions.annotate(count=Coalesce(Subquery(counts), 0))


def matching(layer: Layer, typed: str) -> QuerySet[Description]:
    """Those with a word that starts like each typed word."""
    found = visible(layer)
    for word in words(typed)[:10]:
        found = found.filter(folded__contains=f" {word}")
    return found.order_by("folded")


def find_or_create(corpus: Corpus, wanted: Sequence[Description]) -> list[Description]:
    """The stored description for each unsaved one."""
    stored: dict[str, Description] = {}
    for keys in batches({description.key for description in wanted}):
        stored |= {description.key: description for description in corpus.descriptions.filter(key__in=keys)}
    missing = {description.key: description for description in reversed(wanted) if description.key not in stored}
    in_turns(reversed(missing.values()), Description.objects.bulk_create)
    return [stored.get(description.key) or missing[description.key] for description in wanted]


def _worded(corpus: Corpus, wording: Wording) -> Description:
    triple = [part.strip() for part in wording.triple or []]
    if triple and (len(triple) != 3 or any(map(is_blank, triple))):
        raise Refused("A triple needs a subject, a predicate and an object.")
    if not triple and is_blank(wording.label):
        raise Refused("Write a description, or choose one.")
    return Description.worded(corpus, wording.label.strip(), wording.uri, triple or None)


def resolve(access: Access, wording: Wording) -> Description:
    if wording.id:
        suggested = Exists(Suggestion.objects.current(access.layer).filter(description=OuterRef("pk")))
        offered = Q(listed=True) | Exists(_uses(access.layer)) | is_class() | suggested
        return get_or_not_found(access.corpus.descriptions.filter(offered), pk=wording.id)
    return find_or_create(access.corpus, [_worded(access.corpus, wording)])[0]


def add_to_list(access: Access, wording: Wording) -> Description:
    """Makes a description known before it is used, so that it can be suggested by its wording."""
    with deciding(access, "list") as journal:
        description = resolve(access, wording)
        journal.change([description], listed=True)
        journal.decision.summary = f"Listed the description “{description}”"
    return description


def revision_of(description: Description) -> str:
    return staleness.revision_of(description.label, description.triple)


def rename(access: Access, description: Description, wording: Wording, revision: str | None = None) -> Description:
    access.require(Role.EDITOR)
    if Concept.objects.filter(pk=description.pk).exists():
        raise Refused("This is a concept of the vocabulary. Give it another preferred name on its page there.")
    wording.uri = description.uri
    renamed = _worded(access.corpus, wording)
    with deciding(access, "rename") as journal:
        description.refresh_from_db()
        staleness.check_seen(revision, revision_of(description), "the description", description.label)
        journal.decision.summary = f"Renamed “{description}” to “{renamed}”"
        twin = access.corpus.descriptions.filter(key=renamed.key).exclude(pk=description.pk).first()
        if twin and visible(access.layer).filter(pk=twin.pk).exists():
            raise Conflict(f"“{twin}” exists already. Merge the two instead.")
        if twin:
            _absorb(journal, description, twin)
        else:
            wording_columns = {name: getattr(renamed, name) for name in ("key", "label", "triple", "folded")}
            journal.change([description], **wording_columns)
    return twin or description


def merge(access: Access, description: Description, *, into: Description) -> Decision:
    access.require(Role.EDITOR)
    if description == into:
        raise Refused("Choose another description to merge it into.")
    with deciding(access, "merge", f"Merged “{description}” into “{into}”") as journal:
        _absorb(journal, description, into)
    return journal.decision


def _absorb(journal: Journal, description: Description, into: Description) -> None:
    """In every layer, so that layers still agree wherever they did."""
    for model in (Annotation, Rejection):
        rows = model.objects.filter(active=True)
        taken = set(rows.filter(description=into).values_list("layer", "version", "start", "end"))
        moving = list(rows.filter(description=description))
        journal.change([r for r in moving if (r.layer_id, r.version_id, r.start, r.end) in taken], active=False)
        journal.change(moving, description_id=into.pk)
    if description.listed:
        journal.change([into], listed=True)
        journal.change([description], listed=False)
    Suggestion.objects.filter(description=description).delete()
    retraining.corpus_changed(journal.access)
