"""An upload says what happened, and an export holds only the layer that was asked for."""

import io

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from corpora.archive import archiving
from corpora.errors import Refused
from corpora.formats.edition import File
from corpora.models import Description, Dictionary, Role
from corpora.services import corpora, uploads
from corpora.services.annotations import annotating
from corpora.services.descriptions.descriptions import Wording
from corpora.services.documents import corrections
from corpora.services.layers import layers
from corpora.tasks import runner
from tests.conftest import add_document
from tests.corpora.formats.tei.samples import p4, tei
from tests.corpora.test_archive import packed
from tests.corpora.test_importing import exported, lines, take
from tests.corpora.test_versions import LETTERS, word_file

NAMES = {"csv": "export.csv", "w3c": "export.jsonld"}
tables = pytest.mark.parametrize("name", NAMES)


def labelled(access, text, label, **fields):
    return add_document(access, text, annotations=[{"kind": "scd", "start": 0, "end": 4, "label": label}], **fields)


def drop_on(document, access, name, data):
    take_one = uploads.importer(access, "editions", document=document.pk)
    (arrival,) = uploads.take_files([File(NAMES[name], data)], take_one)
    return arrival


def said(access):
    return sorted((row.document.identifier, row.label) for row in access.annotations())


@pytest.fixture
def odes(owner):
    return labelled(owner, "Arma virumque", "War", id="arma"), labelled(owner, "Musa mihi", "Muse", id="musa")


@tables
def test_an_export_lands_on_the_same_text_under_another_id(owner, odes, name):
    copy = add_document(owner, "Arma virumque", id="copy")
    assert drop_on(copy, owner, name, exported(owner, name, document=odes[0].pk)).annotations == 1
    assert ("copy", "War") in said(owner)


@tables
def test_a_whole_export_on_one_text_gives_it_its_own_annotations_and_counts_the_rest(owner, odes, stranger, name):
    arrival = drop_on(add_document(stranger, "Musa mihi", id="other"), stranger, name, exported(owner, name))
    assert said(stranger) == [("other", "Muse")]
    assert arrival.notes == ["Not imported: 1 annotation on “arma”. Only those on “other” were taken."]


@tables
def test_an_export_on_another_text_is_refused(owner, odes, name):
    arrival = drop_on(odes[1], owner, name, exported(owner, name, document=odes[0].pk))
    assert "do not fit the text of “musa”" in arrival.error


@tables
def test_a_whole_export_finds_each_of_its_documents(owner, odes, stranger, name):
    labelled(owner, "Urbs antiqua", "City", id="urbs")
    for document in odes:
        add_document(stranger, document.version.text(), id=document.identifier)
    (first,), (again,) = (take(stranger, (NAMES[name], exported(owner, name))) for _ in range(2))
    assert said(stranger) == [("arma", "War"), ("musa", "Muse")]
    assert first.summary == "2 documents, 2 annotations"
    assert first.notes == ["Not imported: 1 annotation on “urbs”. This corpus has no such document."]
    assert again.notes[-1] == "Already there, so not added again: 2 annotations."


def test_a_table_may_name_its_documents_by_title(owner):
    add_document(owner, "Arma virumque", id="1", title="Arms")
    add_document(owner, "Musa mihi", id="2", title="The Muse")
    take(owner, ("notes.csv", "document,quote,description\nArms,Arma,War\nThe Muse,mihi,Poet"))
    assert said(owner) == [("1", "War"), ("2", "Poet")]


def test_rows_with_one_id_are_one_document_however_its_title_is_spelt(owner):
    table = b"document,document id,quote,description\nArms,a,Arma,War\nARMS,a,virumque,Hero"
    assert drop_on(add_document(owner, "Arma virumque"), owner, "csv", table).annotations == 2


def test_a_table_of_which_nothing_can_be_placed_gets_no_tick(owner):
    add_document(owner, "Arma virumque")
    (arrival,) = take(owner, ("notes.csv", "quote,description\nMusa,Muse"))
    assert "None of its annotations could be imported. Not placed: “Musa”" in arrival.error


def test_labels_of_invisible_characters_are_left_out_and_counted(owner):
    blank = [{"kind": "scd", "label": "\u200b\u2060"}, {"kind": "scd", "triple": ["\u200d", "\ufeff", "\xad"]}]
    others = [{"kind": "dictionary", "label": "\u3164"}, {"kind": "scd", "label": "می\u200cروم"}]
    word, exchange = take(
        owner,
        ("a.docx", word_file(("Musa", "\u200e"))),
        ("a.jsonl", lines({"text": "Arma", "title": "\u200b", "annotations": blank + others})),
    )
    assert [row.label for row in (*Description.objects.all(), *Dictionary.objects.all())] == ["می\u200cروم"]
    assert "1 annotation with only invisible" in word.notes[0] and "3 annotations with only" in exchange.notes[0]
    assert [document.title for document in owner.documents()] == ["a", "a"]


def ran(job):
    runner.run(job)
    job.refresh_from_db()
    return job


def test_work_whose_upload_has_gone_fails_and_says_so(owner, odes):
    upload = uploads.receive(owner, [SimpleUploadedFile("ode.txt", b"Exegi")])
    correction = corrections.request_replacement(owner, odes[0], SimpleUploadedFile("arma.txt", b"Arma"))
    _, restoring = archiving.receive(owner.user, SimpleUploadedFile("odes.zip", packed(owner)))
    kept = upload.arguments["waiting"][0][1], correction.arguments["upload"][1], restoring.arguments["stored"]
    for job, stored in zip((upload, correction, restoring), kept, strict=True):
        default_storage.delete(stored)
        assert (ran(job).state, job.error.partition(": ")[2]) == (
            "failed",
            "the uploaded file is no longer kept. Upload it again.",
        )


def test_of_a_batch_the_file_that_has_gone_is_named_and_the_other_arrives(owner):
    job = uploads.receive(owner, [SimpleUploadedFile(f"{word}.txt", word.encode()) for word in ("gone", "kept")])
    default_storage.delete(job.arguments["waiting"][0][1])
    assert [arrival["error"][:9] for arrival in ran(job).result["arrivals"]] == ["gone.txt:", ""]


def test_a_missing_source_file_is_named_by_exports_and_archives(owner):
    take(owner, ("letters.xml", LETTERS))
    default_storage.delete(owner.corpus.sources.get().file.name)
    for make in (lambda: exported(owner, "tei"), lambda: archiving.write(owner, io.BytesIO())):
        with pytest.raises(Refused, match=r"“letters\.xml” is missing"):
            make()


def her_export(stranger, source):
    """Inline TEI in which each document has a description and a comment."""
    take(stranger, source)
    for document in stranger.documents():
        annotating.annotate(stranger, document, kind="scd", span=(0, 5), wording=Wording(label="Secret"))
        annotating.annotate(stranger, document, kind="inline", span=(11, 13), commentator="Servius")
    return exported(stranger, "tei-inline")


sources = pytest.mark.parametrize(
    "source",
    [
        ("a.xml", tei("<p>Arma virumque cano</p>")),
        ("a.xml", p4("<p>Arma virumque cano</p>")),
        ("a.txt", b"Arma virumque cano"),
        ("a.xml", LETTERS),
    ],
    ids=["P5", "P4", "text", "teiCorpus"],
)


@sources
def test_tei_that_came_into_one_layer_shows_none_of_it_to_another(owner, member, stranger, source):
    hers, anna = her_export(stranger, source), layers.open_by_name(member(Role.EDITOR, "anna"), "anna")
    take(anna, ("a.xml", hers))
    first = owner.documents().first().pk
    assert exported(anna, "tei") == exported(anna, "tei", document=first) == hers
    for name in ("tei", "tei-inline"):
        for data in (exported(owner, name), exported(owner, name, document=first)):
            assert not [word for word in (b"Secret", b"Servius", b"commentary") if word in data]
    if source[0] == "a.xml":
        assert exported(owner, "tei") == source[1]


@sources
@pytest.mark.parametrize("name", ["tei", "tei-inline"])
def test_what_was_deleted_is_in_no_tei_export(owner, stranger, source, name):
    take(owner, ("a.xml", her_export(stranger, source)))
    for kind, word, kept in (("scd", b"Secret", b"Servius"), ("inline", b"commentary", b"<text")):
        for row in owner.annotations().filter(kind=kind):
            annotating.remove(owner, row.pk)
        data = exported(owner, name)
        assert word not in data and kept in data


def test_the_annotations_of_a_deleted_document_do_not_come_back_with_its_file(owner, stranger):
    take(owner, ("a.xml", her_export(stranger, ("a.xml", LETTERS))))
    corpora.delete_document(owner, owner.documents().first())
    assert exported(owner, "tei").count(b'type="label"') == 1
