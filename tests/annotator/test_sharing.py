import lxml.html

from corpora.keys import key_of
from corpora.services import corpora
from corpora.services.annotations import annotating
from corpora.services.descriptions.descriptions import Wording
from corpora.services.layers import layers
from corpora.services.publishing import sharing
from tests.conftest import add_document


def test_a_link_to_one_document_opens_no_other(owner, client):
    shared, private = add_document(owner, "arma"), add_document(owner, "virum")
    link = f"/edition/{key_of(sharing.share(owner, document=shared.pk))}/"
    response = client.get(link, follow=True)
    assert "arma" in response.text and "Odes" not in response.text
    assert "noindex" in response["X-Robots-Tag"] and "no-store" in response["Cache-Control"]
    assert client.get(f"{link}d/{private.pk}/").status_code == 404
    corpora.delete_document(owner, shared)
    assert client.get(link).status_code == 404


def test_a_link_shows_the_shared_layer_wherever_its_maker_works(owner, client):
    document, own = add_document(owner, "arma virum"), layers.work_in(owner, "ada")
    for access, label in ((owner, "Public"), (own, "Private")):
        annotating.annotate(access, document, kind="scd", span=(0, 4), wording=Wording(label=label))
    page = client.get(f"/edition/{key_of(sharing.share(own))}/d/{document.pk}/").text
    assert "Public" in page and "Private" not in page


def test_paging_through_a_long_edition_gives_every_line_and_description_once(owner, client):
    lines = [f"line {number} of a poem that goes on." for number in range(1200)]
    text = "\n".join(lines)
    labels = [{"kind": "scd", "start": at, "end": at + 700, "label": f"at {at}"} for at in range(0, 35_000, 1700)]
    document = add_document(owner, text, annotations=labels)
    url, query = f"/edition/{key_of(sharing.share(owner))}/d/{document.pk}/", [""]
    pages = []
    while query:
        pages.append(lxml.html.fromstring(client.get(url + query[0]).text))
        query = pages[-1].xpath("//a[@rel='next']/@href")
    assert len(pages) > 1
    assert (
        " ".join(cell.text_content() for page in pages for cell in page.xpath("//*[@class='cell']/div")).split()
        == text.split()
    )
    assert [item for page in pages for item in page.xpath("//*[@class='beside']/li/text()")] == [
        row["label"] for row in labels
    ]
