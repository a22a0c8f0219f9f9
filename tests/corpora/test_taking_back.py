"""Undo and Restore do what they say."""

import pytest

from corpora.errors import Conflict
from corpora.models import Layer, Rejection, Suggestion
from corpora.services.annotations import annotating, reviewed
from corpora.services.descriptions.descriptions import Wording
from corpora.services.history import history
from corpora.services.suggestions import runs
from corpora.services.suggestions.runs import Found, Offer
from tests.conftest import add_document
from tests.corpora.test_reviewing import decide, places, queued

COMMENT = [(4, 7, "")]


def run(access, document, *spans, score=0.9):
    """A run of the suggester, which finds these comments."""
    offers = [Offer(span, score) for span in spans]
    revision = Layer.objects.get(pk=access.layer.pk).revision
    runs.publish(access.layer, "inline", revision, [(document, Found(offers, calibrated=True))])
    return queued(access, document)


@pytest.fixture
def text(owner):
    return add_document(owner, "one two three")


@pytest.mark.parametrize("again", ["added", "moved there"])
def test_undoing_a_deletion_makes_no_twin(owner, text, again):
    said = {"kind": "scd", "wording": Wording(label="Sea")}
    deletion = annotating.remove(owner, annotating.annotate(owner, text, span=(0, 3), **said).pk)
    second = annotating.annotate(owner, text, span=(0, 3) if again == "added" else (4, 7), **said)
    if again == "moved there":
        annotating.edit(owner, second.pk, span=(0, 3))
    with pytest.raises(Conflict, match=r"has that annotation already\. ada was here first"):
        history.undo(owner, deletion)
    assert owner.annotations().count() == 1


def test_no_twin_comes_of_a_redo_of_an_undone_move_or_of_an_attribution(owner, text):
    def mark(span, **given):
        return annotating.annotate(owner, text, kind="inline", span=span, **given)

    undone = history.undo(owner, mark((0, 3)).decision)
    moved = annotating.edit(owner, mark((0, 3)).pk, span=(4, 7)).decision
    mark((0, 3))
    servius = mark((0, 3), commentator="Servius")
    for attempt in (
        lambda: history.undo(owner, undone),
        lambda: history.undo(owner, moved),
        lambda: annotating.attribute(owner, annotations=[servius.pk], commentator=""),
    ):
        with pytest.raises(Conflict, match="already"):
            attempt()


def test_no_twin_rejection_comes_of_undoing_a_restore(owner, text):
    decide(owner, "reject", *run(owner, text, (4, 7)))
    restoring = history.restore(owner, Rejection.objects.get().pk)
    decide(owner, "reject", *queued(owner, text))
    with pytest.raises(Conflict, match="rejected already"):
        history.undo(owner, restoring)


def test_two_suggestions_that_say_the_same_are_accepted_as_one(owner, text):
    run(owner, text, (4, 7), (4, 7))
    Suggestion.objects.filter(pk=Suggestion.objects.first().pk).update(score=0.8)
    decide(owner, "accept", *queued(owner, text))
    assert owner.annotations().count() == 1


def test_undo_in_a_document_takes_the_latest_decision_that_touched_it(owner, text, client):
    other, third = add_document(owner, "uno due tre"), add_document(owner, "eins zwei drei")
    older = [annotating.annotate(owner, each, kind="inline", span=(0, 3)).decision for each in (text, third)]
    both = decide(owner, "accept", *run(owner, text, (4, 7)), *run(owner, other, (4, 7)))
    client.force_login(owner.user)

    def undone(**where):
        return client.post("/api/corpora/odes/decisions/undo-latest/", where, "application/json").json()["undoes"]

    assert history.latest_undoable(owner, third) == older[1]
    assert [undone(document=text.pk), undone(), undone(document=text.pk)] == [both.pk, older[1].pk, older[0].pk]


@pytest.mark.parametrize("way", ["restore", "undo", "redo"])
@pytest.mark.parametrize("finished", ["mark", "complete"])
def test_a_rejected_comment_returns_to_reviewed_text_and_outlives_the_next_run(owner, text, finished, way):
    def finish():
        return reviewed.move_mark(owner, text, 13) if finished == "mark" else reviewed.set_complete(owner, text, True)

    rejecting = decide(owner, "reject", *run(owner, text, (4, 7), (8, 13))[:1])
    if way == "redo":
        rejecting = history.undo(owner, history.restore(owner, Rejection.objects.get().pk))
    finish()
    assert run(owner, text, (8, 13)) == []
    done = history.restore(owner, Rejection.objects.get().pk) if way == "restore" else history.undo(owner, rejecting)
    assert places(queued(owner, text)) == COMMENT and "not back" not in done.summary
    assert places(run(owner, text, (8, 13))) == COMMENT
    # To say once more that all has been reviewed answers it.
    if finished == "complete":
        reviewed.set_complete(owner, text, False)
    again = finish()
    assert queued(owner, text) == []
    history.undo(owner, again)
    assert COMMENT[0] in places(queued(owner, text))


def test_an_accepted_comment_returns_to_a_complete_document(owner, text):
    accepting = decide(owner, "accept", *run(owner, text, (4, 7)), span=(8, 13))
    reviewed.set_complete(owner, text, True)
    history.undo(owner, accepting)
    assert places(queued(owner, text)) == COMMENT


def test_a_restored_suggestion_returns_although_the_threshold_has_risen_above_it(owner, text):
    decide(owner, "reject", *run(owner, text, (4, 7), score=0.6))
    owner.corpus.threshold = 0.8
    history.restore(owner, Rejection.objects.get().pk)
    assert places(queued(owner, text)) == COMMENT


def test_where_it_cannot_return_the_history_says_so(owner, text):
    decide(owner, "reject", *run(owner, text, (4, 7)))
    annotating.annotate(owner, text, kind="inline", span=(0, 7))
    done = history.restore(owner, Rejection.objects.get().pk)
    taken_back = "Took back the rejection of the commentary “two”"
    assert done.summary == f"{taken_back}; not back in the review: 1 suggestion whose place is annotated"
    assert queued(owner, text) == [] and history.undo(owner, done).summary == f"Undid: {taken_back}"
