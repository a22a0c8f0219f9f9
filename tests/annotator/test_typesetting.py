import pytest
from lxml import html

from annotator import typesetting
from corpora.formats import registry
from corpora.formats.edition import File
from corpora.models import Page
from corpora.services.texts.paging import page_rows
from tests.browser.texts import tei
from tests.shared_data import DATA, needs_shared


def set_whole(edition):
    cells = (typesetting.rows(Page(**row), "written", [], [])[0][0] for row in page_rows(edition))
    return html.fragment_fromstring("".join(cells), create_parent=True)


def assert_every_letter_is_set_once_at_its_offset(edition):
    runs = [(int(span.get("data-o")), span.text) for span in set_whole(edition).xpath("//*[@data-o]")]
    assert all(edition.text[start : start + len(text)] == text for start, text in runs)
    assert "".join("".join(text for _, text in runs).split()) == "".join(edition.text.split())


def test_editorial_signs_are_drawn_but_are_not_text():
    lines = ['a <supplied>b &lt;i&gt;</supplied> <app><lem>c</lem><rdg>d"</rdg></app>', "<gap/>", "last"]
    (edition,) = registry.read_editions(File("ode.xml", tei([lines]).encode()))
    page = set_whole(edition)
    assert_every_letter_is_set_once_at_its_offset(edition)
    assert [line.get("data-n") for line in page.find_class("line")] == ["1", "2", "3"]
    assert [len(page.find_class(name)) for name in ("supplied-opens", "supplied-closes", "gap")] == [1, 1, 1]
    assert 'd"' in page.find_class("variant-sign")[0].get("data-detail")


def test_direction_follows_most_of_the_letters():
    assert [typesetting.direction(text) for text in ("B: بسم الله الرحمن", "see الله in the text")] == ["rtl", "ltr"]


@needs_shared
@pytest.mark.parametrize("name", ["bellum-alexandrinum", "dazai-hashire-merosu", "halaesa-inscription", "tarkabhasa"])
def test_real_editions_are_set_whole(name):
    (edition,) = registry.read_editions(File("edition.xml", (DATA / "editions" / f"{name}.xml").read_bytes()))
    assert_every_letter_is_set_once_at_its_offset(edition)
