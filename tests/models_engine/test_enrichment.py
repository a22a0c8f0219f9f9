import random

import numpy as np
import pytest

from models_engine.data import Labelled, NotReady, Text
from models_engine.enrichment.default import Enricher
from models_engine.enrichment.evaluation import evaluate_enrichment
from models_engine.enrichment.notes import Notes
from models_engine.enrichment.paper import PaperEnricher, enrich
from tests.context_texts import BEES, FIELD, LETTER, LIFE, SEA, text


def noted(key, words, *labels, rejected=(), complete=False):
    accepted, refused = ([Labelled(0, len(words), label) for label in own] for own in (labels, rejected))
    return Text(key, words, labelled=accepted, rejected_labels=refused, complete=complete)


def notes_of(wordings, *documents):
    return Notes.of([noted(key, "x", *labels) for key, labels in enumerate(documents)], dict(enumerate(wordings)))


def test_the_t_similarity_of_example_5_1_2():
    # The best matches are 2/3, 1/3 and 1 on one side, and 1/3, 1 and 1/3 on the other.
    theirs = [("a", "p", "z"), ("b", "q", "w"), ("a", "p", "x")]
    ours = [("b", "r", "y"), ("a", "p", "x"), ("c", "q", "v")]
    notes = notes_of([*theirs, ours[0], ours[2]], [0, 1, 2])
    assert notes.t_similarities(np.array([3, 2, 4]), np.array([0])) == pytest.approx([11 / 18])


def test_labels_are_alike_by_their_words_and_never_like_a_triple():
    notes = notes_of([("Sea voyage",), ("sea storm",), ("sea", "is", "voyage"), ("?",)], [0], [1], [2], [3])
    assert notes.t_similarities(np.array([0]), np.arange(4)) == pytest.approx([1, 0.5, 0, 0])


def test_alg_5_adds_what_is_more_relevant_than_the_average():
    notes = notes_of([(word,) for word in "abcde"], [0, 1, 2], [0, 1, 3], [4])
    added = enrich(notes, np.array([0]), np.arange(3), np.array([0.9, 0.7, 0.9]))
    # Eq. 5.6: a mean D-similarity of 0.8, a mean T-similarity of 2/3, and two documents.
    assert list(added) == [1]
    assert added[1][0] == pytest.approx(0.8 * 2 / 3 * 2)
    assert added[1][1].tolist() == [0, 1]


def test_alg_5_starts_a_bare_document_from_topics_and_stops_when_nothing_is_related():
    notes, nothing = notes_of([(word,) for word in "abcd"], [0, 1], [0, 2]), np.array([], int)
    assert list(enrich(notes, nothing, np.arange(2), np.array([0.9, 0.9]))) == [0]
    assert enrich(notes, nothing, nothing, np.array([])) == {}
    assert enrich(notes, np.array([3]), np.arange(2), np.array([0.9, 0.9])) == {}


def test_one_note_is_offered_where_it_is_named_and_not_after_a_rejection():
    model = Enricher.fit([noted(1, LIFE, 7)], {7: ("Ovid", "exiled to", "Tomis")})
    (offer,), *others = model.propose(
        [noted(2, LETTER), noted(3, BEES), noted(4, LETTER, rejected=[7]), noted(1, LIFE)]
    )
    assert (offer.label, [place.key for place in offer.similar], model.calibrated) == (7, [1], False)
    assert others == [[], [], []]


@pytest.mark.parametrize("method", [Enricher, PaperEnricher])
def test_labels_follow_the_subject_even_after_storage(method):
    texts = [noted(key, text((SEA, FIELD)[key % 2], key), key % 2, 10 + key) for key in range(16)]
    wordings = {0: ("Seafaring",), 1: ("Farming",)} | {10 + key: (f"n{key}",) for key in range(16)}
    model = method.from_arrays(method.fit(texts, wordings).to_arrays())
    found = model.propose([noted(50, text(SEA, 50)), noted(51, text(FIELD, 51))])
    assert [proposals[0].label for proposals in found] == [0, 1]
    assert {place.key % 2 for place in found[1][0].similar} == {1}


@pytest.mark.parametrize("complete", [True, False])
def test_chances_are_measured_only_where_absence_means_something(complete):
    rng = random.Random(0)
    texts = [noted(n, text((SEA, FIELD)[n % 2], n), n % 2, rng.randrange(2, 9), complete=complete) for n in range(40)]
    assert Enricher.fit(texts, {label: (f"n{label}",) for label in range(9)}).calibrated == complete


def test_cross_validation_finds_shared_labels_and_misses_unique_ones():
    texts = [noted(n, text((SEA, FIELD)[n % 2], n), n % 2, 10 + n, complete=True) for n in range(24)]
    wordings = {label: (f"n{label}",) for label in range(34)}
    evaluation = evaluate_enrichment(texts, wordings)
    assert (evaluation.examples, [quality.recall for quality in evaluation.qualities]) == (48, [0.5, 0.5])
    with pytest.raises(NotReady, match="mark them complete"):
        evaluate_enrichment(texts[:5], wordings)
