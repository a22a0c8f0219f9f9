"""What is said of a concept in prose: by its files, and by the scholar, whose definitions stand in for theirs."""

from collections.abc import Iterable, Mapping, Sequence

from corpora.access import Access, get_or_not_found
from corpora.formats.lexical.concepts import DEFINITION, SKOS, Statement
from corpora.models.annotations import Part
from corpora.models.vocabularies import Concept
from corpora.services.history import staleness
from corpora.services.history.plans import planning
from corpora.services.vocabularies import labels
from models_engine.text.tokens import is_blank


def in_force(statements: Iterable[Sequence[str]], definitions: Mapping[str, str]) -> list[Statement]:
    """From a concept's columns of those names."""
    given = (Statement(*row[:4]) for row in statements)
    own = [Statement(DEFINITION, text, language) for language, text in definitions.items() if text]
    return own + [each for each in given if each.predicate != DEFINITION or each.language.lower() not in definitions]


def notes(concept: Concept) -> list[str]:
    statements = in_force(concept.statements, concept.definitions)
    return [each.value for each in statements if each.predicate in (DEFINITION, SKOS + "scopeNote")]


def by_language(concept: Concept) -> dict[str, str]:
    """The one in the language that is shown comes first. A concept without any has an empty one in that."""
    found: dict[str, list[str]] = {}
    for each in in_force(concept.statements, concept.definitions):
        if each.predicate == DEFINITION:
            found.setdefault(each.language.lower(), []).append(each.value)
    shown = concept.vocabulary.language
    ordered = sorted(found, key=lambda tag: labels.language_rank(tag, shown))
    return {tag: "\n".join(found[tag]) for tag in ordered} or {shown: ""}


def revision_of(concept: Concept) -> str:
    return staleness.revision_of(sorted((tag, text) for tag, text in by_language(concept).items() if text))


def define(
    access: Access, concept: Concept, *, definition: str, language: str | None = None, revision: str | None = None
) -> None:
    """An empty definition takes it away. Without a language, the one that is shown first is meant."""
    with planning(access, Part.VOCABULARY, "define") as plan:
        concept = get_or_not_found(Concept.objects.all(), pk=concept.pk)
        present, text = by_language(concept), "" if is_blank(definition) else definition.replace("\r\n", "\n")
        tag = next(iter(present)) if language is None else language
        if text != present.get(tag, ""):
            staleness.check_seen(revision, revision_of(concept), "the definition", " / ".join(present.values()))
            plan.change(concept, definitions=concept.definitions | {tag: text})
            plan.summary = f"{'Changed' if text else 'Removed'} the definition of “{concept}”"
