"""Keys with which someone chooses a new password.

A key lapses after three days, or as soon as the account signs in, is closed or gets another password. One that an
administrator gave is worth no more than the giver's present rights.
"""

import re
from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator

from corpora.errors import NotFound
from corpora.models import User

_KEY = re.compile(r"(?P<user>[0-9]{1,17})(?:_(?P<giver>[0-9]{1,17}))?-(?P<token>.+)")


class _Tokens(PasswordResetTokenGenerator):
    def __init__(self, giver: User | None) -> None:
        super().__init__()
        self.given_by = giver.in_era(f" from {giver.pk}") if giver else ""

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return user.in_era(super()._make_hash_value(user, timestamp)) + self.given_by


def key_for(user: User, *, giver: User | None = None) -> str:
    people = f"{user.pk}_{giver.pk}" if giver else user.pk
    return f"{people}-{_Tokens(giver).make_token(user)}"


def opened_by(key: str) -> User:
    if parts := _KEY.fullmatch(key):
        active = User.objects.filter(is_active=True)
        user = active.filter(pk=parts["user"]).first()
        giver = active.filter(pk=parts["giver"], is_staff=True).first() if parts["giver"] else None
        if user and _Tokens(giver).check_token(user, parts["token"]):
            return user
    raise NotFound("This link has been used, or has expired. Ask for a new one.")
