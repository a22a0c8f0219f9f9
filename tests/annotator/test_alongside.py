"""Reading a second text alongside."""

import random

import lxml.html
import pytest

from annotator.views.documents import alongside
from tests.annotator.test_going_to import poems, tei
from tests.conftest import add_document

ALPHABETS = ["abcdefghilmnop", "அகசடதபறயரல", "ܐܒܓܕܗܘܙܚܛܝ", "道可非常名天地之始"]


@pytest.fixture
def pages(owner, client):
    client.force_login(owner.user)

    def fetch(document, other):
        address = f"/c/odes/d/{document.pk}/page/?alongside={other.pk}&number="
        return [lxml.html.fromstring(client.get(f"{address}{n}").text) for n in range(document.version.page_count)]

    return fetch


def rows(pages):
    return [[cell.text_content().strip() for cell in row] for page in pages for row in page.find_class("cells")]


def letters(texts):
    return "".join("".join(texts).split())


def invented(rng):
    """Verse or prose of any length, with headings that are numbered in order, out of order, or not at all."""
    alphabet, width = rng.choice(ALPHABETS), rng.choice([4, 6, 60, 900])
    numbers = sorted(rng.sample(range(1, 9), rng.randint(1, 6)))
    if rng.random() < 0.3:
        numbers = rng.choices(numbers, k=len(numbers))
    heading = rng.choice(["Book {}\n\n", "{}\n\n", "A SONG\n\n", ""])

    def line():
        return " ".join("".join(rng.choices(alphabet, k=rng.randint(2, 8))) for _ in range(width)) + ".\n"

    most = 1 + 600 // width
    return "\n".join(heading.format(n) + "".join(line() for _ in range(rng.randint(1, most))) for n in numbers)


@pytest.mark.parametrize("seed", range(12))
def test_every_character_of_both_texts_is_shown_once_and_in_order(owner, pages, seed):
    rng = random.Random(seed)
    one, other = (add_document(owner, invented(rng), id=name) for name in "ab")
    for pair in ((one, other), (other, one)):
        for document, column in zip(pair, zip(*rows(pages(*pair)), strict=True), strict=True):
            assert letters(column) == letters(document.version.text())


def test_lines_with_one_number_stand_level_under_their_titles(owner, pages):
    one, other = (
        add_document(owner, "\n".join(f"{words} {n}" for n in range(400)), id=title, title=title, language=tag)
        for title, tag, words in (("Poem", "la", "a much longer line than the other has"), ("Gedicht", "de", "Vers"))
    )
    found = pages(one, other)
    assert [(left.split()[-1], right) for left, right in rows(found)] == [(str(n), f"Vers {n}") for n in range(400)]
    for page in found:
        assert [head.text for head in page.find_class("running-heads")[0]] == ["Poem", "Gedicht"]
        assert {cell.get("lang") for cell in page.find_class("second")} == {"de"}


def test_a_translation_that_numbers_fewer_lines_and_lacks_a_poem_keeps_in_step(owner, pages):
    lengths = {1: 140, 2: 33, 3: 170, 4: 12}
    latin = tei(owner, "Carmina", poems(lengths))
    english = tei(owner, "Songs", poems({poem: lengths[poem] for poem in (1, 3, 4)}, every=5))
    level = [(left.split(";")[0], right) for left, right in rows(pages(latin, english)) if right]
    assert [f"{left};" for left, _ in level] == [right for _, right in level] == english.version.text().split("\n")


def test_a_book_beside_a_short_poem_comes_in_parts_with_nothing_lost(owner, client, pages, monkeypatch):
    monkeypatch.setattr(alongside, "MOST_A_PAGE", 5000)
    book = add_document(owner, "\n".join(f"line {n} of a long book" for n in range(900)), id="book")
    (part,) = pages(add_document(owner, "odi et amo\nnescio", id="poem"), book)
    parts = []
    while part is not None:
        parts.append("".join(line.text_content() for line in part.xpath(".//div[@data-cite][not(*/@data-o)]")))
        more = part.xpath(".//a/@hx-get")
        part = lxml.html.fromstring(f"<div>{client.get(more[0]).text}</div>") if more else None
    assert letters(parts) == letters(book.version.text()) and max(map(len, parts)) < 5100


def test_a_note_in_the_second_text_is_not_folded_out_of_reach(owner, pages):
    other = tei(owner, "Songs", "<p>I hate <note>and this is why</note> and I love.</p>")
    (page,) = pages(add_document(owner, "odi et amo"), other)
    assert "and this is why" in rows([page])[0][1] and not page.xpath("//*[@data-note]")
