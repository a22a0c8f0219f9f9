"""The three ways in which a topic model takes in new texts (9.1), and which of them is due."""

import logging
from dataclasses import replace
from typing import Literal

import numpy as np

from models_engine.learning.matrices import count_matrix
from models_engine.progress import Progress, no_progress
from models_engine.topics.gibbs import ALPHA
from models_engine.topics.model import TopicModel
from models_engine.topics.vocabulary import Bags

Step = Literal["folded", "online", "grown", "drifted"]

# Folded-in sections make a batch when there are so many, or this share of a small corpus.
BATCH, BATCH_SHARE = 50, 0.1
# Sections that came after the last training, as a share of those that it saw.
OUTGROWN = 0.5
# Whole new sections are harder to predict than held-out halves, and always bring some new words.
MORE_PERPLEXED, LESS_KNOWN = 1.6, 0.75
CHUNK = 500
# Variational inference takes about a half off every count. With Gibbs sampling's β, no topic could gain a word.
PRIOR = 0.3


def step_due(model: TopicModel, waiting: Bags, trained: int) -> Step:
    """What to do about the sections that are only folded in. The last training saw `trained` sections."""
    if model.section_count + len(waiting) > (1 + OUTGROWN) * trained:
        return "grown"
    if len(waiting) < min(BATCH, BATCH_SHARE * trained):
        return "folded"
    if waiting.coverage < LESS_KNOWN * model.coverage:
        return "drifted"
    return "drifted" if model.perplexity_on(waiting) > MORE_PERPLEXED * model.perplexity else "online"


def update_online(model: TopicModel, bags: Bags, progress: Progress = no_progress) -> TopicModel:
    """The model after gensim's online LDA (Hoffman, Blei and Bach 2010) has seen a batch. Its vocabulary stays."""
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel
    from gensim.utils import FakeDict

    # It warns that a single update cannot train a model, but this one is trained already.
    logging.getLogger(LdaModel.__module__).setLevel(logging.ERROR)
    width = len(model.vocabulary)
    lda = LdaModel(None, model.topic_count, FakeDict(width), alpha=ALPHA, eta=PRIOR, eval_every=0, random_state=0)
    counts = count_matrix(bags.rows, bags.words, (len(bags), width))
    learned, seen = model.word_topics.T, model.section_count
    for first in range(0, len(bags), CHUNK):
        progress(first / len(bags))
        chunk = counts[first : first + CHUNK]
        size = chunk.shape[0]
        # gensim steps by 1 / (offset + updates / size) and takes the old counts to stand for the grown corpus.
        # With these values an old section and a new one weigh the same, and nothing is forgotten.
        lda.state.sstats = learned * np.float32(1 + size / seen)
        lda.state.numdocs = lda.num_updates = seen
        lda.sync_state()
        lda.update(Sparse2Corpus(chunk, documents_columns=False), chunksize=size, decay=1, offset=1, eval_every=0)
        learned, seen = lda.state.sstats, seen + size
    return replace(model, word_topics=np.ascontiguousarray(learned.T, np.float32), section_count=seen)
