"""Alg. 4 and the document clusters of section 4.5, alone and on top of the default, on a fifth of the training data.

    python -m tests.benchmarks.refinements [SET ...]

hit@1 is the share of annotated places on which the suggestion that overlaps most has a right description.
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import replace
from math import log

import numpy as np

from models_engine.learning.calibration import logit, sigmoid
from models_engine.learning.examples import decided_places
from models_engine.ranking.descriptions import DescriptionRanker
from models_engine.ranking.refinements import CaseStudyRanker, ClusterRanker, WindowRanker
from models_engine.text.spans import overlap
from tests.benchmarks.ranking import queue_figures, read_texts, timed
from tests.shared_data import DATA

SETS = ("nave-kjv", "german-clauses", "aeneid-speeches")


class Given:
    def __init__(self, found):
        self.found = found

    def propose(self, texts):
        return self.found


def in_windows(proposals, windows):
    """The default's suggestions, each moved to the optimised window that overlaps it most."""
    best = (max(windows, key=lambda window: overlap(span(window), span(each)), default=each) for each in proposals)
    return [replace(each, start=window.start, end=window.end) for each, window in zip(proposals, best, strict=True)]


def with_cluster(proposals, cluster, everything, weight):
    """The default's suggestions and runners-up, weighed by how much commoner they are in the cluster."""
    expected = cluster.total() / everything.total()

    def weighed(label, score):
        shift = weight * log((cluster[label] + 1) / (everything[label] * expected + 1))
        return float(sigmoid(logit(score) + shift)), label

    choices = (max(weighed(*offer) for offer in [(each.label, each.score), *each.runners_up]) for each in proposals)
    return [replace(each, score=score, label=label) for each, (score, label) in zip(proposals, choices, strict=True)]


def span(proposal):
    return proposal.start, proposal.end


def hit_at_1(found, texts, labels):
    hits = []
    for place in decided_places(texts, labels):
        best = max(found[place.text], key=lambda each: (overlap(span(each), place.span), each.score), default=None)
        hits.append(bool(best and overlap(span(best), place.span) and best.label in place.accepted))
    return np.mean(hits)


def compare(name):
    labels = defaultdict(lambda: len(labels))
    texts = read_texts(DATA / "scd" / name / "train.jsonl.gz", labels)
    train, test = [text for text in texts if text.key % 5], texts[::5]
    bare, wordings = [replace(text, labelled=[]) for text in test], {label: word for word, label in labels.items()}
    methods = {"Alg. 2": CaseStudyRanker, "Alg. 4": WindowRanker, "cluster": ClusterRanker}
    found, models = {}, {}
    for method, kind in (methods | {"default": DescriptionRanker}).items():
        models[method], fit_seconds = timed(kind.fit, train, wordings)
        found[method], seconds = timed(models[method].propose, bare)
        print(f"{name} {method}: {fit_seconds + seconds:.1f} s")
    found["default + Alg. 4"] = list(map(in_windows, found["default"], found["Alg. 4"]))
    uses = models["cluster"].uses[:, 2]
    clusters = [Counter(uses[rows].tolist()) for rows in models["cluster"].clusters([text.text for text in test])]
    everything = Counter(uses.tolist())
    for weight in (0.15, 0.4):
        pairs = zip(found["default"], clusters, strict=True)
        found[f"default + cluster^{weight}"] = [with_cluster(*pair, everything, weight) for pair in pairs]
    for method, proposals in found.items():
        queue = queue_figures(Given(proposals), test)
        figures = f"hit@1={hit_at_1(proposals, test, wordings):.3f} first_100={queue.get('first_100', 0):.2f}"
        print(name, method, figures, f"first_300={queue.get('first_300', 0):.2f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    for name in parser.parse_args().sets:
        compare(name)


if __name__ == "__main__":
    main()
