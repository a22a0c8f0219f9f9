"""The relational topic model (Chang and Blei 2009), with links between sections that share a name (ch. 10)."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from scipy import sparse

from models_engine.learning.matrices import count_matrix, presence, scale_rows
from models_engine.topics.gibbs import Pull

Name = TypeVar("Name", bound=Hashable)

# A name in more than this share of the sections says nothing about them, unless they are few.
TOO_COMMON, FEW = 0.2, 10
# A name in n sections would make n²/2 links. Each section is linked to so many of the others on either side.
REACH = 2
# η of the exponential link function, and the number of links at which a section's pull stops growing.
STRENGTH, MOST_LINKS = 3.0, 10


def places_of(names: Sequence[Iterable[Name]]) -> dict[Name, list[int]]:
    """Given the names in each section, the sections of each name that can link any."""
    places = defaultdict(list)
    for section, found in enumerate(names):
        for name in dict.fromkeys(found):
            places[name].append(section)
    most = max(TOO_COMMON * len(names), FEW)
    return {name: sections for name, sections in places.items() if 2 <= len(sections) <= most}


def link(places: Iterable[Sequence[int]], size: int) -> sparse.csr_array:
    """(sections, sections), symmetric, with 1 for a link. Their number grows with the mentions, not their square."""
    rng = np.random.default_rng(0)
    sources, targets = [np.zeros(0, int)], [np.zeros(0, int)]
    for sections in places:
        ring = rng.permutation(sections)
        for step in range(1, min(REACH + 1, len(ring))):
            sources.append(ring)
            targets.append(np.roll(ring, step))
    return presence(count_matrix(np.concatenate(sources + targets), np.concatenate(targets + sources), (size, size)))


def pull_along(links: sparse.csr_array) -> Pull:
    """With ψ = exp(η z̄·z̄′ + ν), a word's chance of topic k gains the factor exp(η/N Σ z̄′ₖ) over its section's links.

    The neighbours' means z̄′ are taken once a sweep. Each link is set against an absent one to an average section,
    or the largest topic would explain every link and swallow the others.
    """
    weights = scale_rows(links, STRENGTH * MOST_LINKS / np.maximum(np.diff(links.indptr), MOST_LINKS))

    def pull(section_topics: np.ndarray) -> np.ndarray:
        lengths = np.maximum(section_topics.sum(axis=1, keepdims=True), 1)
        means = section_topics / lengths
        exponents = weights @ (means - means.mean(axis=0)) / lengths
        return np.exp(exponents - exponents.max(axis=1, keepdims=True))

    return pull
