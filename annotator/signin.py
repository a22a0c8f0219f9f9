"""Sign-in links, which stand in for passwords on a laptop."""

from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from annotator.runtime import invocation
from corpora.models import User

LIFETIME = timedelta(hours=1)
DEFAULT_PORT = 8765
_SALT = "glossator.sign-in"


def remember_address(address: str) -> None:
    (settings.DATA / "address").write_text(address, encoding="utf-8")


def address() -> str:
    """A server's public address, or where the laptop's last listened."""
    if settings.SITE_URL:
        return settings.SITE_URL
    path = settings.DATA / "address"
    return path.read_text(encoding="utf-8") if path.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"


def _state(user: User) -> str:
    """Signing in changes it, so a link works once. So does whatever ends the account's sessions."""
    return salted_hmac(_SALT, f"{user.last_login} {user.get_session_auth_hash()}", algorithm="sha256").hexdigest()[:16]


def link_for(user: User) -> str:
    return f"{address()}/sign-in/{signing.dumps([user.pk, _state(user)], salt=_SALT)}/"


def user_of(token: str) -> User | None:
    try:
        user_id, state = signing.loads(token, salt=_SALT, max_age=LIFETIME)
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=user_id, is_active=True).first()
    return user if user and _state(user) == state else None


def origin_of(request: HttpRequest) -> str:
    """The address by which attempts are counted. No header is trusted here, as anyone can write one."""
    return request.META.get("REMOTE_ADDR", "")


def command_for(request: HttpRequest) -> str:
    """Empty unless the visitor is at this computer, since a server's paths are not for strangers."""
    return "" if settings.SITE_URL or origin_of(request) not in ("127.0.0.1", "::1") else invocation.command()


def me(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user
