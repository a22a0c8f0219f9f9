from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_engine.data import Labelled, NotReady, Text
from models_engine.dictionaries.paper import PaperDictionaryRanker
from models_engine.dictionaries.ranker import DictionaryRanker
from models_engine.learning.calibration import expected_calibration_error
from tests.models_engine.ranking_corpora import LOVE, SEA, THEMES, WAR, reference, stored_and_loaded, text_of

both_methods = pytest.mark.parametrize("method", [DictionaryRanker, PaperDictionaryRanker])
REFERENCES = {theme: [reference(theme)] for theme in THEMES}


def commented():
    """A short base text on the sea, a long comment on war and a long aside on love."""
    base, comment, aside = reference(SEA, 3), reference(WAR, 20), reference(LOVE, 20)
    text = f"{base}\n{comment}\n{aside}"
    return Text(
        1, text, comments=[(len(base) + 1, len(base) + 1 + len(comment))], asides=[(len(text) - len(aside), len(text))]
    )


@both_methods
@pytest.mark.parametrize("references", [{}, {1: [], 2: [" "]}])
def test_without_material_the_scholar_is_told_what_to_add(method, references):
    with pytest.raises(NotReady, match="reference text"):
        method.fit(references, {}, [])


@both_methods
def test_base_text_and_comment_each_get_their_own_dictionary(method):
    text = commented()
    (proposals,) = method.fit(REFERENCES, {}, []).propose([text])
    assert [(p.start, p.end, p.label) for p in proposals] == [(0, len(text.text), SEA), (*text.comments[0], WAR)]
    assert {each.label for each in proposals[0].runners_up} == {WAR, LOVE}


@both_methods
def test_a_settled_place_is_left_alone_and_a_rejection_brings_the_next_best(method):
    ranker, text = method.fit(REFERENCES, {}, []), commented()
    second = ranker.propose([text])[0][1].runners_up[0]
    text.labelled, text.rejected_labels = [Labelled(0, len(text.text), SEA)], [Labelled(*text.comments[0], WAR)]
    assert [(p.start, p.end, p.label) for p in ranker.propose([text])[0]] == [(*text.comments[0], second.label)]


def test_a_suggestion_names_its_telling_words_and_its_coverage():
    ((proposal,),) = DictionaryRanker.fit(REFERENCES, {}, []).propose([text_of(1, "The Anchor, the xyzzy.")])
    assert (proposal.label, proposal.words, proposal.coverage) == (SEA, ["Anchor"], 0.75)


@both_methods
def test_no_known_word_gives_no_answer(method):
    ranker = method.fit(REFERENCES, {}, [])
    assert ranker.rank(["ξένος λόγος.", "", " " * 900]) == [[], [], []]
    assert ranker.propose([text_of(1, "ξένος λόγος"), Text(2, "")]) == [[], []]


def test_headwords_alone_recognise_inflected_forms():
    text = text_of(1, "episcopi ecclesiam intraverunt", language="la")
    ranker = DictionaryRanker.fit({}, {1: ["consul", "legio", "intro"], 2: ["episcopus", "ecclesia"]}, [text])
    ((proposal,),) = ranker.propose([text])
    assert (proposal.label, set(proposal.words)) == (2, {"episcopi", "ecclesiam"})
    assert not ranker.calibrated


def test_a_dictionary_of_headwords_competes_with_those_that_have_texts():
    ranker = DictionaryRanker.fit({SEA: REFERENCES[SEA], WAR: REFERENCES[WAR]}, {LOVE: THEMES[LOVE]}, [])
    answers = ranker.rank(["the bride and the garland", "the ship and the oar"])
    assert [ranked[0].label for ranked in answers] == [LOVE, SEA]


@both_methods
def test_accepted_choices_are_learned(method):
    texts = [text_of(1, ("天道無親常與善人", 1)), text_of(2, ("學而時習之不亦說乎", 2))]
    ranker = method.fit({1: [], 2: []}, {}, texts)
    assert [ranked[0].label for ranked in ranker.rank(["時習", "天道"])] == [2, 1]


def test_rejections_are_learned():
    text = text_of(1, "the anchor of hope and faith")
    rejected = replace(text, rejected_labels=[Labelled(0, len(text.text), SEA)])
    before, after = (
        dict(DictionaryRanker.fit(REFERENCES, {}, [each]).rank([text.text])[0]) for each in (text, rejected)
    )
    assert after[SEA] < before[SEA] - 0.2


def test_one_dictionary_is_suggested_without_a_claim_to_a_chance():
    ranker = DictionaryRanker.fit({SEA: REFERENCES[SEA]}, {}, [])
    assert ranker.rank(["the ship"])[0][0].label == SEA
    assert not ranker.calibrated


def test_scores_are_chances_even_when_one_dictionary_has_far_more_text():
    sizes = {SEA: 4000, WAR: 400, LOVE: 400}
    ranker = DictionaryRanker.fit({theme: [reference(theme, sizes[theme], noise=0.3)] for theme in THEMES}, {}, [])
    cases = [(line, theme) for theme in THEMES for line in reference(theme, 300, seed=1, noise=0.3).split("\n")]
    firsts = [ranked[0] for ranked in ranker.rank([line for line, _ in cases])]
    right = [first.label == theme for first, (_, theme) in zip(firsts, cases, strict=True)]
    assert ranker.calibrated
    assert sum(right) > 0.72 * len(right)
    assert expected_calibration_error([first.score for first in firsts], right) < 0.08


def test_the_published_score_is_the_cosine_of_bigram_counts():
    ranker = PaperDictionaryRanker.fit({1: ["a b a b"], 2: ["b b"]}, {}, [])
    assert ranker.rank(["a b"]) == [[(1, pytest.approx(2 / 5**0.5))]]


@both_methods
@pytest.mark.parametrize("headwords", [{}, {SEA: ["trireme"]}])
def test_a_stored_ranker_answers_the_same(method, headwords):
    ranker = method.fit(REFERENCES, headwords, [])
    assert stored_and_loaded(ranker).propose([commented()]) == ranker.propose([commented()])


odd_strings = st.text("ab 道.\n\u0301\0", max_size=12)
odd_material = st.dictionaries(st.integers(1, 3), st.lists(odd_strings, max_size=2))


@settings(max_examples=80, deadline=None, derandomize=True)
@given(odd_material, odd_material, odd_strings, st.sampled_from([1, 40]))
def test_any_material_gives_well_formed_suggestions(references, headwords, text, copies):
    references = {label: own * copies for label, own in references.items()} | {4: ["a b"] * copies}
    for each in DictionaryRanker.fit(references, headwords, []).propose([Text(1, text)])[0]:
        assert 0 < each.score <= 1
        assert 0 <= each.coverage <= 1
        assert all(word in text for word in each.words)


def test_the_published_method_compares_runs_of_a_chosen_length():
    references = {1: ["a b c d"], 2: ["c b a c b a"]}
    firsts = [PaperDictionaryRanker.fit(references, {}, [], n=n).rank(["a b c"])[0][0].label for n in (1, 2, 3)]
    assert firsts == [2, 1, 1]
