"""What shared names make of a corpus: links, a relational model beside plain LDA, and a picture."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from models_engine.learning.matrices import count_matrix, keep_largest, presence
from models_engine.progress import Progress, no_progress, part_of
from models_engine.text.tokens import words
from models_engine.topics.layout import spring_layout
from models_engine.topics.model import HELD_OUT, TopicModel, cut
from models_engine.topics.names import Mention
from models_engine.topics.relational import link, places_of, pull_along
from models_engine.topics.vocabulary import TopicWords

MOST_NODES, EDGES_A_NODE, NAMES_SHOWN = 120, 2, 5
# With fewer texts than this, the picture shows their sections.
FEWEST_TEXTS = 8


class Category(NamedTuple):
    """A row as in tables 10.1 to 10.3."""

    name: str
    mentions: int
    names: int
    links: int
    examples: list[str]


class Node(NamedTuple):
    text: int
    # None for the whole text.
    start: int | None
    topic: int
    x: float
    y: float


class Edge(NamedTuple):
    one: int
    other: int
    names: list[str]


@dataclass
class Network:
    categories: list[Category]
    links: int
    # Without links, there is nothing to model.
    relational: TopicModel | None
    plain_perplexity: float
    nodes: list[Node]
    edges: list[Edge]


def build_network(
    texts: Sequence[str],
    mentions: Sequence[Sequence[Mention]],
    topic_count: int,
    *,
    left_out: Collection[str] = (),
    language: str = "",
    ignored: Collection[str] = (),
    progress: Progress = no_progress,
) -> Network:
    """`mentions` are those of each text. Names of the categories in `left_out` are counted but link nothing."""
    sections, firsts = cut(texts)
    owners = np.repeat(np.arange(len(texts)), np.diff(firsts, append=len(sections)))
    ends = np.cumsum([len(section) for section in sections])
    starts = ends - [len(section) for section in sections]
    starts = (starts - starts[firsts][owners]).tolist()
    found: list[list[Mention]] = [[] for _ in sections]
    spellings: dict[str, str] = {}
    for text, (first, last) in enumerate(zip(firsts, [*firsts[1:], len(sections)], strict=True)):
        for start, category, name in mentions[text]:
            section = bisect_right(starts, start, first, last) - 1
            name = spellings.setdefault(" ".join(words(name)), name)
            found[section].append(Mention(start - starts[section], category, name))
    categories = _categories(found)
    found = [[mention for mention in section if mention.category not in left_out] for section in found]
    places = places_of([[mention.name for mention in section] for section in found])
    if not places:
        return Network(categories, 0, None, float("nan"), [], [])
    # A name among the held-out words would give them away.
    for section in range(len(sections))[HELD_OUT]:
        found[section] = [mention for mention in found[section] if 2 * mention.start < len(sections[section])]
    links = link(places_of([[mention.name for mention in section] for section in found]).values(), len(sections))
    vocabulary, bags = TopicWords.fit(sections, language, ignored)
    plain, _ = TopicModel.train(vocabulary, bags, topic_count, progress=part_of(progress, 0, 0.45))
    step = part_of(progress, 0.45, 1)
    relational, counts = TopicModel.train(vocabulary, bags, topic_count, progress=step, pull=pull_along(links))
    whole = len(texts) >= FEWEST_TEXTS
    units = owners if whole else np.arange(len(sections))
    topics = (np.add.reduceat(counts, firsts) if whole else counts).argmax(axis=1)
    drawn, edges = _strongest_links({name: np.unique(units[where]) for name, where in places.items()}, len(topics))
    points = spring_layout(len(drawn), [edge[:2] for edge in edges]).tolist() if drawn else []
    nodes = [
        Node(unit if whole else int(owners[unit]), None if whole else starts[unit], int(topics[unit]), x, y)
        for unit, (x, y) in zip(drawn, points, strict=True)
    ]
    return Network(categories, links.nnz // 2, relational, plain.perplexity, nodes, edges)


def _categories(found: Sequence[Sequence[Mention]]) -> list[Category]:
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for section in found:
        for mention in section:
            uses[mention.category][mention.name] += 1
    categories = []
    for category, names in uses.items():
        places = places_of([[m.name for m in section if m.category == category] for section in found])
        examples = [name for name, _ in names.most_common(NAMES_SHOWN)]
        links = link(places.values(), len(found)).nnz // 2
        categories.append(Category(category, names.total(), len(names), links, examples))
    return sorted(categories, key=lambda category: -category.links)


def _strongest_links(places: dict[str, np.ndarray], size: int) -> tuple[list[int], list[Edge]]:
    """The best connected units, and the strongest edges of each, strongest first. A rare name ties more tightly."""
    names = sorted((name for name in places if len(places[name]) > 1), key=lambda name: len(places[name]))
    if not names:
        return [], []
    spread = np.array([len(places[name]) for name in names])
    rows, columns = np.concatenate([places[name] for name in names]), np.repeat(np.arange(len(names)), spread)
    named = presence(count_matrix(rows, columns, (size, len(names))))
    best = np.sort(np.argsort(-(named @ (1 / spread)), kind="stable")[:MOST_NODES])
    named = named[best]
    apart = np.abs(np.subtract.outer(np.arange(len(best)), np.arange(len(best))))
    # Of equal ties the nearer in the corpus wins, or one unit would become the hub of all that share a name.
    weights = (named.multiply(1 / spread) @ named.T).toarray() * (apart > 0) * (1 - 1e-6 * apart)
    ties = keep_largest(sparse.csr_array(weights), EDGES_A_NODE).tocoo()
    strengths = {(min(a, b), max(a, b)): tie for a, b, tie in zip(ties.row, ties.col, ties.data, strict=True)}
    numbers = {row: number for number, row in enumerate(sorted({row for pair in strengths for row in pair}))}
    edges = []
    for one, other in sorted(strengths, key=lambda pair: -strengths[pair]):
        shared = np.intersect1d(named[[one]].indices, named[[other]].indices)[:NAMES_SHOWN]
        edges.append(Edge(numbers[one], numbers[other], [names[column] for column in shared]))
    return best[list(numbers)].tolist(), edges
