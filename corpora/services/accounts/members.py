"""Who belongs to a corpus, and in which role."""

from django.db import transaction
from django.db.models import F, QuerySet

from corpora.access import Access, get_or_not_found
from corpora.errors import Conflict, NotFound, Refused
from corpora.models import Corpus, Job, Membership, Role, User
from corpora.services.accounts import accounts
from corpora.services.layers import layers
from corpora.tasks import queue


def listed(access: Access) -> QuerySet[Membership]:
    return access.corpus.memberships.select_related("user").order_by("-role", "user__username")


def check_terms(role: int, blind: bool) -> None:
    if blind and role == Role.READER:
        raise Refused("A reader does not annotate, and so cannot work blind.")


def _seat(membership: Membership) -> Membership:
    """Saves the membership, in a layer that its terms allow."""
    check_terms(membership.role, membership.blind)
    if membership.blind:
        membership.layer = layers.personal(membership.corpus, membership.user)
    elif membership.role == Role.READER or not membership.layer_id:
        membership.layer = membership.corpus.layers.get(owner=None)
    membership.save()
    return membership


def _take_turns(corpus: Corpus) -> None:
    """Or two owners could each leave, counting on the other to stay."""
    Corpus.objects.filter(pk=corpus.pk).update(name=F("name"))


@transaction.atomic
def admit(corpus: Corpus, user: User, *, role: int, blind: bool) -> Membership:
    """The caller has checked that an owner wants this."""
    _take_turns(corpus)
    if corpus.memberships.filter(user=user).exists():
        raise Conflict(f"{user} is a member of “{corpus}” already.")
    return _seat(Membership(corpus=corpus, user=user, role=role, blind=blind))


def add(access: Access, *, username: str, role: int, blind: bool = False) -> Membership:
    access.require(Role.OWNER)
    user = accounts.named(username)
    if not user or not user.is_active:
        raise NotFound(f"There is no account “{username}”. Send them an invitation instead.")
    return admit(access.corpus, user, role=role, blind=blind)


def _step_down(membership: Membership) -> None:
    """An owner's invitations go with the role, and do not return with it."""
    owners = membership.corpus.memberships.filter(role=Role.OWNER, user__is_active=True)
    if not owners.exclude(pk=membership.pk).exists():
        raise Conflict("A corpus needs an owner. Make someone else an owner first.")
    membership.user.invitations.filter(corpus=membership.corpus).delete()


@transaction.atomic
def change(access: Access, membership_id: int, *, role: int | None = None, blind: bool | None = None) -> Membership:
    access.require(Role.OWNER)
    _take_turns(access.corpus)
    membership = get_or_not_found(listed(access), pk=membership_id)
    if role is not None:
        if role < Role.OWNER == membership.role:
            _step_down(membership)
        membership.role = role
    if blind is not None:
        membership.blind = blind
    return _seat(membership)


@transaction.atomic
def remove(access: Access, membership_id: int) -> Membership:
    """Anyone may leave. Their annotations stay, and so does their layer."""
    _take_turns(access.corpus)
    membership = get_or_not_found(listed(access), pk=membership_id)
    if membership.user != access.user:
        access.require(Role.OWNER)
    if membership.role == Role.OWNER:
        _step_down(membership)
    queue.stop(queue.personal(Job.objects.filter(layer__corpus=access.corpus, user=membership.user)))
    membership.delete()
    return membership
