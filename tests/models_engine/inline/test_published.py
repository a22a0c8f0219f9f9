from dataclasses import replace

import numpy as np

from models_engine.inline.paper import EMISSIONS, TRANSITIONS, WindowHmm, discretise
from models_engine.text.spans import overlap
from tests.models_engine.inline.editions import edition, spans_of, unmarked

EXAMPLE = np.array([0.8, 0.7, 0.6, 0.4, 0.2, 0.18, 0.24, 0.22, 0.22, 0.4, 0.54, 0.7])
TRAINING = [edition(key) for key in range(6)]


def test_similarities_are_discretised_as_in_example_6_1_3():
    assert "".join("lmh"[symbol] for symbol in discretise(EXAMPLE, np.array([0.3, 0.7]))) == "hhmmlllllmmh"


def test_the_dip_of_example_6_1_2_is_decoded_as_the_words_9_to_13():
    thresholds = np.array([0.1, 0.3, 0.5, 0.7])
    model = replace(WindowHmm.fit(TRAINING), thresholds=thresholds, transitions=TRANSITIONS, emissions=EMISSIONS)
    is_comment, _ = model.states(EXAMPLE)
    # The first window is centred on word 5.
    assert (np.flatnonzero(is_comment) + 5).tolist() == [9, 10, 11, 12, 13]


def test_most_words_of_the_commentary_are_found():
    model, text = WindowHmm.fit(TRAINING), edition(50, 30)
    (proposals,) = model.propose([unmarked(text)])
    spans = spans_of(proposals, 0)
    shared = sum(overlap(span, comment) for span in spans for comment in text.comments)
    assert shared > 0.9 * sum(end - start for start, end in spans)
    assert shared > 0.5 * sum(end - start for start, end in text.comments)
    assert not model.calibrated
    assert all((start, end) in TRAINING[key].comments for each in proposals for key, start, end in each.similar)
