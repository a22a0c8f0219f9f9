import pytest

from models_engine.text.analyser import analyser
from models_engine.text.languages import by_size
from models_engine.text.tokens import words


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("en-GB", "sail sailed sailing"),
        ("deu", "Haus Häuser Hauses"),
        ("ger", "Haus Häuser"),
        ("nb_NO", "skip skipet"),
        ("ta", "புத்தகம் புத்தகங்கள்"),
        ("fr", "chanter chanté chantées"),
        ("ru", "книга книги книгой"),
        ("la", "vir virumque uiri viros"),
        ("la-x-medieval", "amo amat amare amabat amavit"),
        ("lat", "navis navibus naves"),
        ("grc", "λόγος λόγου λόγοις λόγων"),
        ("", "philosophia philosophorum"),
        ("தமிழ்", "philosophia philosophorum"),
    ],
)
def test_the_forms_of_a_word_share_a_stem(language, forms):
    assert len({analyser(language).stem(word) for word in words(forms)}) == 1


@pytest.mark.parametrize(
    ("language", "others"), [("la", "atque at quoque quo neque ne"), ("", "道 德 1234567 1234568")]
)
def test_different_words_stay_apart(language, others):
    assert len({analyser(language).stem(word) for word in words(others)}) == len(words(others))


@pytest.mark.parametrize(
    ("tag", "stop_word"), [("gre", "και"), ("pol", "oraz"), ("swe", "och"), ("Latin", "atque"), ("nor", "ikke")]
)
def test_a_language_has_its_stop_words_under_any_of_its_names(tag, stop_word):
    assert analyser(tag).terms([stop_word]) == [[]]
    assert analyser("").terms([stop_word]) != [[]]


def test_a_corpus_language_is_counted_over_all_its_names():
    assert by_size([("en", 5), ("lat", 3), ("", 9), ("la-x-med", 2), ("Latin", 1)]) == {"la": 6, "en": 5}
    assert next(iter(by_size([("en", 5), ("lat", 3), ("la", 3)]))) == "la"
