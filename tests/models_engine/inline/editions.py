"""Invented commented editions, and gold sets as texts."""

import gzip
import json
import random
import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import accumulate

import numpy as np

from models_engine.data import Text
from models_engine.text.spans import subtract
from models_engine.text.tokens import word_spans

VERSE = "moon river stone heron willow shore night wind ember field rain harbour thorn lantern frost meadow"
PROSE = "the poet means that this word is used here of a figure and some read it otherwise as sense shows"


def edition(key=0, comments=12, seed=None, verse=VERSE, joint=" "):
    """Verses, most of them followed by a comment that quotes one of their words. All of it is reviewed."""
    draw = random.Random(key if seed is None else seed)
    text, spans = "", []
    while len(spans) < comments:
        line = draw.choices(verse.split(), k=draw.randint(6, 8))
        text += " ".join(line).capitalize() + "." + joint
        if draw.random() < 0.8:
            sentences = [
                " ".join(draw.choices(PROSE.split(), k=draw.randint(5, 12))) for _ in range(draw.randint(1, 3))
            ]
            comment = f"“{draw.choice(line)}”: " + ". ".join(sentences) + "."
            spans.append((len(text), len(text) + len(comment)))
            text += comment + joint
    return Text(key, text, comments=spans, reviewed=[(0, len(text))])


def unmarked(text):
    return replace(text, comments=[], reviewed=[])


def spans_of(proposals, least=0.2):
    return [(proposal.start, proposal.end) for proposal in proposals if proposal.score >= least]


def gold_texts(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [
        Text(
            key,
            row["text"],
            comments=[(item["start"], item["end"]) for item in row["annotations"]],
            reviewed=[(0, len(row["text"]))],
        )
        for key, row in enumerate(rows)
    ]


def in_words(text, spans):
    """Spans as ranges of words, so that punctuation at an edge makes no difference."""
    starts, ends = zip(*word_spans(text.text), strict=True)
    return [(bisect_right(ends, start), bisect_left(starts, end)) for start, end in spans]


def joined(texts):
    """One long reviewed document."""
    whole, comments = "", []
    for text in texts:
        comments += [(start + len(whole), end + len(whole)) for start, end in text.comments]
        whole += text.text + "\n"
    return Text(0, whole, comments=comments, reviewed=[(0, len(whole))])


def base_of(text):
    return "".join(text.text[start:end] for start, end in subtract([(0, len(text.text))], text.comments))


def marked(bracketed):
    """A reviewed text whose comments stood between ⟦ and ⟧."""
    pieces = re.split("[⟦⟧]", bracketed)
    edges = list(accumulate(map(len, pieces)))
    return Text(
        0, "".join(pieces), comments=list(zip(edges[::2], edges[1::2], strict=False)), reviewed=[(0, edges[-1])]
    )


def f1(proposals, comments):
    spans = spans_of(proposals)
    return 2 * len(set(spans) & set(comments)) / (len(spans) + len(comments))


def stored(model, folder):
    np.savez(folder / "model.npz", **model.to_arrays())
    with np.load(folder / "model.npz", allow_pickle=False) as arrays:
        return type(model).from_arrays(arrays)
