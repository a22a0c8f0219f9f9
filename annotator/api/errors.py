from typing import Any

from rest_framework.exceptions import NotAuthenticated
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.middleware import OUTDATED, SIGNED_OUT, refusal_for

NO_TOKEN = "Send a token, as “Authorization: Bearer TOKEN”. The page /tokens/ makes one."


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is {"detail": "a sentence"}."""
    if refusal := refusal_for(error):
        return Response({"detail": str(refusal)}, status=refusal.status)
    response = exception_handler(error, context)
    if response is not None:
        detail = str(response.data["detail"])
        if isinstance(error, NotAuthenticated):
            detail = SIGNED_OUT if "Mozilla" in context["request"].headers.get("User-Agent", "") else NO_TOKEN
        response.data = {"detail": OUTDATED if detail.startswith("CSRF Failed") else detail}
    return response
