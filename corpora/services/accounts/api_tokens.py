"""Tokens with which a script acts as its user."""

import hashlib
import secrets
from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError
from django.db.models import QuerySet
from django.utils import timezone

from corpora.access import get_or_not_found
from corpora.models import User
from corpora.models.operations import Token

# Lets people, and scanners for leaked secrets, tell what the string is.
PREFIX = "glossator_"
# Noting every use would make each reading request a writing one.
USE_NOTED_EVERY = timedelta(minutes=10)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def listed(user: User) -> QuerySet[Token]:
    return user.tokens.order_by("-id")


def create(user: User, name: str) -> tuple[Token, str]:
    """The secret cannot be had again."""
    secret = PREFIX + secrets.token_urlsafe(32)
    return Token.objects.create(user=user, name=name, digest=_digest(secret)), secret


def revoke(user: User, token_id: int) -> None:
    get_or_not_found(listed(user), pk=token_id).delete()


def find(secret: str) -> Token | None:
    token = Token.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()
    now = timezone.now()
    if token and (not token.last_used or now - token.last_used > USE_NOTED_EVERY):
        # People can go on reading when the disk is full.
        with suppress(DatabaseError):
            Token.objects.filter(pk=token.pk).update(last_used=now)
    return token
