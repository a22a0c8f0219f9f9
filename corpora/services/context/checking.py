"""Checking texts against the corpus, and the job that does so for candidates."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from corpora.access import Access
from corpora.formats import registry
from corpora.formats.edition import Edition, File, FormatError
from corpora.models import Document, Kind, Role
from corpora.models.context import Candidate
from corpora.services.context.candidates import file_of, listed
from corpora.services.suggestions.engine_texts import load_texts
from corpora.services.texts.paging import numbered_passages
from corpora.services.texts.quotes import LONGEST_QUOTE
from models_engine.categories.checker import Checker, Position, Verdict
from models_engine.data import NotReady, Text
from models_engine.progress import Progress, part_of
from models_engine.text.shortening import shorten
from models_engine.text.spans import merge

MOST_POINTS = 120
MOST_POSITIONS = 25
Name = TypeVar("Name")


class Finding(NamedTuple):
    """A report, or else the error that says why there is none."""

    text: str
    report: dict[str, Any] | None = None
    closest: Document | None = None
    error: str = ""


def check_job(access: Access, *, progress: Progress, candidates: list[int], optimise: bool = False) -> dict[str, Any]:
    waiting = list(listed(access).filter(pk__in=candidates, kept_as=None))
    for candidate, finding in zip(waiting, check_files(access, waiting, file_of, progress, optimise), strict=True):
        Candidate.objects.filter(pk=candidate.pk, kept_as=None).update(length=len(finding.text), **finding._asdict())
    return {"candidates": candidates}


def check_files(
    access: Access, names: Sequence[Name], fetch: Callable[[Name], File], progress: Progress, optimise: bool = False
) -> Iterator[Finding]:
    """Stores nothing. A text that cannot be checked says why, and the others are still checked."""
    access.require(Role.ANNOTATOR)
    versions = dict(access.documents().values_list("pk", "version"))

    @cache
    def checker() -> Checker:
        return Checker(
            load_texts(access.layer, access.documents(), Kind.INLINE), part_of(progress, 0.05, 0.6), optimise=optimise
        )

    for done, name in enumerate(names):
        text = Text(0, "")
        try:
            text = _joined(editions := registry.read_editions(fetch(name)))
            step = part_of(progress, 0.6 + 0.4 * done / len(names), 0.6 + 0.4 * (done + 1) / len(names))
            verdict = checker().check(text, step)
        except (FormatError, NotReady) as error:
            yield Finding(text.text, error=str(error))
        else:
            closest = access.documents().filter(pk=verdict.closest or 0).first()
            yield Finding(text.text, _report(text, verdict, versions) | {"documents": len(editions)}, closest)


def _joined(editions: Sequence[Edition]) -> Text:
    """A file with several documents is checked as one text."""
    text, origin = Text(0, ""), 0
    for edition in editions:
        text.passages += [(origin + start, origin + end) for start, end, _ in numbered_passages(edition)]
        text.asides += merge((origin + mark.start, origin + mark.end) for mark in edition.marks if mark.style == "note")
        origin += len(edition.text) + 2
    text.text = "\n\n".join(edition.text for edition in editions)
    return text


def _report(text: Text, verdict: Verdict, versions: dict[int, int]) -> dict[str, Any]:
    def described(position: Position) -> dict[str, Any]:
        start, end, similarity, like = position
        return {
            "start": start,
            "end": end,
            "words": shorten(" ".join(text.text[start : min(end, start + 2 * LONGEST_QUOTE)].split()), LONGEST_QUOTE),
            "similarity": round(similarity, 3),
            "like": like and [like.key, versions.get(like.key), like.start, like.end],
        }

    curve = verdict.curve
    edges = np.linspace(0, len(curve), min(len(curve), MOST_POINTS) + 1).round().astype(int)
    longest = sorted(verdict.of_interest, key=lambda position: position.start - position.end)[:MOST_POSITIONS]
    return {
        "category": verdict.category.value,
        "published": verdict.published.value,
        "doubtful": verdict.doubtful,
        "copied": round(verdict.copied, 3),
        "kept": round(verdict.kept, 3),
        "indicators": {name: round(value, 3) for name, value in verdict.indicators._asdict().items()},
        "curve": [
            [
                curve[first].start,
                curve[last - 1].end,
                round(sum(p.similarity for p in curve[first:last]) / int(last - first), 3),
            ]
            for first, last in pairwise(edges)
        ],
        "positions": [described(position) for position in sorted(longest, key=lambda position: position.start)],
        "position_count": len(verdict.of_interest),
    }
