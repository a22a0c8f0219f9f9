from models_engine.ranking.characteristic_words import characteristic_words
from tests.models_engine.ranking_corpora import SEA, THEMES, reference


def test_the_words_of_the_theme_come_before_common_ones():
    background = [line for theme in THEMES for line in reference(theme).split("\n")]
    assert set(characteristic_words(reference(SEA).split("\n"), background, k=8)) <= set(THEMES[SEA])


def test_a_word_is_shown_in_its_commonest_spelling():
    assert characteristic_words(["Λόγος καὶ", "λόγος", "λόγος"], ["καὶ"], k=1) == ["λόγος"]


def test_without_a_background_frequency_decides():
    assert characteristic_words(["a b", "b"], []) == ["b", "a"]
    assert characteristic_words([], ["a"]) == []
