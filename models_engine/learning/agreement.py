"""Agreement between coders on nominal data, corrected for chance."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from models_engine.text.spans import Span

# How many units got each combination of values: one value for each coder, or None where a coder did not judge.
Codings = Counter[tuple[Any, ...]]


def observed(codings: Codings, one: int, other: int) -> Codings:
    """The codings of two coders, on the units that both judged."""
    pairs: Codings = Counter()
    for values, units in codings.items():
        if values[one] is not None and values[other] is not None:
            pairs[values[one], values[other]] += units
    return pairs


def cohen_kappa(pairs: Codings) -> float | None:
    """None where it is undefined: there are no units, or both coders gave them all one value."""
    first: Counter[Hashable] = Counter()
    second: Counter[Hashable] = Counter()
    for (a, b), units in pairs.items():
        first[a] += units
        second[b] += units
    total = pairs.total()
    alike = total * sum(units for (a, b), units in pairs.items() if a == b)
    by_chance = sum(units * second[value] for value, units in first.items())
    return (alike - by_chance) / (total**2 - by_chance) if total**2 != by_chance else None


def krippendorff_alpha(codings: Codings) -> float | None:
    """For any number of coders, with gaps. None where no two judged the same unit, or all values are one."""
    totals: Counter[Hashable] = Counter()
    unlike = 0.0
    for values, units in codings.items():
        given = Counter(value for value in values if value is not None)
        if (coders := given.total()) > 1:
            totals.update({value: count * units for value, count in given.items()})
            unlike += units * _unlike_pairs(given) / (coders - 1)
    by_chance = _unlike_pairs(totals)
    return 1 - unlike * (totals.total() - 1) / by_chance if by_chance else None


def _unlike_pairs(counts: Counter[Hashable]) -> int:
    return counts.total() ** 2 - sum(count**2 for count in counts.values())


class Coder(NamedTuple):
    # The sorted, separate stretches in which an unmarked word counts as judged.
    judged: Sequence[Span]
    marks: Iterable[tuple[Span, Hashable]]


def by_word(words: Sequence[Span], coders: Sequence[Coder]) -> Codings:
    """A word's value is the set of labels on it, so it is empty for a word that was judged and left unmarked."""
    starts, ends = [start for start, _ in words], [end for _, end in words]
    judging = object()
    steps = defaultdict(list)
    for index, coder in enumerate(coders):
        for (start, end), label in [*((span, judging) for span in coder.judged), *coder.marks]:
            steps[bisect_right(ends, start)].append((index, label, 1))
            steps[bisect_left(starts, end)].append((index, label, -1))
    open_labels: list[Counter[Hashable]] = [Counter() for _ in coders]
    codings: Codings = Counter()
    for word, next_word in pairwise(sorted(steps)):
        for index, label, step in steps[word]:
            open_labels[index][label] += step
        open_labels = [+labels for labels in open_labels]
        values = tuple(frozenset(labels) - {judging} if judging in labels else None for labels in open_labels)
        codings[values] += next_word - word
    return codings


def for_label(codings: Codings, label: Hashable) -> Codings:
    """From sets of labels to whether this label is among them."""
    single: Codings = Counter()
    for values, units in codings.items():
        single[tuple(None if labels is None else label in labels for labels in values)] += units
    return single
