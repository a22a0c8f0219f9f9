from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from corpora.errors import Forbidden
from corpora.models import User
from corpora.models.operations import Token
from corpora.services.accounts import api_tokens


class Bearer(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        if not (token := api_tokens.find(secret.strip())):
            raise AuthenticationFailed("This token is unknown, or has been revoked.")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def token_of(request: Request) -> Token | None:
    return request.auth if isinstance(request.auth, Token) else None


def require_browser(request: Request, action: str) -> None:
    """For whatever would turn a token into a way of signing in, or into an administrator's rights."""
    if token_of(request):
        raise Forbidden(f"A token cannot {action}, or revoking it would not be enough. Sign in with a browser.")
