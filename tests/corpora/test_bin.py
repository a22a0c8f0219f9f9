import json

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from corpora import files
from corpora.errors import NotFound
from corpora.formats.edition import File
from corpora.keys import key_of
from corpora.models import FittedModel
from corpora.services import bin, corpora, uploads
from corpora.services.annotations import annotating, discussions
from corpora.services.documents import corrections, importing
from corpora.services.publishing import exports, sharing
from corpora.tasks import runner
from tests.conftest import add_document


@pytest.fixture
def stored(settings, tmp_path):
    """`stored()` gives the contents of all stored files."""
    settings.MEDIA_ROOT = tmp_path
    return lambda: [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]


def annotated(access, text="arma virumque cano", **fields):
    document = add_document(access, text, **fields)
    discussions.add(access, annotating.annotate(access, document, kind="inline", span=(0, 4)).pk, text="Really?")
    return document


def everything():
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_app_config("corpora").get_models()
    }


def test_a_document_comes_back_with_its_annotations_even_if_its_identifier_was_taken(owner):
    document = annotated(owner, id="ode")
    corpora.delete_document(owner, document)
    assert not owner.annotations()
    add_document(owner, "another text", id="ode")
    assert bin.restore_document(owner, document.pk).identifier == "ode-2"
    assert (owner.annotations().count(), discussions.remarks(owner).count()) == (1, 1)
    assert not bin.documents_of(owner.user)


def test_a_corpus_comes_back_but_its_links_stay_revoked(owner, member):
    annotated(owner)
    key, colleague = key_of(sharing.share(owner)), member()
    corpora.delete_corpus(owner)
    with pytest.raises(NotFound):
        bin.restore_corpus(colleague.user, "odes")
    assert bin.restore_corpus(owner.user, "odes").annotations().count() == 1
    with pytest.raises(NotFound):
        sharing.opened_by(key)


def test_only_what_is_in_the_bin_can_be_deleted_for_good(owner):
    with pytest.raises(NotFound):
        bin.purge_document(owner, annotated(owner).pk)
    with pytest.raises(NotFound):
        bin.purge_corpus(owner.user, "odes")


def test_deleting_a_document_for_good_leaves_its_words_nowhere(owner, stored, django_capture_on_commit_callbacks):
    kept, doomed = annotated(owner), annotated(owner, "Tomis hic")
    runner.run(corrections.request_edit(owner, doomed, start=6, end=9, replacement="illic"))
    runner.run(exports.request(owner, exports.Export("jsonl")))
    assert sum(b"Tomis" in data for data in stored()) == 2
    corpora.delete_document(owner, doomed)
    with django_capture_on_commit_callbacks(execute=True):
        bin.purge_document(owner, doomed.pk)
    assert stored() == [files.fetch(kept.version.source.file.name)]
    assert "Tomi" not in str(everything())
    assert owner.annotations().count() == 1


def test_a_file_stays_while_another_document_comes_from_it(owner, stored, django_capture_on_commit_callbacks):
    lines = "\n".join(json.dumps({"text": text}) for text in ("arma", "virum"))
    for document_id in importing.import_file(owner, File("two.jsonl", lines.encode())).documents:
        assert len(stored()) == 1
        corpora.delete_document(owner, owner.document(document_id))
        with django_capture_on_commit_callbacks(execute=True):
            bin.purge_document(owner, document_id)
    assert stored() == []


def test_deleting_a_corpus_for_good_removes_all_its_rows_and_files_and_no_others(
    stranger, stored, django_capture_on_commit_callbacks
):
    annotated(stranger)
    before = everything(), stored()
    doomed = corpora.create_corpus(stranger.user, name="Doomed")
    annotated(doomed)
    runner.run(exports.request(doomed, exports.Export("jsonl")))
    uploads.receive(doomed, [SimpleUploadedFile("unread.txt", b"waiting")])
    FittedModel.objects.create(layer=doomed.layer, revision=0, file=files.keep("models", b"arrays"))
    corpora.delete_corpus(doomed)
    with django_capture_on_commit_callbacks(execute=True):
        bin.purge_corpus(stranger.user, "doomed")
    assert (everything(), stored()) == before
