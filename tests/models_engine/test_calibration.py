import numpy as np
import pytest

from models_engine.learning.calibration import Calibration, can_calibrate, expected_calibration_error


def test_calibration_error_is_the_weighted_gap_between_promise_and_outcome():
    assert expected_calibration_error([0.8] * 5, [1, 1, 1, 1, 0]) == pytest.approx(0)
    assert expected_calibration_error([1.0, 1.0, 0.1, 0.1], [1, 0, 0, 0]) == pytest.approx(0.3)


def test_scores_become_true_chances_and_keep_their_order():
    rng = np.random.default_rng(0)
    scores = np.sort(rng.exponential(size=20_000))
    right = rng.random(len(scores)) < 0.8 * (1 - np.exp(-2 * scores))
    calibration = Calibration.from_arrays(Calibration.fit(scores[::2], right[::2]).to_arrays())
    chances = calibration.chances(scores[1::2])
    assert expected_calibration_error(chances, right[1::2]) < 0.03
    assert (np.diff(chances) >= 0).all()


def test_the_feature_that_tells_is_found_among_others():
    rng = np.random.default_rng(1)
    features = np.column_stack([rng.normal(size=(300, 2)), np.ones(300)])
    low, high = Calibration.fit(features, features[:, 1] > 0).chances([[2, -1, 1], [-2, 1, 1]])
    assert low < 0.1 < 0.9 < high


def test_a_few_right_examples_promise_no_certainty():
    assert not can_calibrate([True] * 3)
    assert not can_calibrate([True] * 500)
    assert can_calibrate([True, False] * 50)
    assert Calibration.fit([1, 2, 3], [True] * 3).chances([9])[0] == pytest.approx(0.8, abs=0.01)
