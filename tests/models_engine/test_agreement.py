from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_engine.learning.agreement import Coder, by_word, cohen_kappa, for_label, krippendorff_alpha, observed


def coded(*coders):
    """One string for each coder and one character for each unit; a dot is a unit that was not judged."""
    return Counter(tuple(None if value == "." else value for value in unit) for unit in zip(*coders, strict=True))


def table(*rows):
    return Counter({(a, b): units for a, row in enumerate(rows) for b, units in enumerate(row)})


@pytest.mark.parametrize(
    ("coders", "published"),
    [
        # Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011): binary, nominal, and with gaps.
        (["0100000010", "1110010000"], 0.095),
        (["aabbdcccedda", "babbbccceddd"], 0.692),
        (["123321412...", "1233224125.3", ".3332342251.", "12332441251."], 0.743),
    ],
)
def test_alpha_matches_the_published_examples(coders, published):
    assert krippendorff_alpha(coded(*coders)) == pytest.approx(published, abs=0.0005)


@pytest.mark.parametrize(
    ("rows", "published"),
    [
        # The worked examples of Wikipedia's "Cohen's kappa". The last two agree equally often.
        ([[20, 5], [10, 15]], 0.4),
        ([[45, 15], [25, 15]], 0.1304),
        ([[25, 35], [5, 35]], 0.2593),
    ],
)
def test_kappa_matches_the_published_examples(rows, published):
    assert cohen_kappa(table(*rows)) == pytest.approx(published, abs=0.00005)


def test_agreement_is_undefined_without_units_or_without_variety():
    for codings in (Counter(), coded("aaa", "aaa"), coded("a.", ".b")):
        assert krippendorff_alpha(codings) is None
        assert cohen_kappa(observed(codings, 0, 1)) is None


def test_one_label_is_measured_apart_from_the_others():
    codings = Counter({(frozenset("ab"), frozenset("a")): 3, (frozenset(), frozenset("b")): 3})
    assert krippendorff_alpha(for_label(codings, "a")) == 1
    assert krippendorff_alpha(for_label(codings, "b")) < 0


spans = st.tuples(st.integers(0, 40), st.integers(1, 12)).map(lambda pair: (pair[0], sum(pair)))
coders = st.builds(Coder, st.lists(spans, max_size=2), st.lists(st.tuples(spans, st.sampled_from("ab")), max_size=4))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(coders, min_size=2, max_size=3))
def test_the_sweep_counts_as_looking_at_every_word_would(coders):
    words = [(start, start + 3) for start in range(0, 50, 5)]

    def value(coder, word):
        def touches(span):
            return span[0] < word[1] and word[0] < span[1]

        labels = frozenset(label for span, label in coder.marks if touches(span))
        return labels if any(map(touches, coder.judged)) else None

    expected, found = Counter(tuple(value(coder, word) for coder in coders) for word in words), by_word(words, coders)
    for counts in (expected, found):
        del counts[(None,) * len(coders)]
    assert found == expected
