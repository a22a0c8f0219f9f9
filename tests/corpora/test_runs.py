"""Storing suggestions while people go on deciding."""

import pytest

from corpora import bulk
from corpora.models import Kind, Suggestion
from corpora.services.annotations import annotating
from corpora.services.suggestions import open_suggestions, runs
from corpora.services.suggestions.runs import Found, Offer
from tests.conftest import add_document

WORDS = 2500


def found(count):
    return Found([Offer((5 * n, 5 * n + 4), 1) for n in range(count)])


@pytest.mark.parametrize("decided", [[1200], [0, 999, 1000, 2499]])
def test_a_long_run_catches_up_in_parts_beginning_where_someone_has_decided(owner, monkeypatch, decided):
    document, insert, refresh, parts = add_document(owner, "arma " * WORDS), bulk.insert, open_suggestions.refresh, []

    def decide_meanwhile(model, rows):
        insert(model, rows)
        for word in decided:
            annotating.annotate(owner, document, kind="inline", span=(5 * word, 5 * word + 4))
        monkeypatch.setattr(open_suggestions, "refresh", lambda *part: (parts.append(part[2]), refresh(*part)))

    monkeypatch.setattr(bulk, "insert", decide_meanwhile)
    monkeypatch.setattr(bulk, "TURN_SECONDS", 0)
    runs.publish(owner.layer, Kind.INLINE, owner.layer.revision, [(document, found(WORDS))])
    closed = Suggestion.objects.current(owner.layer).filter(open=False).order_by("start")
    assert [suggestion.start // 5 for suggestion in closed] == decided
    assert len(parts) == 3 and parts[0][0] <= 5 * decided[-1] < parts[0][1]
