"""Subject-predicate-object triples from a spaCy parse, in the manner of open information extraction.

spaCy's English and German pipelines have dependency labels of their own. The others use Universal Dependencies.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

SUBJECT = {"nsubj", "nsubjpass", "nsubj:pass", "sb"}
OBJECT = {"dobj", "attr", "oa", "pd", "obj"}
PREPOSITION = {"prep", "agent", "op", "mo", "sbp"}
PREPOSITIONS_OBJECT = {"pobj", "nk"}
FURTHER_COMPLEMENT = {"oprd", "acomp", "xcomp", "ccomp"}
OBLIQUE = {"obl", "obl:agent", "obl:arg", "obl:mod"}
PART_OF_VERB = {"aux", "auxpass", "aux:pass", "prt", "compound:prt", "svp", "neg", "advmod:neg", "ng", "expl:pv"}
# What a noun phrase leaves out: clauses, appositions and the like.
BESIDE_THE_POINT = {"relcl", "acl", "acl:relcl", "advcl", "appos", "punct", "parataxis", "rc", "app", "par", "re"}
LONGEST_PHRASE = 8


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: str


def find_triples(sentence: Any) -> list[Triple]:
    """What the main clauses state. Questions, conditions and reported speech state nothing, nor do pronouns."""
    if "?" in sentence.text:
        return []
    found = []
    for head in (sentence.root, *sentence.root.conjuncts):
        # "She came and saw the city" has one subject for both verbs.
        subjects = _children(head, SUBJECT) or _children(sentence.root, SUBJECT)
        if subjects and (subject := _phrase(subjects[0])):
            for verb, noun, without in _complements(head):
                if thing := _phrase(noun, without):
                    found.append(Triple(subject, " ".join(token.text for token in verb), thing))
                    break
    return found


def _complements(head: Any) -> Iterator[tuple[list[Any], Any, list[Any]]]:
    """The words of the predicate, the object's head, and its children that are no part of it. The best come first."""
    if copulas := _children(head, {"cop"}):
        verb = _verb([head], copulas)
        yield verb + _children(head, {"case"}), head, verb + _children(head, SUBJECT | {"case", "conj", "cc"})
        return
    # In German the participle hangs from its auxiliary.
    heads = [head, *(child for child in _children(head, {"oc"}) if not _children(child, SUBJECT))]
    if not any(token.pos_ in ("VERB", "AUX") for token in heads):
        return
    verb = _verb(heads, heads)
    # "To rule the day" is no statement, and "called the light Day" needs a fourth part.
    forms = [form for token in verb for form in token.morph.get("VerbForm")]
    if (forms and "Fin" not in forms) or _children(head, FURTHER_COMPLEMENT):
        return
    if objects := [noun for token in heads for noun in _children(token, OBJECT)]:
        # Without its object, "gave it to the king" would become "gave to the king".
        yield verb, objects[0], []
        return
    for token in heads:
        for preposition in _children(token, PREPOSITION):
            if preposition.pos_ == "ADP":
                yield from (([*verb, preposition], noun, []) for noun in _children(preposition, PREPOSITIONS_OBJECT))
        for noun in _children(token, OBLIQUE):
            yield verb + _children(noun, {"case"}), noun, _children(noun, {"case"})


def _verb(heads: list[Any], verbs: list[Any]) -> list[Any]:
    parts = [
        child
        for head in heads
        for child in head.children
        if child.dep_ in PART_OF_VERB or "Neg" in child.morph.get("Polarity") or child.lower_ in ("nie", "niemals")
    ]
    return sorted({*verbs, *parts}, key=lambda token: token.i)


def _children(token: Any, labels: set[str]) -> list[Any]:
    return [child for child in token.children if child.dep_ in labels]


def _phrase(noun: Any, without: Iterable[Any] = ()) -> str:
    """The unbroken words around a noun that belong to it, as the text spells them. Empty if they are too many."""
    if noun.pos_ not in ("NOUN", "PROPN"):
        return ""
    dropped = [*without, *(token for token in noun.subtree if token.dep_ in BESIDE_THE_POINT and token.text != "-")]
    kept = {token.i for token in noun.subtree} - {t.i for top in dropped if top != noun for t in top.subtree}
    first = last = noun.i
    while first - 1 in kept:
        first -= 1
    while last + 1 in kept:
        last += 1
    while last > noun.i and noun.doc[last].pos_ in ("CCONJ", "ADP", "SPACE"):
        last -= 1
    return " ".join(noun.doc[first : last + 1].text.split()) if last - first < LONGEST_PHRASE else ""
