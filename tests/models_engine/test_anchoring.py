import random
import unicodedata

import pytest

from models_engine.text.anchoring import differences, find_quote, follow
from models_engine.text.tokens import word_spans

REFRAIN = "currite ducentes subtegmina currite fusi\n"


def span_of(text, words):
    return text.index(words), text.index(words) + len(words)


def followed(old, new, words):
    (span,) = follow(old, new, [span_of(old, words)])
    return span and new[span[0] : span[1]]


def test_a_quote_is_found_whatever_its_white_space_and_normalisation():
    text = unicodedata.normalize("NFD", "𐤀 μῆνιν\n  ἄειδε θεά")
    ((start, end),) = find_quote(text, "μῆνιν ἄειδε")
    assert unicodedata.normalize("NFC", text[start:end]) == "μῆνιν\n  ἄειδε"
    assert find_quote(text, "θεα") == []


def test_context_or_a_true_position_decides_between_repeats():
    text = "first the sea, and afterwards the sea again"
    assert find_quote(text, "the sea") == find_quote(text, "the sea", near=7) == [(6, 13), (30, 37)]
    assert find_quote(text, "the sea", near=30) == [(30, 37)]
    assert find_quote(text, "the sea", prefix="or afterwards ", near=6) == [(30, 37)]


def test_whole_words_come_before_parts_of_words():
    assert find_quote("concatenate a cat", "cat") == [(14, 17)]
    assert find_quote("concatenate", "cat") == [(3, 6)]
    assert find_quote("cat", " ") == []


@pytest.mark.parametrize(
    ("old", "new", "words", "expected"),
    [
        ("arma virumqe cano", "ille arma virumque cano", "arma virumqe cano", "arma virumque cano"),
        ("arma virumqe cano", "arma virumque cano", "virumqe", "virumque"),
        ("arma virumque cano", "arma puellam cano", "virumque", None),
        ("arma virumque cano", "arma cano", "virumque", None),
        ("arma virum que cano", "arma virumque cano", "virum que", "virumque"),
        ("arma virumque\ncano", "arma  virumque\r\ncano", "virumque\ncano", "virumque\r\ncano"),
        ("see the cat run", "see the dog and the cat run", "the cat", "the cat"),
        ("子曰學而時習之", "子曰學而時習之不亦", "學而", "學而"),
        ("子曰學而詩習之", "子曰學而時習之", "學而詩習", "學而時習"),
        ("arma", "", "arma", None),
        ("so teh cat", "so the cat", "teh", "the"),
        ("Der Herr: ja", "Der Graf: ja", "Der Herr:", None),
        ("ille ego qui", "ille, whom all the muses of Helicon love, ego qui", "ille ego", None),
    ],
)
def test_a_span_follows_its_words(old, new, words, expected):
    assert followed(old, new, words) == expected


def test_a_refrain_keeps_its_own_place_unless_a_twin_comes_or_goes():
    old = f"one verse here\n{REFRAIN}another there\n{REFRAIN}the end"
    second = old.rindex(REFRAIN), old.rindex(REFRAIN) + 16
    assert follow(old, "new " + old, [second]) == [(second[0] + 4, second[1] + 4)]
    assert follow(old, old.replace(f"there\n{REFRAIN}", "there\n"), [second]) == [None]
    assert follow(old, old.replace("there\n", f"there\n{REFRAIN}"), [second]) == [None]
    assert follow(f"a\n{REFRAIN * 50}z", f"a\n{REFRAIN * 49}z", [(2, 18)]) == [None]


def test_a_moved_passage_is_followed():
    lines = [" ".join(f"w{line}x{word}" for word in range(8)) for line in range(20)]
    moved = [*lines[:2], *lines[3:], lines[2]]
    assert followed("\n".join(lines), "\n".join(moved), "w2x6 w2x7") == "w2x6 w2x7"


@pytest.mark.parametrize("seed", range(20))
def test_untouched_words_keep_their_place_among_random_edits(seed):
    rng = random.Random(seed)
    # Neighbours differ, as deleting one of two equal words leaves the other in doubt.
    words = [f"{'abc'[index % 3]}{rng.randrange(100)}" for index in range(600)]
    edited = list(words)
    for index in range(10, 600, 20):
        edited[index] = rng.choice(["", "novum", f"{words[index]} additum verbum"])
    old, new = " ".join(words), " ".join(edited)
    untouched = [index for index in range(600) if index % 20 != 10]
    starts = [len(" ".join([*edited[:index], ""])) for index in untouched]
    spans = word_spans(old)
    expected = [(start, start + len(words[index])) for start, index in zip(starts, untouched, strict=True)]
    assert follow(old, new, [spans[index] for index in untouched]) == expected
    patched = old
    for (start, end), (new_start, new_end) in reversed(differences(old, new)):
        patched = patched[:start] + new[new_start:new_end] + patched[end:]
    assert patched == new


def test_differences_are_whole_words():
    assert differences("arma virumqe cano", "arma virumque cano") == [((5, 12), (5, 13))]
    assert differences("arma", "arma") == []
