"""How many of the first hundred suggestions for whole documents are right.

    python -m tests.benchmarks.enrichment [--split N] [--documents N] [--published] [SET ...]

Each test document keeps a tenth of its descriptions, and the others are to be found. With --split, fifth N of the
training data stands in for the test data. Tune with that alone.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import replace

from models_engine.data import Labelled, Text
from models_engine.enrichment.default import Enricher
from models_engine.learning.calibration import expected_calibration_error
from tests.benchmarks.ranking import read_lines, timed
from tests.shared_data import DATA

SETS = {"redocred": "enrich", "yso-archaeology": "subjects"}


def read_texts(path, labels, first_key=0):
    texts = []
    for key, row in enumerate(map(json.loads, read_lines(path)), first_key):
        wordings = [tuple(item.get("triple") or [item["label"]]) for item in row["annotations"]]
        marks = [Labelled(0, len(row["text"]), labels[wording]) for wording in wordings]
        texts.append(Text(key, row["text"], row["language"], labelled=marks, complete=True))
    return texts


def figures(folder, options):
    labels = defaultdict(lambda: len(labels))
    train = read_texts(folder / "train.jsonl.gz", labels)
    if options.split is None:
        test = read_texts(folder / "test.jsonl.gz", labels, len(train))
    else:
        test, train = train[options.split :: 5], [text for text in train if text.key % 5 != options.split]
    thinned = [replace(text, labelled=text.labelled[::10], complete=False) for text in test]
    corpus = train[: options.documents] + thinned
    used = {item.label for text in corpus for item in text.labelled}
    wordings = {label: wording for wording, label in labels.items() if label in used}
    method = Enricher
    if options.published:
        from models_engine.enrichment.paper import PaperEnricher as method
    model, fit_seconds = timed(method.fit, corpus, wordings)
    found, seconds = timed(model.propose, thinned)
    queue = [
        (each.score, Labelled(0, each.end, each.label) in text.labelled)
        for text, proposals in zip(test, found, strict=True)
        for each in proposals
    ]
    scores, right = zip(*sorted(queue, key=lambda entry: -entry[0]), strict=True)
    return {
        "first_100": sum(right[:100]),
        "first_300": sum(right[:300]),
        "proposals": len(queue),
        "right": sum(right),
        "calibrated": model.calibrated,
        "ece": expected_calibration_error(scores, right),
        "fit_s": fit_seconds,
        "propose_s": seconds,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--split", type=int, choices=range(5))
    parser.add_argument("--documents", type=int, help="train on so many documents")
    parser.add_argument("--published", action="store_true")
    options = parser.parse_args()
    for name in options.sets:
        measured = figures(DATA / SETS[name] / name, options)
        print(name, *(f"{key}={round(float(value), 3):g}" for key, value in measured.items()), flush=True)


if __name__ == "__main__":
    main()
