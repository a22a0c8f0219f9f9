import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from annotator import signin
from corpora.models import Corpus
from tests.browser import texts

pytestmark = pytest.mark.django_db


def run(*words):
    out = StringIO()
    call_command(*map(str, words), stdout=out)
    return out.getvalue()


@pytest.fixture
def write(tmp_path):
    def save(name, *rows):
        path = tmp_path / name
        path.write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows), encoding="utf-8")
        return path

    return save


@pytest.mark.parametrize("method", ["default", "paper"])
def test_import_suggest_export(write, tmp_path, method):
    run("import", "songs", write("a.jsonl", texts.annotated(texts.POEMS[1:]), {"text": texts.plain(texts.POEMS[:1])}))
    run("suggest", "songs", "--kind", "inline", "--method", method)
    run("export", "songs", "--format", "jsonl", "--output", tmp_path / "out.jsonl", "--suggestions")
    complete, new = map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines())
    assert "suggestions" not in complete
    assert new["suggestions"] and all(0 <= item["score"] <= 1 for item in new["suggestions"])


@pytest.mark.parametrize("method", ["default", "paper"])
def test_query_answers_each_line_in_order(write, method):
    run("import", "songs", "--reference-for", "Sea", write("sea.txt", "the cold tide took the keel out on the wave"))
    run("import", "songs", "--reference-for", "Land", write("land.txt", "we bind the ripe barley in a sheaf"))
    questions = write("q.jsonl", {"text": "the ripe barley"}, {"text": "the cold tide"})
    answers = map(json.loads, run("query", "songs", "--kind", "dictionary", "--method", method, questions).splitlines())
    assert [answer["candidates"][0]["label"] for answer in answers] == ["Land", "Sea"]


def test_a_bad_file_is_named_and_leaves_no_corpus(write, tmp_path):
    with pytest.raises(CommandError, match=r"(?s)(?=.*bad\.jsonl: line 1)(?=.*absent\.txt)"):
        run("import", "songs", write("bad.jsonl", {"txt": "x"}), tmp_path / "absent.txt")
    assert not Corpus.objects.exists()


def test_an_interrupted_command_says_only_that(monkeypatch):
    def interrupt(user):
        raise KeyboardInterrupt

    monkeypatch.setattr(signin, "link_for", interrupt)
    with pytest.raises(CommandError, match="Interrupted"):
        run("login")


def test_a_sign_in_link_works_once(client):
    path = run("login").strip().removeprefix(signin.address())
    assert client.get("/").status_code == 302
    client.get(path)
    assert client.get("/").status_code == 200
    client.post("/sign-out/")
    refused = client.get(path)
    assert refused.status_code == 403 and "glossator login" in refused.text
