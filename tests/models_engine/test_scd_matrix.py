import random

import numpy as np
import pytest

from models_engine.scd.influence import binomial_influence, even_influence
from models_engine.scd.matrix import SCDMatrix


def test_influence_of_seven_words_is_that_of_example_3_1_1():
    assert binomial_influence(7) * 64 == pytest.approx([1, 6, 15, 20, 15, 6, 1])


def test_eleven_words_carry_92_percent_of_a_41_word_window():
    assert binomial_influence(41)[15:26].sum() == pytest.approx(0.92, abs=0.005)


@pytest.mark.parametrize("influence", [binomial_influence, even_influence])
@pytest.mark.parametrize("size", [0, 1, 2, 5000])
def test_influence_is_a_distribution_at_any_size(influence, size):
    assert len(influence(size)) == size
    assert influence(size).sum() == pytest.approx(min(size, 1))


def test_a_row_holds_the_influence_of_its_words_as_in_example_3_1_1():
    matrix = SCDMatrix.build([(0, ["w21", "w4", "w8", "w15", "w16", "w23", "w42"])])
    assert matrix.probabilities[0, matrix.vocabulary["w21"]] == pytest.approx(0.015625)
    assert matrix.probabilities[0, matrix.vocabulary["w15"]] == pytest.approx(0.3125)


def test_every_row_with_words_is_normalised():
    matrix = SCDMatrix.build([(0, ["a", "b"]), (0, ["a", "c", "a"]), (2, ["d"]), (3, [])])
    assert matrix.probabilities.sum(axis=1) == pytest.approx([1, 0, 1, 0])


def test_each_window_of_a_document_gets_its_best_descriptions_in_order():
    matrix = SCDMatrix.build([(0, ["sea", "ship"]), (1, ["war", "spear"]), (2, ["ship", "war", "oar"])])
    _, (rows, similarities) = matrix.select(["sea", "ship", "war", "spear", "new", "words"], windows=3, k=4)
    assert rows.tolist() == [[0, 2, -1, -1], [1, 2, -1, -1], [-1] * 4]
    assert similarities[:, 0] == pytest.approx([1, 1, 0])


def test_unknown_words_lower_the_similarity():
    matrix = SCDMatrix.build([(0, ["sea"])])
    assert matrix.most_similar([["sea", "unknown"]]).similarities[0, 0] == pytest.approx(0.5**0.5)


@pytest.mark.parametrize("size", [1, 4, 9, 41])
def test_sliding_agrees_with_scoring_each_window_alone(size):
    rng = random.Random(size)
    matrix = SCDMatrix.build([(row, [str(rng.randrange(60)) for _ in range(12)]) for row in range(25)])
    words = [str(rng.randrange(90)) for _ in range(4500)]
    alone = matrix.most_similar([words[start : start + size] for start in range(len(words) - size + 1)])
    slid = matrix.slide(words, size)
    inner = slice(size // 2, size // 2 + len(alone.rows))
    assert len(slid.rows) == len(words)
    assert slid.similarities[inner] == pytest.approx(alone.similarities[:, 0], abs=1e-5)
    assert np.mean(slid.rows[inner] == alone.rows[:, 0]) > 0.98


def test_empty_matrices_and_texts_match_nothing():
    assert SCDMatrix.build([]).slide(["a", "b"], 9).rows.tolist() == [-1, -1]
    assert SCDMatrix.build([]).most_similar([["a"]]).rows.tolist() == [[-1]]
    assert len(SCDMatrix.build([(0, ["a"])]).slide([], 9).rows) == 0


def test_a_stored_matrix_answers_the_same(tmp_path):
    matrix = SCDMatrix.build([(0, ["அறம்", "a\nb"]), (1, ["道", "\ud800", ""])])
    np.savez(tmp_path / "model.npz", **matrix.to_arrays())
    with np.load(tmp_path / "model.npz", allow_pickle=False) as arrays:
        stored = SCDMatrix.from_arrays(arrays)
    assert stored.vocabulary == matrix.vocabulary
    assert stored.most_similar([["道"], ["அறம்"]]).rows.tolist() == [[1], [0]]
