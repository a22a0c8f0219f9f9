"""Links that admit one person to a corpus, or only to the site."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from corpora import keys
from corpora.access import Access, get_or_not_found
from corpora.errors import NotFound, Refused
from corpora.models import Membership, Role, User
from corpora.models.operations import Token
from corpora.models.teams import Invitation
from corpora.services.accounts import accounts, members

LIFETIME = timedelta(days=14)


def _standing() -> QuerySet[Invitation]:
    """An invitation is worth no more than its sender's present rights."""
    still_owner = Membership.objects.filter(corpus=OuterRef("corpus"), user=OuterRef("sender"), role=Role.OWNER)
    return Invitation.objects.filter(
        Q(corpus=None, sender__is_staff=True) | Q(Exists(still_owner), corpus__deleted=None),
        sender__is_active=True,
        created__gt=timezone.now() - LIFETIME,
    ).order_by("-id")


def to_corpus(access: Access) -> QuerySet[Invitation]:
    access.require(Role.OWNER)
    return _standing().filter(corpus=access.corpus)


def to_site(administrator: User) -> QuerySet[Invitation]:
    accounts.require_administrator(administrator)
    return _standing().filter(corpus=None)


def invite(access: Access, *, role: int, blind: bool = False, note: str = "", token: Token | None = None) -> Invitation:
    access.require(Role.OWNER)
    members.check_terms(role, blind)
    return Invitation.objects.create(
        corpus=access.corpus, sender=access.user, role=role, blind=blind, note=note, token=token
    )


def invite_to_site(administrator: User, *, note: str = "", token: Token | None = None) -> Invitation:
    accounts.require_administrator(administrator)
    return Invitation.objects.create(sender=administrator, note=note, token=token)


def withdraw(invitations: QuerySet[Invitation], invitation_id: int) -> None:
    """`invitations` come from `to_corpus` or `to_site`, which check the right to them."""
    get_or_not_found(invitations, pk=invitation_id).delete()


def opened_by(key: str) -> Invitation:
    if invitation := keys.opened_by(key, _standing()):
        return invitation
    raise NotFound("This invitation has been used or withdrawn, or has expired. Ask for a new one.")


@transaction.atomic
def accept(key: str, user: User) -> Invitation:
    """`user` has an account already, or comes from `accounts.prepared`."""
    invitation = opened_by(key)
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise NotFound("Someone has just used this invitation.")
    if not user.pk:
        accounts.register(user)
    elif not invitation.corpus:
        raise Refused("This invitation is for a new account, and you have one.")
    if invitation.corpus:
        members.admit(invitation.corpus, user, role=invitation.role, blind=invitation.blind)
    return invitation
