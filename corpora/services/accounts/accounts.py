"""Accounts and their passwords, and what an administrator may do to them."""

from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from corpora.access import by_username, get_or_not_found
from corpora.errors import Conflict, Forbidden, Refused
from corpora.models import Job, User
from corpora.models.corpus import SHARED
from corpora.services.accounts import reset_keys, throttle
from corpora.services.corpora import LOCAL_OWNER
from corpora.services.publishing import sharing
from corpora.staging import ABSENT_PREFIX
from corpora.tasks import queue


def named(username: str) -> User | None:
    return by_username(User.objects.all(), username)


def with_passwords() -> QuerySet[User]:
    return User.objects.filter(is_active=True).exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)


def _set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from None
    user.set_password(password)


def _replace_password(user: User, password: str) -> None:
    """Guesses at the old password say nothing of the new one, so they no longer hold the account up."""
    _set_password(user, password)
    user.save(update_fields=["password"])
    throttle.forgive(user.username)


def prepared(*, username: str, password: str | None, name: str = "", email: str = "") -> User:
    """An unsaved account. Hashing a password is slow, so it is done before any transaction."""
    user = User(username=User.normalize_username(username), first_name=name, email=email)
    try:
        User._meta.get_field("username").clean(user.username, user)
    except ValidationError:
        raise Refused("A username has up to 150 letters, digits and the signs @ . + - _, and no spaces.") from None
    if password is None:
        user.set_unusable_password()
    else:
        _set_password(user, password)
    return user


def register(user: User) -> User:
    taken = Conflict(f"The username “{user.username}” is taken. Choose another.")
    reserved = {SHARED} if user.is_staff else {SHARED, LOCAL_OWNER}
    try:
        with transaction.atomic():
            if named(user.username) or user.username.casefold() in reserved:
                raise taken
            user.save()
    except IntegrityError:
        raise taken from None
    return user


def require_open_signup() -> None:
    if not settings.OPEN_SIGNUP:
        raise Forbidden("Accounts here are by invitation. Ask the owner of your corpus for a link.")


def sign_up(address: str, **details: str) -> User:
    require_open_signup()
    user = prepared(**details)
    throttle.count(f"sign up as {user.username}", address)
    return register(user)


def make_administrator(username: str, password: str | None = None) -> User:
    """For the command line, whose user holds the database anyway. Creates the account if it is new."""
    user = named(username)
    if not user:
        user = prepared(username=username, password=password)
        user.is_staff = True
        return register(user)
    if password is not None:
        _replace_password(user, password)
    return _set_standing(user, is_active=True, is_staff=True)


def with_password(username: str, password: str, address: str) -> User:
    known = named(username)
    # However a name is spelled, its guesses count against the one account.
    username = known.username if known else User.normalize_username(username)
    throttle.count(username, address)
    user = authenticate(username=username, password=password)
    if not user:
        raise Forbidden("That username and password do not match.")
    throttle.forgive(username, address)
    return user


def _confirm(user: User, current: str, address: str) -> None:
    """A browser left signed in must not be enough to take an account over."""
    if user.has_usable_password():
        throttle.count(user.username, address)
        if not user.check_password(current):
            raise Forbidden("That is not your present password.")
        throttle.forgive(user.username, address)


def change_details(
    user: User, address: str, *, name: str | None = None, email: str | None = None, current: str = ""
) -> None:
    if email is not None and email != user.email:
        _confirm(user, current, address)
        user.email = email
    if name is not None:
        user.first_name, user.last_name = name, ""
    user.save(update_fields=["first_name", "last_name", "email"])


def change_password(user: User, address: str, *, password: str, current: str = "") -> None:
    """Ends the account's sessions, as each is tied to the password it began with."""
    _confirm(user, current, address)
    _replace_password(user, password)


def reset_password(key: str, password: str) -> User:
    """Revokes the account's API tokens too, since this is how an account is won back from an intruder."""
    user = reset_keys.opened_by(key)
    _replace_password(user, password)
    user.tokens.all().delete()
    return user


def reachable_at(email: str, address: str) -> QuerySet[User]:
    throttle.count(f"mail to {email}", address)
    return with_passwords().filter(email__iexact=email)


def require_administrator(user: User) -> None:
    if not user.is_staff:
        raise Forbidden("Only an administrator of this Glossator may do that.")


def everyone(administrator: User) -> QuerySet[User]:
    require_administrator(administrator)
    # Restored archives leave such rows, to keep the names of people who have no account here.
    people = User.objects.exclude(is_active=False, username__startswith=ABSENT_PREFIX)
    return people.order_by("-is_active", "username")


def reset_key_for(administrator: User, user_id: int) -> str:
    return reset_keys.key_for(
        get_or_not_found(everyone(administrator), pk=user_id, is_active=True), giver=administrator
    )


def change_standing(administrator: User, user_id: int, **flags: bool) -> User:
    """Sets `is_active` and `is_staff`. Accounts are closed, never deleted, as their decisions bear their names."""
    user = get_or_not_found(everyone(administrator), pk=user_id)
    if user == administrator:
        raise Refused("Ask another administrator to change your own account, so that one always remains.")
    return _set_standing(user, **flags)


@transaction.atomic
def _set_standing(user: User, **flags: bool) -> User:
    # On reopening too, so that nothing returns however the account came to be closed.
    if flags.get("is_active", user.is_active) != user.is_active:
        _revoke_everything(user)
    for name, value in flags.items():
        setattr(user, name, value)
    user.save(update_fields=flags)
    if not user.is_staff:
        user.invitations.filter(corpus=None).delete()
    return user


def _revoke_everything(user: User) -> None:
    """Every way in that the account holds or has given out, except its password."""
    user.era += 1
    user.save(update_fields=["era"])
    user.tokens.all().delete()
    user.invitations.all().delete()
    sharing.in_sole_charge_of(user).delete()
    queue.stop(queue.personal(Job.objects.filter(user=user)))
