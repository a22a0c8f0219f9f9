"""Logs that say what happened, and let nobody in."""

import logging
import re
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

logger = logging.getLogger("annotator.requests")
_SECRETS = re.compile(
    r"""
    # What follows these in a link admits its holder, also where the link is quoted in another.
      (?P<link>(?:/|%2F)(?:sign-in|join|reset|edition|invitations)(?:/|%2F))[\w:.%=-]{12,}
    | (?P<address>://[^\s/:@]*:)[^\s/]+(?=@)
    | (?P<token>glossator_)[\w-]{32,}
    """,
    re.VERBOSE,
)


class RedactingFormatter(logging.Formatter):
    """Cleans the finished line, because libraries' messages and tracebacks quote paths and addresses."""

    def format(self, record: logging.LogRecord) -> str:
        line = _SECRETS.sub(lambda found: f"{found[found.lastgroup or 0]}[hidden]", super().format(record))
        return line.replace(settings.SECRET_KEY, "[hidden]")


def log_requests(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """By route rather than by path, which would hold links' keys and what people search for."""

    def respond(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        if logger.isEnabledFor(logging.INFO) and (match := request.resolver_match) and match.url_name != "health":
            who = getattr(getattr(request, "user", None), "pk", None) or "-"
            milliseconds = 1000 * (time.perf_counter() - started)
            logger.info(
                "%s /%s %s %.0f ms user %s", request.method, match.route, response.status_code, milliseconds, who
            )
        return response

    return respond
