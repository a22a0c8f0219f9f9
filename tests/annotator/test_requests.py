"""What a request says is what is done: once, or not at all and with a reason."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from corpora.models import Annotation, Corpus
from corpora.models.teams import Remark
from corpora.services.annotations import annotating
from tests.conftest import add_document


@pytest.fixture
def ada(client, owner):
    client.force_login(owner.user)
    return client


@pytest.fixture
def post(ada, owner):
    document = add_document(owner, "arma virumque cano")

    def send(path="annotations/", **body):
        body = {"document": document.pk, "kind": "scd", "wording": {"label": "War"}} | body
        return ada.post(f"/api/corpora/odes/{path}", json.dumps(body), "application/json", follow=True)

    return send


def test_a_span_may_be_spelt_as_answers_spell_it(post, ada):
    made = post(start=5, end=13).json()
    assert (made["start"], made["end"]) == (5, 13)
    moved = ada.patch(f"/api/corpora/odes/annotations/{made['id']}/", {"start": 0, "end": 4}, "application/json")
    assert (moved.json()["start"], moved.json()["end"]) == (0, 4)
    assert post(start=5).status_code == post(start=5, end=13, span=[0, 4]).status_code == 400


def test_an_unknown_field_is_refused_at_any_depth(post):
    assert "“begin”" in post(begin=5).json()["detail"]
    assert "“lable”" in post(wording={"label": "War", "lable": "x"}).json()["detail"]
    assert not Annotation.objects.exists()


def test_a_post_without_its_last_slash_is_still_a_post(post):
    assert post("annotations", span=[0, 4]).status_code == 201
    assert Annotation.objects.count() == 1


@pytest.mark.parametrize("body", [{"kind": "\ud800"}, {"\ud800": 1}, {"wording": {"label": "a\udc00"}}])
def test_half_a_character_is_refused(post, body):
    assert post(**body).status_code == 400


@pytest.mark.parametrize("label", ["\u200b", "\u2060\u00ad", "\u3164", " \ufeff "])
def test_nothing_is_named_with_invisible_characters(post, ada, label):
    assert "invisible" in post(wording={"label": label}).json()["detail"]
    assert ada.post("/", {"name": label}).status_code == 400


@pytest.mark.parametrize(
    ("page", "form", "message"),
    [
        ("/", {"name": "x" * 201}, "“Name” can have at most 200 characters."),
        ("/c/odes/review/decide/", {"verdict": "perhaps"}, "“Verdict” must be one of: accept, reject."),
        ("/c/odes/search/describe/", {"label": "War"}, "Choose at least one first."),
        ("/account/", {"email": "ada"}, "“Email” must be an email address."),
        ("/password/change/", {"password": "a", "again": "b"}, "The two passwords differ."),
    ],
)
def test_a_form_is_refused_in_plain_words(ada, page, form, message):
    assert ada.post(page, form, headers={"HX-Request": "true"}).text == message


def test_the_same_form_twice_has_the_effect_of_one(ada):
    first, second = (ada.post("/", {"name": "Epodes"}, headers={"Idempotency-Key": "1"}) for _ in range(2))
    assert first.url == second.url
    assert Corpus.objects.filter(name="Epodes").count() == 1
    ada.post("/", {"name": "Epodes"}, headers={"Idempotency-Key": "2"})
    assert Corpus.objects.filter(name="Epodes").count() == 2


def test_a_key_is_its_senders_own_and_a_refusal_does_not_use_it_up(ada, owner, member):
    comment = annotating.annotate(owner, add_document(owner, "arma"), kind="inline", span=(0, 4))
    (colleague := Client()).force_login(member().user)
    address = f"/api/corpora/odes/annotations/{comment.pk}/discussion/"
    sent = [(ada, ""), (ada, "Sure?"), (ada, "Sure?"), (colleague, "Yes.")]
    answers = [who.post(address, {"text": text}, headers={"Idempotency-Key": "1"}) for who, text in sent]
    assert [answer.status_code for answer in answers] == [400, 201, 409, 201]
    assert Remark.objects.count() == 2


def test_an_old_tab_is_told_what_happened(owner):
    (tab := Client(enforce_csrf_checks=True)).force_login(owner.user)
    answer = tab.post("/sign-out/")
    assert answer.status_code == 403 and "Reload it" in answer.text and "site.css" in answer.text
    answer = tab.get("/c/odes/delete/")
    assert answer.status_code == 405 and "belongs to a button" in answer.text


def test_signing_in_after_a_form_leads_back_to_its_page(client, owner):
    answer = client.post("/c/odes/delete/", headers={"Referer": "http://testserver/c/odes/settings/"})
    assert answer.url == "/sign-in/?next=/c/odes/settings/"


def test_a_search_for_a_star_is_answered_on_the_search_page(ada):
    answer = ada.get("/c/odes/search/", {"text": "*"})
    assert answer.status_code == 200 and "at least one letter" in answer.text and 'value="*"' in answer.text


def test_titles_are_found_whatever_their_capitals(ada, owner):
    add_document(owner, "μῆνιν ἄειδε", title="ἸΛΙΆΣ 100%")
    add_document(owner, "arma", title="Aeneid 1000")
    for page in ("?title=ἰλιάς", "?title=0%25", "d/options/?typed=ἰλιάς"):
        assert set(re.findall("ἸΛΙΆΣ|Aeneid", ada.get(f"/c/odes/{page}").text)) == {"ἸΛΙΆΣ"}


@pytest.mark.parametrize("path", ["/api/corpora/odes/uploads/", "/c/odes/upload/"])
def test_too_many_files_are_refused_with_the_limit(owner, settings, path):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 2
    client = Client(enforce_csrf_checks=True, headers={"X-CSRFToken": "a" * 32})
    client.force_login(owner.user)
    client.cookies[settings.CSRF_COOKIE_NAME] = "a" * 32
    response = client.post(path, {"files": [SimpleUploadedFile(f"{n}.txt", b"ode") for n in range(3)]})
    assert (response.status_code, "Choose up to 2 files" in response.text) == (400, True)


def test_the_settings_form_keeps_what_another_owner_saved_meanwhile(owner, client):
    client.force_login(owner.user)
    address, seen = reverse("change-corpus", args=["odes"]), {"seen.name": "Odes", "seen.about": ""}
    client.post(address, seen | {"name": "Carmina", "about": ""})
    client.post(address, seen | {"name": "Odes", "about": "Horace"})
    assert "“Carmina”" in client.post(address, seen | {"name": "Songs", "about": ""}).text
    assert Corpus.objects.values_list("name", "about").get() == ("Carmina", "Horace")
