"""Tokens, errors and the schema."""

import re

import pytest
from django.test import Client
from django.urls import reverse
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from annotator.api.api_docs import openapi
from annotator.api.urls import IN_CORPUS
from corpora.models.operations import Token
from corpora.services.accounts import api_tokens


def bearing(secret):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


@pytest.fixture
def script(owner):
    return bearing(api_tokens.create(owner.user, "Notebook")[1])


def test_a_token_is_shown_once_and_works_until_it_is_revoked(owner, client):
    client.force_login(owner.user)
    secret = re.search(r'id="secret">(.*?)<', client.post(reverse("tokens"), {"name": "<b>Mine"}).text)[1]
    page = client.get(reverse("tokens")).text
    assert secret not in page + str(list(Token.objects.values())) and "&lt;b&gt;Mine" in page
    assert bearing(secret).post("/api/corpora/", {"name": "New"}).status_code == 201
    assert Token.objects.get().last_used
    client.post(reverse("revoke-token", args=[Token.objects.get().pk]))
    refused = bearing(secret).get("/api/corpora/")
    assert (refused.status_code, refused.json()) == (401, {"detail": "This token is unknown, or has been revoked."})


def test_a_token_opens_no_page_makes_no_token_and_dies_with_its_account(owner, script):
    assert script.get(reverse("tokens")).status_code == 302
    assert script.post("/api/tokens/", {"name": "Spare"}).status_code == 403
    owner.user.is_active = False
    owner.user.save()
    assert script.get("/api/corpora/").status_code == 401


def test_nobody_sees_or_revokes_the_tokens_of_another(script, stranger):
    theirs, _ = api_tokens.create(stranger.user, "Theirs")
    assert [token["name"] for token in script.get("/api/tokens/").json()["results"]] == ["Notebook"]
    assert script.delete(f"/api/tokens/{theirs.pk}/").status_code == 404


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "/api/nowhere/", "", 404),
        ("GET", "/api/corpora/%00/", "", 404),
        ("GET", f"/api/corpora/odes/documents/{10**30}/", "", 404),
        ("PUT", "/api/corpora/", "{}", 405),
        ("POST", "/api/corpora/", "{", 400),
        ("POST", "/api/corpora/", "[]", 400),
        ("POST", "/api/corpora/", '{"name": "\\ud800"}', 400),
        pytest.param("POST", "/api/corpora/", "[" * 100_000, 400, id="deep"),
        pytest.param("POST", "/api/corpora/", " " * 3_000_000, 400, id="long"),
        ("PATCH", "/api/corpora/odes/", '{"threshold": "nan"}', 400),
    ],
)
def test_every_error_is_one_sentence_in_json(script, method, path, body, status):
    response = script.generic(method, path, body, "application/json")
    assert (response.status_code, list(response.json())) == (status, ["detail"])


def test_the_schema_is_valid_and_the_reference_shows_every_endpoint(owner, client, script):
    openapi.cache_clear()
    GENERATOR_STATS.reset()
    schema = script.get("/api/schema/").json()
    assert not GENERATOR_STATS, "generating the schema printed warnings"
    validate_schema(schema)
    assert sum(path.startswith("/api/corpora/{slug}/") for path in schema["paths"]) == len(IN_CORPUS)
    client.force_login(owner.user)
    page = client.get(reverse("api-docs")).text
    assert all(f" {path}</code>" in page for path in schema["paths"])
    assert "<code>verdict</code></td><td>accept | reject, required" in page
