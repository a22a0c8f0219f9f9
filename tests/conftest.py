import json

import pytest

from corpora.access import open_corpus
from corpora.formats.edition import File
from corpora.models import Job, Membership, Role, User
from corpora.services import corpora
from corpora.services.documents import importing
from corpora.tasks import runner


@pytest.fixture
def owner(db):
    """The `Access` of the owner of an empty corpus."""
    return corpora.create_corpus(User.objects.create_user("ada"), name="Odes")


@pytest.fixture
def member(owner):
    """`member(role)` gives the `Access` of a new colleague in the owner's corpus."""

    def join(role=Role.ANNOTATOR, name=None):
        user = User.objects.create_user(name or role.label.lower())
        Membership.objects.create(corpus=owner.corpus, user=user, role=role, layer=owner.layer)
        return open_corpus(user, owner.corpus.slug)

    return join


@pytest.fixture
def stranger(db):
    """The `Access` of someone else, to a corpus of their own."""
    return corpora.create_corpus(User.objects.create_user("eve"), name="Elsewhere")


@pytest.fixture
def demo(db):
    from corpora.demo import load_demo

    return load_demo(User.objects.create_user("newcomer"))


def add_document(access, text, **fields):
    """Imports one line of the exchange format."""
    arrival = importing.import_file(access, File("text.jsonl", json.dumps({"text": text, **fields}).encode()))
    return access.document(arrival.documents[0])


def work():
    """Runs every queued job now, as a worker would, and fails if one does."""
    while job := Job.objects.filter(state=Job.State.QUEUED).order_by("id").first():
        runner.run(job)
        # A part is deleted when its whole has ended.
        ended = Job.objects.filter(pk__in=[job.pk, job.whole_id]).exclude(parts__state=Job.State.QUEUED)
        assert all(each.state == Job.State.DONE for each in ended), [each.error for each in ended]
