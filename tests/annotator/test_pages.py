"""What each page costs, and the forms that the browser tests do not send."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpora.models import Job
from corpora.services.annotations import reviewing
from corpora.services.annotations.margin import suggestion_items
from corpora.services.suggestions import worklist
from tests.conftest import add_document, work

MOST_QUERIES = 30


@pytest.fixture
def signed_in(client, demo):
    client.force_login(demo.user)
    return client


def test_no_page_asks_a_query_for_each_row(signed_in, demo):
    marked = [{"kind": "scd", "start": 6 * n, "end": 6 * n + 4, "label": f"L{n}"} for n in range(60)]
    marked += [{"kind": "inline", "start": 6 * n, "end": 6 * n + 4} for n in range(60)]
    document = add_document(demo, "moon.\n" * 200, annotations=marked)
    work()
    for item in suggestion_items(demo, list(worklist.queue(demo, worklist.Filters())[:35])):
        reviewing.decide(demo, verdict="reject", tokens=[item["token"]])
    description, dictionary = demo.corpus.descriptions.first().pk, demo.corpus.dictionaries.first().pk
    pages = ["", "review/", "history/", "rejected/", "comments/", "descriptions/", f"descriptions/{description}/"]
    pages += ["dictionaries/", f"dictionaries/{dictionary}/", "search/?text=moon", "quality/", "export/"]
    pages += [f"d/{document.pk}/{page}" for page in ("", "page/?number=0", "about/", "word/?at=1", "gloss/?at=1")]
    routes = [
        "documents/",
        "annotations/",
        "suggestions/",
        "decisions/",
        "rejections/",
        f"documents/{document.pk}/status/",
    ]
    slug = demo.corpus.slug
    for address in [*(f"/c/{slug}/{page}" for page in pages), *(f"/api/corpora/{slug}/{route}" for route in routes)]:
        with CaptureQueriesContext(connection) as queries:
            assert signed_in.get(address).status_code == 200, address
        assert len(queries) <= MOST_QUERIES, address


def test_a_failed_job_shows_its_cause_and_can_be_tried_again(signed_in, demo):
    home = f"/c/{demo.corpus.slug}/"
    Job.objects.update(state="failed", error="The disk is full.")
    assert "The disk is full." in signed_in.get(home).text
    for job in Job.objects.all():
        signed_in.post(f"{home}jobs/{job.pk}/retry/")
    work()
    assert "to review" in signed_in.get(home).text


def test_the_quality_page_compares_the_methods(signed_in, demo):
    address = f"/c/{demo.corpus.slug}/quality/"
    signed_in.post(address)
    work()
    page = signed_in.get(address).text
    assert page.count("Right (precision)") >= 2 and "<polyline" in page


def test_hits_are_described_in_bulk_and_downloaded(signed_in, demo):
    document = add_document(demo, "a =zebra, a zebra")
    search = f"/c/{demo.corpus.slug}/search/"
    signed_in.post(f"{search}describe/", {"label": "Beast", "places": [f"{document.pk}:3:8", f"{document.pk}:12:17"]})
    assert demo.annotations().filter(description__label="Beast").count() == 2
    table = signed_in.get(f"{search}download/?text=zebra").getvalue().decode("utf-8-sig")
    assert len(table.splitlines()) == 3


def test_comments_are_attributed_in_bulk(signed_in, demo):
    document = demo.documents().get(title="The Launching")
    signed_in.post(
        f"/c/{demo.corpus.slug}/comments/attribute/",
        {"document": document.pk, "commentator": "Z", "date": "", "all": "yes", "replace": "on"},
    )
    voices = demo.annotations().filter(document=document, kind="inline").values_list("commentator", "date")
    assert set(voices) == {("Z", "1740")}


def test_a_renamed_document_is_cited_by_its_new_title(signed_in, demo):
    document = demo.documents().get(title="The Launching")
    signed_in.post(f"/c/{demo.corpus.slug}/d/{document.pk}/change/", {"title": "Setting Out"})
    assert document.version.pages.get().citation_at(0) == "Setting Out, 1"


def test_the_api_does_the_main_job(signed_in, demo):
    api = f"/api/corpora/{demo.corpus.slug}/"
    text = demo.documents().first().version.text() + "\nA last line."
    job = signed_in.post(f"{api}uploads/", {"files": SimpleUploadedFile("copy.txt", text.encode())}).json()
    work()
    (document,) = signed_in.get(f"{api}jobs/{job['id']}/").json()["result"]["arrivals"][0]["documents"]
    first = signed_in.get(f"{api}suggestions/?kind=inline&document={document}").json()["results"][0]
    verdict = {"verdict": "accept", "tokens": [first["token"]]}
    assert signed_in.post(f"{api}decisions/", verdict, "application/json").status_code == 201
    assert signed_in.post(f"{api}decisions/", verdict, "application/json").status_code == 409
    job = signed_in.post(f"{api}exports/", {"format": "base", "document": document}, "application/json").json()
    work()
    base = signed_in.get(f"{api}jobs/{job['id']}/download/").getvalue().decode()
    assert "The grey tide taketh" in base and text[first["start"] : first["end"]] not in base
