"""Slowing down whoever guesses passwords."""

from datetime import timedelta
from unicodedata import normalize

from django.utils import timezone
from django.utils.crypto import salted_hmac

from corpora.errors import Refused
from corpora.models.teams import Attempt

MINUTES = 15
# The first limit is low. The others are high, so that it is hard to lock a colleague, or a whole campus, out.
FOR_AN_ACCOUNT_FROM_AN_ADDRESS = 5
FOR_AN_ACCOUNT = 50
FROM_AN_ADDRESS = 100


class TooManyAttempts(Refused):
    status = 429


def _hashed(value: str) -> str:
    return salted_hmac("glossator.attempt", normalize("NFKC", value.casefold()), algorithm="sha256").hexdigest()


def count(account: str, address: str) -> None:
    """Call it before the password is checked, and outside a transaction, so that parallel guesses all count."""
    Attempt.objects.filter(created__lt=timezone.now() - timedelta(minutes=MINUTES)).delete()
    attempt = Attempt.objects.create(account=_hashed(account), address=_hashed(address))
    for_account = Attempt.objects.filter(account=attempt.account)
    if (
        for_account.filter(address=attempt.address).count() > FOR_AN_ACCOUNT_FROM_AN_ADDRESS
        or for_account.count() > FOR_AN_ACCOUNT
        or Attempt.objects.filter(address=attempt.address).count() > FROM_AN_ADDRESS
    ):
        attempt.delete()
        raise TooManyAttempts(f"There have been too many attempts. Wait {MINUTES} minutes, and then try again.")


def forgive(account: str, address: str | None = None) -> None:
    """The attempts from one address or, without one, from anywhere."""
    attempts = Attempt.objects.filter(account=_hashed(account))
    (attempts if address is None else attempts.filter(address=_hashed(address))).delete()
