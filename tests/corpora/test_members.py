"""Members, invitations and discussions."""

import pytest

from corpora.access import open_corpus
from corpora.errors import Conflict, Forbidden, NotFound
from corpora.keys import key_of
from corpora.models import Job, Role, User
from corpora.models.teams import Invitation
from corpora.services import corpora
from corpora.services.accounts import accounts, invitations, members
from corpora.services.annotations import annotating, discussions
from corpora.services.publishing import sharing
from tests.conftest import add_document, work


def seat(access):
    return access.user.memberships.get(corpus=access.corpus).pk


def test_the_last_owner_can_neither_leave_nor_step_down(owner, member):
    with pytest.raises(Conflict):
        members.remove(owner, seat(owner))
    with pytest.raises(Conflict):
        members.change(owner, seat(owner), role=Role.EDITOR)
    members.change(owner, seat(member()), role=Role.OWNER)
    members.remove(owner, seat(owner))
    with pytest.raises(NotFound):
        open_corpus(owner.user, "odes")


def test_someone_who_leaves_takes_neither_annotations_nor_suggestions_along(owner, member):
    document, colleague = add_document(owner, "arma virumque"), member()
    annotating.annotate(colleague, document, kind="inline", span=(0, 4))
    members.remove(colleague, seat(colleague))
    assert owner.annotations().count() == 1
    work()
    assert Job.objects.get(task="suggest-open").state == "done"


def test_an_invitation_admits_one_person_on_its_terms(owner, stranger):
    key = key_of(invitations.invite(owner, role=Role.EDITOR, blind=True))
    with pytest.raises(Conflict):
        invitations.accept(key, owner.user)
    with pytest.raises(Conflict, match="taken"):
        invitations.accept(key, accounts.prepared(username="EVE", password=None))
    invitations.accept(key, stranger.user)
    joined = open_corpus(stranger.user, "odes")
    assert (joined.role, joined.blind, joined.layer.owner) == (Role.EDITOR, True, stranger.user)
    with pytest.raises(NotFound):
        invitations.accept(key, accounts.prepared(username="late", password=None))
    assert not User.objects.filter(username="late").exists()


@pytest.mark.parametrize("lapse", ["expired", "withdrawn", "sender demoted", "sender closed", "corpus deleted"])
def test_an_invitation_lapses(owner, member, monkeypatch, lapse):
    sender = member(Role.OWNER)
    invitation = invitations.invite(sender, role=Role.OWNER)
    key = key_of(invitation)
    assert invitations.opened_by(key) == invitation
    {
        "expired": lambda: monkeypatch.setattr(invitations, "LIFETIME", 0 * invitations.LIFETIME),
        "withdrawn": lambda: invitations.withdraw(invitations.to_corpus(owner), invitation.pk),
        "sender demoted": lambda: members.change(owner, seat(sender), role=Role.EDITOR),
        "sender closed": lambda: User.objects.filter(pk=sender.user.pk).update(is_active=False),
        "corpus deleted": lambda: corpora.delete_corpus(owner),
    }[lapse]()
    with pytest.raises(NotFound):
        invitations.opened_by(key)


def test_one_invitations_key_opens_no_other(owner):
    modest, grand = (invitations.invite(owner, role=role) for role in (Role.READER, Role.OWNER))
    seal = key_of(modest).partition("-")[2]
    for forged in (f"{grand.pk}-{seal}", str(grand.pk), f"{'9' * 30}-{seal}", "²-", ""):
        with pytest.raises(NotFound):
            invitations.opened_by(forged)
    assert Invitation.objects.count() == 2


def test_a_discussion_outlives_its_annotation_and_only_authors_and_editors_delete_from_it(owner, member):
    annotation = annotating.annotate(owner, add_document(owner, "arma virumque"), kind="inline", span=(0, 4))
    ben, cora = member(name="ben"), member(name="cora")
    first, second = (discussions.add(access, annotation.pk, text="Surely not.") for access in (ben, cora))
    annotating.remove(owner, annotation.pk)
    assert list(discussions.about(ben, annotation.pk)) == [first, second]
    with pytest.raises(Forbidden):
        discussions.remove(cora, first.pk)
    discussions.remove(cora, second.pk)
    discussions.remove(owner, first.pk)
    assert not discussions.remarks(owner)


def set_active(user, active):
    administrator, _ = User.objects.get_or_create(username="root", is_staff=True)
    accounts.change_standing(administrator, user.pk, is_active=active)


@pytest.mark.parametrize("interlude", ["demoted", "removed", "closed"])
def test_an_invitation_does_not_return_with_its_senders_rights(owner, member, interlude):
    sender = member(Role.OWNER)
    key = key_of(invitations.invite(sender, role=Role.OWNER))
    if interlude == "demoted":
        for role in (Role.EDITOR, Role.OWNER):
            members.change(owner, seat(sender), role=role)
    elif interlude == "removed":
        members.remove(owner, seat(sender))
        members.add(owner, username=sender.user.username, role=Role.OWNER)
    else:
        for active in (False, True):
            set_active(sender.user, active)
    with pytest.raises(NotFound):
        invitations.opened_by(key)


def test_a_public_link_ends_for_good_when_nobody_is_left_to_revoke_it(owner, member, stranger):
    second, key, elsewhere = member(Role.OWNER), key_of(sharing.share(owner)), key_of(sharing.share(stranger))
    set_active(owner.user, False)
    assert sharing.opened_by(key)
    for active in (False, True):
        set_active(second.user, active)
        with pytest.raises(NotFound):
            sharing.opened_by(key)
    assert sharing.opened_by(elsewhere)


def test_a_corpus_whose_owner_was_closed_earlier_is_not_public_and_can_be_left(owner, member):
    colleague, key = member(), key_of(sharing.share(owner))
    User.objects.filter(pk=owner.user.pk).update(is_active=False)
    with pytest.raises(NotFound):
        sharing.opened_by(key)
    members.remove(colleague, seat(colleague))
    assert not colleague.user.memberships.exists()


def test_members_and_their_layers_are_found_whatever_the_capitals(owner):
    user = User.objects.create_user("élise")
    members.add(owner, username="ÉLISE", role=Role.ANNOTATOR, blind=True)
    assert (owner.in_layer("Élise").layer.owner, owner.in_layer("Shared").layer.owner) == (user, None)
