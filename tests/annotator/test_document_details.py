"""The forms on a document's pages go by what their author saw."""

import pytest
from lxml import html

from corpora.models import Role
from corpora.services import corpora
from corpora.services.annotations import annotating
from tests.conftest import add_document
from tests.corpora.test_corrections import VERSES, describe
from tests.corpora.test_versions import correct, switch


@pytest.fixture
def song(owner, client):
    client.force_login(owner.user)
    return add_document(owner, VERSES, title="Song", author="Anon", language="en")


def form_with(client, document, button):
    """A function that sends the form as the page has it now, with some fields typed over."""
    page = html.fromstring(client.get(f"/c/odes/d/{document.pk}/about/").text)
    (form,) = page.xpath(f"//form[button = '{button}']")
    return lambda **typed: client.post(form.action, dict(form.form_values()) | typed)


def test_a_stale_form_saves_what_was_typed_and_leaves_a_colleagues_change(owner, member, client, song):
    base, send = add_document(owner, "The gray tide"), form_with(client, song, "Save")
    corpora.change_document(member(Role.EDITOR), song, author="Ossian", base=base.pk)
    send(title="The Tide")
    song.refresh_from_db()
    assert (song.title, song.author, song.base) == ("The Tide", "Ossian", base)


def test_two_changes_of_one_detail_are_both_shown_and_the_first_stands(owner, client, song):
    send = form_with(client, song, "Save")
    corpora.change_document(owner, song, title="Lament")
    answer = send(title="The Tide", language="gd")
    song.refresh_from_db()
    assert (answer.status_code, song.title, song.language) == (409, "Lament", "en")
    assert "“Lament”" in answer.text and "“The Tide”" in answer.text


def test_an_empty_language_erases_none(owner, client, song):
    documents = [song.pk, add_document(owner, "Arma", language="la").pk]
    assert client.post("/c/odes/language/", {"documents": documents, "language": " "}).status_code == 400
    assert [document.language for document in owner.documents()] == ["en", "la"]
    client.post("/c/odes/language/", {"documents": documents, "language": "grc"})
    assert [document.language for document in owner.documents()] == ["grc", "grc"]


@pytest.mark.parametrize("meanwhile", ["nothing", "placed by hand", "words restored"])
def test_an_unplaced_annotation_is_deleted_only_while_it_is_unplaced(owner, client, song, meanwhile):
    lost = describe(owner, song, "My love is far away.")
    correct(owner, song, "My love is far away.\n", "")
    send = form_with(client, song, "Delete")
    if meanwhile == "placed by hand":
        annotating.edit(owner, lost.pk, span=(0, 8))
    elif meanwhile == "words restored":
        switch(owner, song, song.version_id)
    status = send().status_code
    lost.refresh_from_db()
    assert (status, lost.active) == ((302, False) if meanwhile == "nothing" else (409, True))
