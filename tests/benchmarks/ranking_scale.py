"""CPU time and peak memory of the description ranker on an invented corpus of any size.

python -m tests.benchmarks.ranking_scale WORDS ANNOTATIONS LABELS
"""

import sys

import numpy as np

from models_engine.data import Labelled, Text
from models_engine.passages import split_passages
from models_engine.ranking.descriptions import DescriptionRanker
from tests.benchmarks.ranking import reloaded, timed

VOCABULARY = 300_000
LINE, LINES = 20, 100


def zipf(rng, count, size):
    return (np.exp(rng.random(size) * np.log(count + 1)) - 1).astype(int)


def invent(words, annotations, labels):
    """Words and labels follow Zipf's law, and a labelled line has two of its label's ten words."""
    rng = np.random.default_rng(0)
    vocabulary = ["".join(map(chr, rng.integers(97, 123, 3 + number % 8))) for number in range(VOCABULARY)]
    own_words = rng.integers(100, VOCABULARY // 5, (labels, 10))
    texts = []
    for key in range(words // (LINE * LINES)):
        lines, themes = zipf(rng, VOCABULARY, (LINES, LINE)), zipf(rng, labels, LINES)
        marked = np.flatnonzero(rng.random(LINES) < annotations * LINE / words)
        lines[marked, :2] = own_words[themes[marked, None], rng.integers(10, size=(len(marked), 2))]
        text = "\n".join(" ".join(vocabulary[word] for word in line) for line in lines.tolist())
        passages = split_passages(text)
        labelled = [Labelled(*passages[line], int(themes[line])) for line in marked]
        texts.append(Text(key, text, "en", passages, labelled=labelled, complete=True))
    return texts, {label: vocabulary[own[0]] for label, own in enumerate(own_words)}


def peak_megabytes():
    import resource  # Not on Windows.

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (1 << (20 if sys.platform == "darwin" else 10))


def main(words, annotations, labels):
    texts, wordings = invent(words, annotations, labels)
    print(f"corpus: {peak_megabytes()} MB")
    ranker, seconds = timed(DescriptionRanker.fit, texts, wordings)
    print(f"fit: {seconds:.1f} s, {peak_megabytes()} MB")
    unread = [Text(text.key, text.text, "en", text.passages) for text in texts[:500]]
    proposals, seconds = timed(ranker.propose, unread)
    print(
        f"{sum(map(len, proposals))} proposals for {len(unread) * LINES} lines: {seconds:.1f} s, {peak_megabytes()} MB"
    )
    seconds, stored = reloaded(ranker)
    print(f"stored: {stored.getbuffer().nbytes >> 20} MB, loaded and asked in {seconds:.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
