"""Tokens, passages and spans."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_engine.passages import LONGEST, split_passages
from models_engine.text.spans import merge, subtract
from models_engine.text.tokens import fold, word_spans, words

seeded = settings(max_examples=150, derandomize=True, deadline=None)
spans = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)).map(lambda pair: tuple(sorted(pair))), max_size=6)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("அகர முதல எழுத்தெல்லாம்", ["அகர", "முதல", "எழுத்தெல்லாம்"]),
        ("प्रमाणं सम्यग्ज्ञानम् ।", ["प्रमाणं", "सम्यग्ज्ञानम्"]),
        ("道可道abc", ["道", "可", "道", "abc"]),
        ("Μῆνιν ἄειδε, θεὰ", ["μηνιν", "αειδε", "θεα"]),
        ("بِسْمِ اللّـه", ["بسم", "الله"]),
        ("ſo Straße", ["so", "strasse"]),
    ],
)
def test_words_in_every_script(text, expected):
    assert words(text) == expected


@seeded
@given(st.text())
def test_words_and_their_places_agree(text):
    assert words(text) == [fold(text[start:end]) for start, end in word_spans(text)]


def test_a_long_paragraph_is_cut_at_sentences_but_not_at_abbreviations():
    sentence = "So saith S. Aug. li. 2. upon this place, and Dr. Bede with him."
    text = " ".join([sentence] * 10)
    assert [text[start:end] for start, end in split_passages(text)] == [sentence] * 10


@seeded
@given(
    st.lists(st.tuples(st.sampled_from(["a", "道", " ", ". A", "\n", "word ", "。"]), st.integers(1, 700)), max_size=6)
)
def test_passages_are_bounded_and_lose_no_letter(pieces):
    text = "".join(piece * times for piece, times in pieces)
    passages = [text[start:end] for start, end in split_passages(text)]
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(0 < len(passage) <= LONGEST for passage in passages)


@seeded
@given(spans, spans)
def test_span_arithmetic_agrees_with_sets(some, holes):
    def covered(stretches):
        return {offset for start, end in stretches for offset in range(start, end)}

    assert covered(merge(some)) == covered(some)
    assert covered(subtract(some, holes)) == covered(some) - covered(holes)
