"""Alg. 4, and the adaptations of Alg. 9 and 10."""

import random
from itertools import pairwise

import numpy as np
import pytest

from models_engine.borrowing.paper import prune, weigh
from models_engine.data import Labelled, Text
from models_engine.ranking.refinements import ClusterRanker, WindowRanker
from models_engine.scd.boundaries import optimise_windows
from models_engine.scd.influence import even_influence
from models_engine.scd.matrix import SCDMatrix
from models_engine.scd.rankers import EqualWindowsRanker, PaperRanker
from tests.context_texts import FIELD, SEA, text


def test_a_boundary_moves_to_where_the_subject_changes():
    matrix = SCDMatrix.build(enumerate([list("abcd"), list("wxyz")]), even_influence)
    found = optimise_windows(matrix, list("abcdwxyz"), [0, 3, 8], even_influence)
    assert (found.edges.tolist(), found.rows.tolist()) == ([0, 4, 8], [0, 1])
    assert found.similarities == pytest.approx([1, 1])


@pytest.mark.parametrize("seed", range(10))
def test_optimised_windows_tile_the_text_and_never_fit_worse(seed):
    rng = random.Random(seed)
    matrix = SCDMatrix.build((row, rng.choices("abcdefgh", k=4)) for row in range(6))
    words, edges = rng.choices("abcdefghxyz", k=40), [0, *sorted(rng.sample(range(1, 40), 5)), 40]
    found = optimise_windows(matrix, words, edges)
    before, after = (
        matrix.most_similar([words[start:end] for start, end in pairwise(own)]).similarities[:, 0]
        for own in (edges, found.edges)
    )
    assert (found.edges[0], found.edges[-1], len(found.edges)) == (0, 40, 7) and (np.diff(found.edges) > 0).all()
    assert found.similarities == pytest.approx(after, abs=1e-5)
    assert after.sum() >= before.sum() - 1e-5


def test_weighting_favours_the_target_s_words_and_empties_no_row():
    matrix = SCDMatrix.build(enumerate([["a", "b"], ["c"]]), even_influence)
    source, target = ["a", "b", "c"], ["a", "a", "a"]
    assert weigh(matrix, source, target, 1).probabilities.toarray() == pytest.approx(
        np.array([[0.8, 0.2, 0], [0, 0, 1]])
    )
    assert weigh(matrix, source, target, 0.5).probabilities[0, 0] == pytest.approx(2 / 3)


def test_pruning_keeps_documents_on_the_target_s_subject():
    source = [Text(key, text((SEA, FIELD)[key % 2], key)) for key in range(30)]
    kept = prune(source, [Text(key, text(SEA, key)) for key in range(50, 65)])
    assert sum(text.key % 2 for text in kept) < len(kept) / 2


@pytest.mark.parametrize("method", [PaperRanker, EqualWindowsRanker, WindowRanker, ClusterRanker])
def test_a_stored_model_and_its_questions_are_stemmed_alike(method):
    # These stems are long, and some of them shrink again when they are stemmed a second time.
    subjects = {1: "conventionalities agreed universities", 2: "conventicles thunderstorms cathedrals"}
    texts = [
        Text(key, words, "en", [(0, len(words))], labelled=[Labelled(0, len(words), label)])
        for key, (label, words) in enumerate([*subjects.items()] * 2)
    ]
    model = method.from_arrays(method.fit(texts, subjects).to_arrays())
    for label, words in subjects.items():
        ((proposal,),) = model.propose([Text(9, words, "en", [(0, len(words))])])
        assert (proposal.label, proposal.score) == (label, pytest.approx(1, abs=1e-4))


def test_equal_windows_take_no_notice_of_the_passages_bounds():
    labelled = [Labelled(0, 8, 1), Labelled(9, 18, 2)]
    model = EqualWindowsRanker.fit([Text(0, "sea ship war spear", labelled=labelled)], {1: "", 2: ""})
    (proposals,) = model.propose([Text(1, "sea ship war\nspear", passages=[(0, 12), (13, 18)])])
    assert [(one.start, one.end, one.label) for one in proposals] == [(0, 8, 1), (9, 18, 2)]
