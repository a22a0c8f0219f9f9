"""First descriptions for a corpus that has none."""

import pytest

from corpora.errors import Forbidden, Refused
from corpora.models import Role
from corpora.services.annotations import margin, reviewing
from corpora.services.descriptions import descriptions, first_descriptions
from corpora.services.descriptions.descriptions import Wording
from corpora.services.suggestions import worklist
from corpora.services.suggestions.catalogue import GROUPS
from corpora.tasks import runner
from tests.conftest import add_document, work
from tests.invented_texts import needs_english, text_about


def queued(access, **filters):
    return margin.suggestion_items(access, list(worklist.queue(access, worklist.Filters(**filters))))


def decide(access, verdict, items):
    reviewing.decide(access, verdict=verdict, tokens=[item["token"] for item in items])


@pytest.fixture
def grouped(owner):
    add_document(owner, text_about("sea", "war", "law", lines=40))
    work()
    assert queued(owner) == []
    first_descriptions.request_groups(owner)
    work()
    return owner


def test_a_group_is_relabelled_and_accepted_through_the_ordinary_review(grouped):
    assert not descriptions.visible(grouped.layer) and not grouped.annotations()
    group = first_descriptions.groups(grouped)[0]
    description = first_descriptions.relabel(grouped, group["description"], Wording(label="Seafaring"))
    decide(grouped, "accept", queued(grouped, description=description.pk))
    assert [(row.label, row.method) for row in grouped.annotations()] == [("Seafaring", "groups/default")] * group[
        "count"
    ]


def test_decided_passages_are_not_grouped_again(grouped):
    rejected = queued(grouped, description=first_descriptions.groups(grouped)[0]["description"])
    decide(grouped, "reject", rejected)
    first_descriptions.request_groups(grouped)
    work()
    starts = [item["start"] for item in queued(grouped)]
    assert starts and len(starts) == len(set(starts))
    assert not set(starts) & {item["start"] for item in rejected}


def test_accepting_one_passage_does_not_queue_the_others_twice(grouped):
    description = first_descriptions.groups(grouped)[0]["description"]
    decide(grouped, "accept", queued(grouped, description=description)[:3])
    work()
    starts = [item["start"] for item in queued(grouped, description=description)]
    assert len(starts) == len(set(starts))


def test_withdrawing_empties_the_queue_and_decides_nothing(grouped, member):
    with pytest.raises(Forbidden):
        worklist.withdraw(member(Role.READER), GROUPS)
    first, *rest = first_descriptions.groups(grouped)
    worklist.withdraw(grouped, GROUPS, first["description"])
    assert first_descriptions.groups(grouped) == rest
    worklist.withdraw(grouped, GROUPS)
    assert not queued(grouped) and not grouped.decisions()


def test_too_little_text_and_a_missing_parser_are_explained(owner):
    add_document(owner, "One line only.", language="tlh")
    job = first_descriptions.request_groups(owner)
    runner.run(job)
    job.refresh_from_db()
    assert "Add more texts" in job.error
    with pytest.raises(Refused, match="spaCy parser"):
        first_descriptions.request_triples(owner)


@needs_english
def test_triples_come_a_few_at_a_time_on_their_sentences(owner, monkeypatch):
    monkeypatch.setattr("corpora.suggesters.first_descriptions.MOST_TRIPLES", 1)
    text = "The emperor exiled the poet.\nThe poet wrote\nmany letters."
    add_document(owner, text, language="en")
    for sentence, verdict in (("The emperor exiled the poet.", "reject"), ("The poet wrote\nmany letters.", "accept")):
        first_descriptions.request_triples(owner)
        work()
        (item,) = queued(owner)
        assert text[item["start"] : item["end"]] == sentence
        decide(owner, verdict, [item])
    assert owner.annotations().get().description.triple == ["The poet", "wrote", "many letters"]
