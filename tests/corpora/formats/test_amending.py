"""Correcting a reading text without its file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.formats import registry
from corpora.formats.common.checks import check_structure
from corpora.formats.edition import FormatError
from tests.corpora.formats.uploads import blocks, candidates, read_one

PAGE = "<h2>Bok 1</h2><p>Arma <i>virum</i> cano [war]<br>qui primus<br>ab oris</p><blockquote>A gloss.</blockquote>"


def amended(old, new):
    edition = read_one("a.html", PAGE)
    start = edition.text.index(old)
    return registry.amend(edition, start, start + len(old), new)


@pytest.mark.parametrize(
    ("old", "new", "in_file"),
    [
        ("Bok", "Book", ("Bok", "Book")),
        ("virum", "virumque", None),
        ("Arma virum cano", "Arma et virum cano", ("Arma", "Arma et")),
        ("primus", "[primus]", None),
        ("qui primus", "qui\nprimus", ("qui ", "qui<br>")),
        ("primus\nab", "primus ab", ("primus<br>", "primus ")),
        ("qui primus\n", "", ("qui primus<br>", "")),
        ("ab oris", "Troiae\nab oris", ("ab oris", "Troiae<br>ab oris")),
        ("A gloss", "(sic) A gloss", None),
    ],
)
def test_it_reads_as_the_corrected_file_would(old, new, in_file):
    ours, theirs = amended(old, new), read_one("a.html", PAGE.replace(*in_file or (old, new)))
    assert (blocks(ours), ours.blocks, ours.sections) == (blocks(theirs), theirs.blocks, theirs.sections)
    assert (ours.marks, candidates(ours)) == (theirs.marks, candidates(theirs))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 15), st.text("ab \n", max_size=5)), max_size=3))
def test_any_corrections_leave_a_sound_structure(changes):
    edition = read_one("a.html", PAGE)
    for start, length, words in changes:
        text, start = edition.text, min(start, len(edition.text))
        edition = registry.amend(edition, start, min(start + length, len(text)), words)
        assert edition.text == text[:start] + words + text[start + length :]
        check_structure(edition)


def test_a_text_cannot_be_corrected_away():
    with pytest.raises(FormatError, match="no text"):
        registry.amend(read_one("a.md", "words"), 0, 5, " ")
