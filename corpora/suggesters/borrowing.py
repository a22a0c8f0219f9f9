"""One corpus's descriptions as suggestions for another.

Only the wording of descriptions crosses over. The model holds the source's words, so it is never stored, and a
suggestion has no telling words and no similar passages.
"""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from corpora.access import Access, get_or_not_found, open_corpus
from corpora.models import Annotation, Description, Document, Kind
from corpora.services.context.borrowing import sources
from corpora.services.suggestions.engine_texts import load_texts, set_aside_commentary, with_evidence
from corpora.services.suggestions.runs import Found, Offer
from corpora.suggesters.base import Batch, Context, Suggester
from corpora.suggesters.enrichment import parts_by_description
from models_engine.borrowing.default import AdaptedRanker
from models_engine.borrowing.paper import adapt
from models_engine.categories.copying import quoting
from models_engine.data import NotReady, Proposal, Text
from models_engine.enrichment.default import Enricher
from models_engine.progress import Progress
from models_engine.scd.rankers import PaperRanker

Proposer = Callable[[Sequence[Text]], list[list[Proposal]]]


class _Wording(NamedTuple):
    label: str
    uri: str
    triple: list[str] | None


class _Borrowed(NamedTuple):
    proposers: list[Proposer]
    borrowed: dict[int, _Wording]


class Borrowing(Suggester):
    gives_way = True

    def texts(self, context: Context, documents: Iterable[Document]) -> list[Text]:
        """Without this corpus's descriptions, whose ids mean nothing to the source's model."""
        texts = load_texts(context.layer, documents, Kind.INLINE)
        set_aside_commentary(context.layer, texts, accepted_too=True)
        return texts

    def fit(self, context: Context) -> _Borrowed:
        access = context.access
        source = open_corpus(access.user, get_or_not_found(sources(access), pk=context.source).slug)
        if not (ours := self.texts(context, access.unfinished_documents())):
            raise NotReady("Add texts to this corpus first. Those that are marked complete get no suggestions.")
        theirs = load_texts(source.layer, with_evidence(source.layer, Kind.SCD), Kind.SCD)
        borrowed = _borrowable(source, ours)
        try:
            return _Borrowed(
                _fit(source, theirs, borrowed, ours, context.method, access.corpus.threshold, context.progress),
                borrowed,
            )
        except NotReady as advice:
            raise NotReady(f"There is too little to borrow. {advice}") from None

    def propose(self, context: Context, model: _Borrowed, documents: Sequence[Document]) -> Batch:
        texts = self.texts(context, documents)
        # Chances that were measured on the source do not hold here, so none is shown.
        batch = {text.key: Found([], context.method) for text in texts}
        for propose in model.proposers:
            for text, proposals in zip(texts, propose(texts), strict=True):
                batch[text.key].offers.extend(
                    Offer(
                        (int(each.start), int(each.end)) if each.end else None,
                        round(float(each.score), 6),
                        wording=Description.worded(context.access.corpus, *model.borrowed[each.label]),
                        evidence={"reason": "Borrowed from another corpus."},
                    )
                    for each in proposals
                    if each.label
                )
        return batch


def _borrowable(source: Access, ours: Sequence[Text]) -> dict[int, _Wording]:
    """The descriptions in use there, less those that quote words which stand there and not here."""
    used = source.corpus.descriptions.filter(pk__in=Annotation.objects.standing(source.layer).values("description"))
    borrowed = {row[0]: _Wording(*row[1:]) for row in used.values_list("pk", "label", "uri", "triple").iterator()}
    wordings = [
        " ".join([each.label, *(part for part in each.triple or [] if part not in each.label)])
        for each in borrowed.values()
    ]
    quotes = quoting(wordings, _plain_texts(source), (text.text for text in ours))
    return {pk: borrowed[pk] for pk, quote in zip(borrowed, quotes, strict=True) if not quote}


def _plain_texts(access: Access) -> Iterable[str]:
    return (document.version.text() for document in access.documents().iterator())


def _fit(
    source: Access,
    theirs: list[Text],
    borrowed: Mapping[int, _Wording],
    ours: Sequence[Text],
    method: str,
    threshold: float,
    progress: Progress,
) -> list[Proposer]:
    """One proposer for passages and one for whole documents, as far as the source has descriptions of each."""
    used = Annotation.objects.standing(source.layer).filter(kind=Kind.SCD)
    wordings = {
        pk: borrowed[pk].label
        for pk in set(used.exclude(start=None).values_list("description", flat=True)) & set(borrowed)
    }
    parts = {pk: own for pk, own in parts_by_description(used.filter(start=None)).items() if pk in borrowed}
    proposers: list[Proposer] = []
    if wordings:
        texts = [_of_passages(text, wordings, parts) for text in theirs]
        if method == "default":
            proposers.append(_likely(AdaptedRanker.fit(texts, wordings, ours, progress), threshold))
        else:
            steps = {"weighting": method in ("weighting", "both"), "pruning": method in ("pruning", "both")}
            proposers.append(_better_half(adapt(texts, wordings, ours, **steps, progress=progress)))
    if parts and method == "default":
        for_documents = _likely(Enricher.fit(theirs, parts), threshold)
        # No span at all tells these from a suggestion for a text's only passage.
        proposers.append(lambda texts: [[replace(p, end=0) for p in own] for own in for_documents(texts)])
    if not proposers:
        raise NotReady(
            f"The other corpus has no descriptions{'' if method == 'default' else ' of passages'} to borrow."
        )
    return proposers


def _of_passages(text: Text, wordings: Container[int], of_documents: Container[int]) -> Text:
    kept = [item for item in text.labelled if item[:2] != (0, len(text.text)) or item.label not in of_documents]
    return replace(text, labelled=[item for item in kept if item.label in wordings])


def _likely(model: AdaptedRanker | Enricher, threshold: float) -> Proposer:
    """The queue applies the threshold only to chances that were measured in its own corpus."""
    return lambda texts: _from(model.propose(texts), threshold * model.calibrated)


def _better_half(ranker: PaperRanker) -> Proposer:
    """A cosine is no chance, and the published methods offer something for every passage."""

    def propose(texts: Sequence[Text]) -> list[list[Proposal]]:
        found = ranker.propose(texts)
        return _from(found, float(np.median([each.score for proposals in found for each in proposals] or [0])))

    return propose


def _from(found: list[list[Proposal]], least: float) -> list[list[Proposal]]:
    return [[each for each in proposals if each.score >= least] for proposals in found]
