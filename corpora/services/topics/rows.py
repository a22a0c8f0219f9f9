"""From the topic counts of sections to the rows that pages read."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from corpora.services.topics.texts import Sections
from models_engine.learning.distance import nearest
from models_engine.text.spans import trim
from models_engine.topics.gibbs import mixtures_of

Row = dict[str, Any]
RELATED, EXEMPLARS, COURSE_STEPS = 6, 12, 80
# Added to a text's known words, so that a few words on one topic do not make it the best example.
SHORTNESS = 20
ROUNDING = 1e-3
LEAST_OF_AN_EXEMPLAR = 0.1


def _offsets(sections: Sections, document: int) -> list[int]:
    first, last = sections.bounds[document : document + 2]
    return np.cumsum([0, *map(len, sections.texts[first:last])]).tolist()


def mixture_rows(sections: Sections, counts: np.ndarray, strategy: str) -> list[Row]:
    found = []
    for number, (first, last) in enumerate(pairwise(sections.bounds.tolist())):
        own, offsets, document = counts[first:last], _offsets(sections, number), sections.documents[number]
        steps = [*range(0, len(own), -(-len(own) // COURSE_STEPS)), len(own)]
        course = [
            [offsets[a], offsets[b], int(own[a:b].sum(axis=0).argmax())] for a, b in pairwise(steps) if own[a:b].any()
        ]
        found.append(
            {
                "document_id": document.pk,
                "version_id": document.version_id,
                "strategy": str(strategy),
                "sections": len(own),
                "known_words": round(float(own.sum())),
                "packed_shares": mixtures_of(own.sum(axis=0)).astype(np.float32).tobytes(),
                "course": course,
            }
        )
    return found


def relate(new: Sequence[Row], others: Sequence[Row], identifiers: Mapping[int, str], gone: Sequence[Row] = ()) -> None:
    """Sets "related" and "reach" in the new rows, and in the others that had or have a changed one within reach."""
    new, others, gone = ([row for row in some if row["known_words"]] for some in (new, others, gone))
    everything, stale = [*new, *others], list(range(len(new)))
    if others and (new or gone):
        distances = nearest(_shares(others), _shares([*new, *gone]), 1)[1][:, 0]
        stale += (len(new) + np.flatnonzero(distances <= [row["reach"] + ROUNDING for row in others])).tolist()
    if not stale:
        return
    shares, names = _shares(everything), [identifiers[row["document_id"]] for row in everything]
    found = nearest(shares[stale], shares, RELATED, exclude=np.array(stale))
    for place, closest, apart in zip(stale, *(table.tolist() for table in found), strict=True):
        everything[place]["related"] = [[names[n], round(d, 3)] for n, d in zip(closest, apart, strict=True)]
        everything[place]["reach"] = apart[-1] if len(apart) == RELATED else 1.0


def _shares(mixtures: Sequence[Row]) -> np.ndarray:
    return np.frombuffer(b"".join(row["packed_shares"] for row in mixtures), np.float32).reshape(len(mixtures), -1)


def exemplar_rows(sections: Sections, counts: np.ndarray) -> list[list[Row]]:
    """For each topic, its best sections and its best documents."""
    found: list[list[Row]] = [[] for _ in counts.T]
    for whole, table in ((False, counts), (True, np.add.reduceat(counts, sections.bounds[:-1]))):
        lengths = table.sum(axis=1)
        for column, best in enumerate(found):
            shares, scores = table[:, column] / np.maximum(lengths, 1), table[:, column] / (lengths + SHORTNESS)
            for row in np.argsort(-scores, kind="stable")[:EXEMPLARS]:
                if shares[row] >= LEAST_OF_AN_EXEMPLAR / (5 if whole else 1):
                    place = {"version_id": sections.documents[row].version_id} if whole else _place(sections, row)
                    best.append(place | {"share": float(shares[row]), "score": float(scores[row])})
    return found


def _place(sections: Sections, section: int) -> Row:
    document = int(np.searchsorted(sections.bounds, section, side="right")) - 1
    origin, text = _offsets(sections, document)[section - sections.bounds[document]], sections.texts[section]
    start, end = trim(text, (0, len(text)))
    return {"version_id": sections.documents[document].version_id, "start": origin + start, "end": origin + end}
