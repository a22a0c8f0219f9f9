"""How well each way of taking in new texts does on one corpus (9.2.3), and each way of matching topics (9.2.2)."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from models_engine.data import NotReady
from models_engine.learning.distance import hellinger
from models_engine.progress import Progress, no_progress, part_of
from models_engine.topics import matching
from models_engine.topics.gibbs import mixtures_of
from models_engine.topics.growth import update_online
from models_engine.topics.model import HELD_OUT, TopicModel
from models_engine.topics.vocabulary import TopicWords

FEWEST_SECTIONS, MOST_SECTIONS = 30, 4000
NEW_SHARE = 1 / 3


@dataclass
class Outcome:
    strategy: str
    seconds: float
    perplexity: float
    # The mean Hellinger distance of the mixtures from those of a fresh model, and K: what the baseline error leaves.
    distance: float
    excess: float


@dataclass
class Comparison:
    outcomes: list[Outcome]
    # The mean distance between matched topics of two models of the same texts, by way of matching.
    matchings: dict[str, float]
    baseline_error: float


def compare_strategies(
    sections: Sequence[str],
    topic_count: int,
    *,
    language: str = "",
    ignored: Collection[str] = (),
    progress: Progress = no_progress,
) -> Comparison:
    """The last third of the sections plays the new texts. One in ten is never learned from."""
    sections = sections[:: len(sections) // MOST_SECTIONS + 1]
    if len(sections) < FEWEST_SECTIONS:
        raise NotReady("The comparison needs about 6,000 words. Add more texts.")
    # Perplexities compare only over one vocabulary.
    vocabulary, bags = TopicWords.fit(sections, language, ignored)
    held = np.zeros(len(bags), bool)
    held[HELD_OUT] = True
    late = np.arange(len(bags)) >= len(bags) * (1 - NEW_SHARE)
    everything, new = bags.select(~held), bags.select(late & ~held)

    def train(kept: np.ndarray, turn: int) -> TopicModel:
        step = part_of(progress, turn / 3, (turn + 1) / 3)
        return TopicModel.train(vocabulary, bags.select(kept), topic_count, seed=turn, progress=step)[0]

    first, fresh = train(~late & ~held, 0), train(~held, 1)
    # Loads gensim, which must not count as the strategy's time.
    update_online(first, bags.select(np.zeros(len(bags), bool)))
    strategies: dict[str, Callable[[], TopicModel]] = {
        "fold-in": lambda: first,
        "online": lambda: update_online(first, new),
        "retraining": lambda: train(~held, 2),
    }
    models, seconds = {}, {}
    for name, take_in in strategies.items():
        began = time.thread_time()
        models[name] = take_in()
        models[name].count(new)
        seconds[name] = time.thread_time() - began
    matchings = _matchings(models["retraining"], fresh, list(compress(sections, ~held)))
    baseline, truth = matchings["minimal Hellinger distance"], mixtures_of(fresh.count(everything))
    outcomes = []
    for name, model in models.items():
        mapping = matching.optimal_assignment(matching.topic_distances(model, fresh))
        distance = float(hellinger(mixtures_of(model.count(everything)), truth[:, mapping]).mean())
        perplexity = model.perplexity_on(bags.select(held))
        outcomes.append(Outcome(name, seconds[name], perplexity, distance, max(distance - baseline, 0)))
    return Comparison(outcomes, matchings, baseline)


def _matchings(one: TopicModel, other: TopicModel, sections: Sequence[str]) -> dict[str, float]:
    distances = matching.topic_distances(one, other)
    mappings = {
        "minimal Hellinger distance": matching.minimal_hellinger(distances),
        "optimal assignment": matching.optimal_assignment(distances),
        "coherence vote": matching.coherence_vote(one, other, sections),
    }
    means = {name: float(distances[np.arange(len(found)), found].mean()) for name, found in mappings.items()}
    return means | {"at random": float(distances.mean())}
