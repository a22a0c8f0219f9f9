"""The dissertation's simple methods (6.3.1 and 6.3.2), which `evaluate` compares with the others.

Each learns from some texts and returns a function that proposes comments for another.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

import numpy as np

from models_engine.data import Proposal, Text
from models_engine.inline.edges import propose_runs
from models_engine.inline.paper import Similarities, slide_over
from models_engine.inline.sampling import read_decided
from models_engine.inline.spelling import SENTENCE, Spelling
from models_engine.inline.stream import BASE, COMMENT, Stream, read_whole
from models_engine.text.tokens import fold

Finder = Callable[[Text], list[Proposal]]
LONGEST_SENTENCE = 40


def _folded(stream: Stream) -> list[str]:
    return [fold(stream.spellings[word]) for word in stream.word.tolist()]


def by_word(texts: Sequence[Text]) -> Finder:
    """Draws each word's side by how often it stood on either. For an unknown word it tosses a coin."""
    _, taught = read_decided(texts)
    counts = Counter(zip(_folded(taught), taught.side.tolist(), strict=True))
    random = np.random.default_rng(0)

    def find(text: Text) -> list[Proposal]:
        stream = read_whole([text])
        base, comment = np.array([(counts[word, BASE], counts[word, COMMENT]) for word in _folded(stream)]).T
        chances = (comment + 1e-9) / (base + comment + 2e-9)
        return propose_runs(text, stream, random.random(len(chances)) < chances, chances)

    return find


def by_threshold(texts: Sequence[Text]) -> Finder:
    """Commentary is where a window's similarity is below the threshold that sorts most training words rightly."""
    windows = Similarities.learn(texts)
    candidates = np.quantile(windows.similarities, np.linspace(0.02, 0.98, 49))
    threshold = max(candidates, key=lambda value: ((windows.similarities < value) == windows.sides).sum())

    def find(text: Text) -> list[Proposal]:
        stream, (_, similarities) = slide_over(windows.matrix, text)
        return propose_runs(text, stream, similarities < threshold, 1 - similarities)

    return find


def by_skip_gram(texts: Sequence[Text]) -> Finder:
    """A model for each side. A sentence goes to the one in which its words lie closer together ("Sentence")."""
    from gensim.models import Word2Vec

    _, taught = read_decided(texts)
    runs: dict[int, list[list[str]]] = {}
    for side, pairs in groupby(zip(taught.side.tolist(), _folded(taught), strict=True), lambda pair: pair[0]):
        runs.setdefault(side, []).append([word for _, word in pairs])
    models = [Word2Vec(runs[side], vector_size=50, sg=1, min_count=1, workers=1).wv for side in (BASE, COMMENT)]

    def closeness(sentence: list[str], side: int) -> float:
        """The mean cosine of all pairs of words, with 0 for a word that the model lacks."""
        vectors = [models[side].get_vector(word, norm=True) for word in sentence if word in models[side]]
        return float(np.square(np.sum(vectors, axis=0)).sum()) / len(sentence) ** 2

    def find(text: Text) -> list[Proposal]:
        stream = read_whole([text])
        words, marked = _folded(stream), np.zeros(len(stream), bool)
        for start, stop in pairwise(np.flatnonzero(Spelling(stream).pause >= SENTENCE).tolist()):
            for first in range(start, stop, LONGEST_SENTENCE):
                own = slice(first, min(first + LONGEST_SENTENCE, stop))
                marked[own] = closeness(words[own], COMMENT) > closeness(words[own], BASE)
        return propose_runs(text, stream, marked, marked)

    return find
