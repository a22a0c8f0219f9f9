"""Two people work at random, and what is stored must stay what a simple model says."""

import random
from collections import Counter
from dataclasses import dataclass, field

import pytest

from corpora.errors import Conflict
from corpora.formats.edition import File
from corpora.models import Annotation, Job, Rejection, Role
from corpora.services.annotations import annotating, reviewing
from corpora.services.descriptions import descriptions
from corpora.services.descriptions.descriptions import Wording
from corpora.services.documents import corrections, importing
from corpora.services.history import history
from corpora.services.suggestions import suggestion_tokens
from tests.conftest import work

# A correction puts the middle word in or takes it out, which moves every later sentence.
SENTENCES = [
    ("Sailors leave", "quietly", "before dawn."),
    ("Winter closes", "every", "mountain pass."),
    ("Her letter mentions", "twelve", "olive trees."),
]
LABELS = ["Voyage", "Season"]
STEPS = 70


def sentence(number, long):
    first, middle, last = SENTENCES[number]
    return " ".join([first, middle, last] if number in long else [first, last])


def text_of(long):
    return " ".join(sentence(number, long) for number in range(len(SENTENCES)))


@dataclass
class Step:
    """A decision, and for each row that it touched the values before and after."""

    decision: object
    changes: dict
    undone: bool = False


@dataclass
class World:
    """`rows` is the model: by table and id, each row's sentence, label, author and whether it is in force."""

    people: list
    document_id: int
    rng: random.Random
    rows: dict = field(default_factory=dict)
    steps: list = field(default_factory=list)
    versions: dict = field(default_factory=dict)
    revisions: dict = field(default_factory=dict)
    outcomes: Counter = field(default_factory=Counter)

    @property
    def document(self):
        return self.people[0].document(self.document_id)

    @property
    def long(self):
        return self.versions[self.document.version_id]

    def span(self, number):
        start = text_of(self.long).index(SENTENCES[number][0])
        return start, start + len(sentence(number, self.long))

    def in_force(self, model, rows=None):
        return {key: row for key, row in (rows or self.rows).items() if key[0] is model and row["active"]}

    def holds(self, model, number, label):
        return any((row["sentence"], row["label"]) == (number, label) for row in self.in_force(model).values())

    def attempt(self, name, allowed, action):
        self.outcomes[name, allowed] += 1
        if allowed:
            return action()
        with pytest.raises(Conflict):
            action()
        return None

    def record(self, decision, changes):
        for key, (_, after) in changes.items():
            self.rows[key] |= after
            self.revisions.setdefault(key, []).append(decision.pk)
        self.steps.append(Step(decision, changes))

    def added(self, row, number, label, author):
        key = type(row), row.pk
        self.rows[key] = {"sentence": number, "label": label, "author": author}
        self.record(row.decision, {key: ({"active": False}, {"active": True})})

    def claim(self):
        return self.rng.randrange(len(SENTENCES)), self.rng.choice(LABELS)

    def seen(self):
        """An annotation as someone last saw it, which may be out of date."""
        key = self.rng.choice([key for key in self.rows if key[0] is Annotation])
        revision = self.rng.choice(self.revisions[key][-2:] + self.revisions[key][-1:])
        return key, revision, self.rows[key]["active"] and revision == self.revisions[key][-1]

    def annotate(self, access):
        number, label = self.claim()
        given = {"kind": "scd", "span": self.span(number), "wording": Wording(label=label)}
        allowed = not self.holds(Annotation, number, label)
        if row := self.attempt("annotate", allowed, lambda: annotating.annotate(access, self.document, **given)):
            self.added(row, number, label, str(access.user))

    def decide(self, access):
        (number, label), verdict = self.claim(), self.rng.choice(["accept", "reject"])
        description = descriptions.resolve(access, Wording(label=label)).pk
        values = [self.document_id, self.document.version_id, "scd", *self.span(number), description, None, None]
        token = suggestion_tokens.signer(access.layer).sign_object([*values, "scd", "default", 0.5, False])
        allowed = not self.holds(Annotation, number, label) and not self.holds(Rejection, number, label)
        if decision := self.attempt(
            verdict, allowed, lambda: reviewing.decide(access, verdict=verdict, tokens=[token])
        ):
            model, author = (Annotation, str(access.user)) if verdict == "accept" else (Rejection, None)
            self.added(model.objects.get(decision=decision), number, label, author)

    def reword(self, access):
        key, revision, fresh = self.seen()
        row = self.rows[key]
        label = next(other for other in LABELS if other != row["label"])
        allowed = fresh and not self.holds(Annotation, row["sentence"], label)
        given = {"revision": revision, "wording": Wording(label=label)}
        if changed := self.attempt("reword", allowed, lambda: annotating.edit(access, key[1], **given)):
            after = {"label": label, "author": str(access.user)}
            self.record(changed.decision, {key: ({name: row[name] for name in after}, after)})

    def remove(self, access):
        key, revision, fresh = self.seen()
        if decision := self.attempt("remove", fresh, lambda: annotating.remove(access, key[1], revision=revision)):
            self.record(decision, {key: ({"active": True}, {"active": False})})

    def restore_rejection(self, access):
        if standing := list(self.in_force(Rejection)):
            key = self.rng.choice(standing)
            decision = self.attempt("restore", True, lambda: history.restore(access, key[1]))
            self.record(decision, {key: ({"active": True}, {"active": False})})

    def undo(self, access):
        step = self.rng.choice(self.steps[-6:])
        unchanged = all(self.rows[key] == self.rows[key] | after for key, (_, after) in step.changes.items())
        then = self.rows | {key: self.rows[key] | before for key, (before, _) in step.changes.items()}
        claims = [(key[0], row["sentence"], row["label"]) for key, row in then.items() if row["active"]]
        allowed = not step.undone and unchanged and len(set(claims)) == len(claims)
        if decision := self.attempt("undo", allowed, lambda: history.undo(access, step.decision)):
            step.undone = True
            self.record(decision, {key: (after, before) for key, (before, after) in step.changes.items()})

    def correct(self, access):
        number, long = self.rng.randrange(len(SENTENCES)), self.long
        first, middle, _ = SENTENCES[number]
        at = self.span(number)[0] + len(first)
        end, replacement = (at + 1 + len(middle), "") if number in long else (at, f" {middle}")
        job = corrections.request_edit(access, self.document, start=at, end=end, replacement=replacement)
        work()
        draft = Job.objects.get(pk=job.pk).result["version"]
        self.versions[draft] = long ^ {number}
        self.switch(access, draft)

    def restore_version(self, access):
        if earlier := [pk for pk in self.versions if pk != self.document.version_id]:
            self.switch(access, self.rng.choice(earlier))

    def switch(self, access, version):
        self.attempt("switch", True, lambda: corrections.request_switch(access, self.document, version))
        work()
        assert self.document.version_id == version

    def check(self):
        version, long = self.document.version, self.long
        text = version.text()
        assert text == text_of(long)
        for model in (Annotation, Rejection):
            stored = {
                row.pk: (row.version_id, text[row.start : row.end], row.label, getattr(row, "author", None))
                for row in model.objects.filter(active=True)
            }
            assert stored == {
                pk: (version.pk, sentence(row["sentence"], long), row["label"], row["author"])
                for (_, pk), row in self.in_force(model).items()
            }
        assert self.people[0].decisions().count() == len(self.steps)


@pytest.mark.parametrize("seed", range(4))
def test_what_is_stored_follows_the_model(owner, member, seed, monkeypatch):
    # The suggesters would only slow it down: the suggestions decided here are made up.
    monkeypatch.setattr("corpora.services.suggestions.retraining.layer_changed", lambda *_, **__: None)
    (pk,) = importing.import_file(owner, File("poem.txt", text_of(set()).encode())).documents
    world = World([owner, member(Role.EDITOR)], pk, random.Random(seed))
    world.versions[world.document.version_id] = frozenset()
    world.annotate(owner)
    often = [world.annotate, world.decide, world.reword, world.remove, world.undo, world.undo]
    actions = [*often, *often, world.restore_rejection, world.correct, world.restore_version]
    for _ in range(STEPS):
        world.rng.choice(actions)(world.rng.choice(world.people))
        world.check()
    assert world.outcomes["undo", True] and world.outcomes["undo", False] and world.outcomes["switch", True]
