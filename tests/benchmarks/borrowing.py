"""Borrowing descriptions from one part of a set for another, by the protocol of the dissertation's section 7.4.

    python -m tests.benchmarks.borrowing [--split] [--published] [PAIR ...]

The source is the first part in the training file. The target is the second part in both files, without annotations,
and its test documents are scored, on the places that have a description which the source knows. With --split only the
training file is used. Tune with that alone.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import replace

import numpy as np

from models_engine.borrowing.default import AdaptedRanker
from models_engine.borrowing.paper import adapt
from models_engine.learning.examples import decided_places, quote
from models_engine.ranking.descriptions import DescriptionRanker
from tests.benchmarks.ranking import read_lines, read_texts, timed
from tests.shared_data import DATA

# Books by the start of their ids, from the first up to the second.
OLD, NEW, HISTORY, POETRY, PROPHETS = ("gen", "mat"), ("mat", None), ("jos", "job"), ("job", "isa"), ("isa", "mat")
PAIRS = {"old-new": (OLD, NEW), "new-prophets": (NEW, PROPHETS), "history-poetry": (HISTORY, POETRY)}
FOLDER = DATA / "scd" / "nave-kjv"


def part(file, books, labels):
    order = list(dict.fromkeys(json.loads(line)["id"][:3] for line in read_lines(FOLDER / "train.jsonl.gz")))
    wanted = order[order.index(books[0]) : books[1] and order.index(books[1])]
    rows = zip(read_lines(FOLDER / file), read_texts(FOLDER / file, labels), strict=True)
    return [text for line, text in rows if json.loads(line)["id"][:3] in wanted]


def compare(pair, options):
    labels, (theirs, ours) = defaultdict(lambda: len(labels)), PAIRS[pair]
    source, target = part("train.jsonl.gz", theirs, labels), part("train.jsonl.gz", ours, labels)
    scored = target if options.split else part("test.jsonl.gz", ours, labels)
    target = [replace(text, labelled=[]) for text in (target if options.split else target + scored)]
    used = {item.label for text in source for item in text.labelled}
    wordings = {label: wording for wording, label in labels.items() if label in used}
    cases = decided_places(scored, wordings)
    methods = {
        "ranker, not adapted": lambda: DescriptionRanker.fit(source, wordings),
        "default": lambda: AdaptedRanker.fit(source, wordings, target),
    }
    if options.published:
        methods |= {
            "matrix, not adapted": lambda: adapt(source, wordings, target, weighting=False, pruning=False),
            "Alg. 9": lambda: adapt(source, wordings, target, weighting=True, pruning=False),
            "Alg. 10": lambda: adapt(source, wordings, target, weighting=False, pruning=True),
            "both": lambda: adapt(source, wordings, target, weighting=True, pruning=True),
        }
    for name, fit in methods.items():
        ranker, seconds = timed(fit)
        answers = ranker.rank([quote(scored[case.text], case.span) for case in cases])
        hits = [[each.label in case.accepted for each in ranked] for ranked, case in zip(answers, cases, strict=True)]
        first, five = (np.mean([any(hit[:k]) for hit in hits]) for k in (1, 5))
        print(f"{pair} {name}: hit@1={first:.3f} hit@5={five:.3f} places={len(cases)} fit_s={seconds:.1f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="*", default=list(PAIRS))
    parser.add_argument("--split", action="store_true")
    parser.add_argument("--published", action="store_true", help="the published methods too")
    options = parser.parse_args()
    for pair in options.pairs:
        compare(pair, options)


if __name__ == "__main__":
    main()
