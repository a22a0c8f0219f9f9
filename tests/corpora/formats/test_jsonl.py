import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.formats import registry
from corpora.formats.edition import AnnotationData, Block, Edition, FormatError, Mark, Section
from tests.corpora.formats.uploads import blocks, json_lines, read_one, upload, written

RICH = Edition(
    "Ode\nSic te 𐤀\u2028diva\r\npotens",
    identifier="ode-3",
    title="Ode 3",
    author="Horace",
    language="la",
    blocks=[Block(0, 3, "heading", level=1), Block(4, 17, "line", "3.1", "1", opens_group=True), Block(19, 25, "line")],
    marks=[Mark(4, 7, "variant", "Si A"), Mark(10, 10, "gap")],
    sections=[Section(0, "Ode")],
    annotations=[
        AnnotationData("inline", 19, 25, commentator="Porphyrio", date="c. 200", lemma=(0, 3), method="m", score=0.0),
        AnnotationData("scd", 0, 7, "Voyage", "urn:x:1", keyword=(4, 7), author="ada"),
        AnnotationData("scd", triple=("Virgil", "sails to", "Athens")),
    ],
    suggestions=[AnnotationData("dictionary", 0, 3, "Classical", score=0.5)],
    complete=True,
    reviewed=[(0, 17)],
)


def test_import_reads_whatever_export_writes():
    data = written("jsonl", RICH)
    assert len(data.decode().splitlines()) == 1
    assert read_one("a.jsonl", data) == RICH


def test_structure_that_can_be_derived_is_not_written():
    row = json.loads(written("jsonl", read_one("a.txt", "Book 1\none\ntwo")))
    assert row == {"title": "a", "text": "Book 1\none\ntwo", "complete": False, "annotations": []}


def test_titles_fall_back_to_the_id_and_then_the_file():
    rows = json_lines({"id": 7, "title": "", "text": "a"}, {"text": "b", "language": None})
    editions = registry.read_editions(upload("odes.jsonl", "\ufeff" + rows.replace("\n", "\r\n\r\n")))
    assert [(one.identifier, one.title, one.part) for one in editions] == [("7", "7", 0), ("", "odes 2", 1)]


def test_an_indented_array_is_read_too():
    assert read_one("a.json", json.dumps([{"text": " a\r\n"}], indent=2)).text == " a\r\n"


def annotated(**fields):
    return json.dumps({"text": "four", "annotations": [{"kind": "scd", "label": "x"} | fields]})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut', "not valid JSON"),
        ('{"text": "a",', "not valid JSON"),
        ('{"title": "a"}', 'with a "text"'),
        ('{"text": 5}', "where text"),
        ('{"text": "a\\u0000"}', "NUL"),
        ('{"text": "a", "title": "\\ud800"}', "lone surrogate"),
        ('{"text": "a", "complete": "no"}', "true or false"),
        ('{"text": "a", "reviewed": [0, 1]}', "whole numbers"),
        ('{"text": "a b", "blocks": [{"start": 0, "end": 1}]}', "leave out"),
        (annotated(start=2, end=5), "outside the text"),
        (annotated(start=3, end=1), "end after it starts"),
        (annotated(start="0", end=1), "whole numbers"),
        (annotated(start=None, end=None), "cannot be null"),
        (annotated(kind="tag"), "the kinds are"),
        (annotated(kind="inline"), "needs a start"),
        (annotated(label=""), "no label"),
        (annotated(triple=["a", "b"]), "triple"),
        (annotated(score=float("nan")), "score"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(line, cause):
    with pytest.raises(FormatError, match=f"line 3: .*{cause}"):
        read_one("a.jsonl", f'{{"text": "good"}}\n\n{line}\n')


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(0, 25), st.integers(0, 12), st.sampled_from(["", " ", "x", "y\nz "]))
def test_a_correction_gives_one_readable_document(start, length, replacement):
    end = min(start + length, len(RICH.text))
    edition = read_one("a.jsonl", written("jsonl", registry.amend(RICH, start, end, replacement)))
    assert (edition.identifier, edition.text) == ("ode-3", RICH.text[:start] + replacement + RICH.text[end:])
    if end < 18:
        assert blocks(edition)[-1] == ("line", "potens")
