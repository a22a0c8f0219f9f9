"""The job that turns one corpus's descriptions into suggestions for another.

Only the wording of descriptions crosses over. The model holds the source's words, so it is never stored, and a
suggestion has no telling words and no similar passages.
"""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef

from corpora.access import Access, one, open_corpus
from corpora.bulk import batches, in_turns
from corpora.errors import Refused
from corpora.models import Annotation, Description, Document, Kind, Role, Stretch
from corpora.services import descriptions, publishing
from corpora.services.context.borrowing import SUGGESTER, sources, waiting
from corpora.suggesters.enrichment import parts_by_description
from corpora.suggesters.overlap import Offered
from corpora.suggesters.texts import load_texts, set_aside_commentary, with_evidence
from models_engine.belonging.copying import quoting
from models_engine.borrowing.default import AdaptedRanker
from models_engine.borrowing.published import adapt
from models_engine.case_study import CaseStudyRanker
from models_engine.data import NotReady, Proposal, Text
from models_engine.enrichment.default import Enricher
from models_engine.progress import Progress, part_of

BATCH = 200
EVIDENCE = {"reason": "Borrowed from another corpus."}
Proposer = Callable[[Sequence[Text]], list[list[Proposal]]]


class _Lent(NamedTuple):
    label: str
    uri: str
    triple: list[str] | None


def borrow_job(access: Access, *, progress: Progress, source: int, method: str) -> dict[str, int]:
    access.require(Role.ANNOTATOR)
    lender, layer = open_corpus(access.user, one(sources(access), pk=source).slug), access.layer
    layer.refresh_from_db(fields=["revision"])
    complete = Stretch.objects.filter(layer=layer, version=OuterRef("version"), active=True, start=None)
    unfinished = access.documents().exclude(Exists(complete))
    documents = {document.pk: document for document in unfinished}
    ours = [text for text in load_texts(layer, unfinished, Kind.INLINE) if text.key in documents]
    if not ours:
        raise Refused("Add texts to this corpus first. Those that are marked complete get no suggestions.")
    set_aside_commentary(layer, ours, accepted_too=True)
    theirs = load_texts(lender.layer, with_evidence(lender.layer, Kind.SCD), Kind.SCD)
    lent = _lendable(lender, ours)
    try:
        proposers = _fit(lender, theirs, lent, ours, method, access.corpus.threshold, part_of(progress, 0.1, 0.6))
    except NotReady as advice:
        raise Refused(f"There is too little to borrow. {advice}") from None
    found: list[list[Proposal]] = []
    for batch in batches(ours, BATCH):
        progress(0.6 + 0.35 * len(found) / len(ours))
        found += [
            [p for own in each for p in own] for each in zip(*(propose(batch) for propose in proposers), strict=True)
        ]
    # The last chance to cancel, so that a cancelled job leaves nothing borrowed.
    progress(0.95)
    for part in batches(zip(ours, found, strict=True), BATCH):
        _publish(access, method, [documents[text.key] for text, _ in part], [own for _, own in part], lent)
    return {"suggestions": waiting(access).count()}


def _lendable(lender: Access, ours: Sequence[Text]) -> dict[int, _Lent]:
    """The descriptions in use there, less those that quote words which stand there and not here."""
    used = lender.corpus.descriptions.filter(pk__in=Annotation.objects.standing(lender.layer).values("description"))
    lent = {row[0]: _Lent(*row[1:]) for row in used.values_list("pk", "label", "uri", "triple").iterator()}
    wordings = [
        " ".join([each.label, *(part for part in each.triple or [] if part not in each.label)])
        for each in lent.values()
    ]
    quotes = quoting(wordings, _plain_texts(lender), (text.text for text in ours))
    return {pk: lent[pk] for pk, quote in zip(lent, quotes, strict=True) if not quote}


def _plain_texts(access: Access) -> Iterable[str]:
    return (document.version.text() for document in access.documents().iterator())


def _fit(
    lender: Access,
    theirs: list[Text],
    lent: Mapping[int, _Lent],
    ours: Sequence[Text],
    method: str,
    threshold: float,
    progress: Progress,
) -> list[Proposer]:
    """One proposer for passages and one for whole documents, as far as the source has descriptions of each."""
    used = Annotation.objects.standing(lender.layer).filter(kind=Kind.SCD)
    wordings = {
        pk: lent[pk].label for pk in set(used.exclude(start=None).values_list("description", flat=True)) & set(lent)
    }
    parts = {pk: own for pk, own in parts_by_description(used.filter(start=None)).items() if pk in lent}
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
        raise NotReady(f"The other corpus has no descriptions{'' if method == 'default' else ' of passages'} to lend.")
    return proposers


def _of_passages(text: Text, wordings: Container[int], of_documents: Container[int]) -> Text:
    kept = [item for item in text.labelled if item[:2] != (0, len(text.text)) or item.label not in of_documents]
    return replace(text, labelled=[item for item in kept if item.label in wordings])


def _likely(model: AdaptedRanker | Enricher, threshold: float) -> Proposer:
    """The queue applies the threshold only to chances that were measured in its own corpus."""
    return lambda texts: _from(model.propose(texts), threshold * model.calibrated)


def _better_half(ranker: CaseStudyRanker) -> Proposer:
    """A cosine is no chance, and the published methods offer something for every passage."""

    def propose(texts: Sequence[Text]) -> list[list[Proposal]]:
        found = ranker.propose(texts)
        return _from(found, float(np.median([each.score for proposals in found for each in proposals] or [0])))

    return propose


def _from(found: list[list[Proposal]], least: float) -> list[list[Proposal]]:
    return [[each for each in proposals if each.score >= least] for proposals in found]


def _publish(
    access: Access,
    method: str,
    documents: Sequence[Document],
    found: Sequence[Sequence[Proposal]],
    lent: Mapping[int, _Lent],
) -> None:
    wanted = list({each.label for proposals in found for each in proposals if each.label})
    copies: list[Description] = []
    worded = [Description.worded(access.corpus, *lent[pk]) for pk in wanted]
    in_turns(worded, lambda batch: copies.extend(descriptions.find_or_create(access.corpus, batch)))
    ids: dict[int | None, int] = {pk: copy.pk for pk, copy in zip(wanted, copies, strict=True)}
    offered = Offered(access.layer, SUGGESTER, [document.pk for document in documents])

    def row(proposal: Proposal) -> dict[str, Any]:
        start, end = (int(proposal.start), int(proposal.end)) if proposal.end else (None, None)
        claim = {"kind": Kind.SCD.value, "start": start, "end": end, "description_id": ids[proposal.label]}
        return claim | {"score": round(proposal.score, 6), "evidence": EVIDENCE}

    present = set(access.documents().filter(pk__in=[each.pk for each in documents]).values_list("version", flat=True))
    # Chances that were measured on the source do not hold here, so none is shown.
    results = [
        (document, (method, False, offered.fresh(document.pk, list(map(row, proposals)))))
        for document, proposals in zip(documents, found, strict=True)
        if document.version_id in present
    ]
    publishing.publish(access.layer, SUGGESTER, access.layer.revision, results)
