import logging
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth import middleware as auth
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import TooManyFilesSent
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, JsonResponse
from django.middleware import common
from django.shortcuts import render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.views import defaults

from corpora import faults
from corpora.errors import Forbidden, NotFound, Refused

logger = logging.getLogger(__name__)
Handler = Callable[[HttpRequest], HttpResponse]
SIGNED_OUT = "You are signed out. Sign in again in another tab, and then try once more."
OUTDATED = "Nothing was done, because this page is from before you last signed in or out. Reload it, and try again."
ONLY_A_BUTTON = "This address belongs to a button, and has no page of its own. Nothing was done."
POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return respond


class SameRequestRedirect(HttpResponsePermanentRedirect):
    status_code = 308


class AppendSlash(common.CommonMiddleware):
    """After Django's usual 301, a client would send its POST again as a GET, and take the answer for success."""

    response_redirect_class = SameRequestRedirect


class RequireSignIn(auth.LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        if request.method in ("GET", "HEAD"):
            return super().handle_no_permission(request, view_func)
        # Afterwards, back to the page that had the form. The form's own address may have no page.
        page = urlsplit(request.headers.get("Referer", ""))._replace(scheme="", netloc="")
        return redirect_to_login(page.geturl() or "/")


def redirect_whole_page(get_response: Handler) -> Handler:
    """Forms are sent by htmx, so that a failure leaves what was typed in place. Their redirects load a new page."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not request.headers.get("HX-Request") or response.status_code != 302:
            return response
        if not request.user.is_authenticated and response["Location"].startswith(reverse("sign-in")):
            return HttpResponse(SIGNED_OUT, status=401, content_type="text/plain; charset=utf-8")
        response.status_code = 200
        response["HX-Redirect"] = response["Location"]
        del response["Location"]
        return response

    return respond


def errors_as_json(get_response: Handler) -> Handler:
    """For the errors under /api/ that arise outside its endpoints, such as an unknown address."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_page = response.get("Content-Type", "").startswith("text/")
        if response.status_code >= 400 and is_page and request.path.startswith("/api/"):
            response.content = JsonResponse({"detail": f"{response.reason_phrase}."}).content
            response["Content-Type"], response["Content-Length"] = "application/json", len(response.content)
        return response

    return respond


def refusal_for(error: Exception) -> Refused | None:
    """A fault of the machine is told like any other reason why something was not done."""
    if isinstance(error, Refused):
        return error
    if isinstance(error, TooManyFilesSent):
        return Refused(f"Choose up to {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files at once, or a ZIP of them.")
    if not (cause := faults.cause_of(error)):
        return None
    logger.error("A request failed: %s (%r)", cause, error)
    refusal = Refused(f"Not saved: {cause}.")
    refusal.status = 507 if cause == faults.DISK_FULL else 503
    return refusal


def explained(request: HttpRequest, error: Exception) -> HttpResponse | None:
    """The refusal in the form that its asker can show. None if the fault is the program's."""
    if not (refusal := refusal_for(error)):
        return None
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": str(refusal)}, status=refusal.status)
    if request.headers.get("HX-Request") or refusal.status >= 500:
        return HttpResponse(str(refusal), status=refusal.status, content_type="text/plain; charset=utf-8")
    return render(request, "refused.html", {"reason": refusal}, status=refusal.status)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse | None:
    return explained(request, Forbidden(OUTDATED))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """For what goes wrong while another middleware reads the request."""
    return explained(request, exception) or defaults.bad_request(request, exception)


class ExplainRefusals(MiddlewareMixin):
    """Shows a service's refusal on the page that asked, so that views need not catch it."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        # PostgreSQL cannot even search for this character.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return explained(request, NotFound("An address cannot hold a NUL character."))
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return explained(request, error)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 405 and request.method == "GET" and not response.content:
            response.content = render(request, "refused.html", {"reason": ONLY_A_BUTTON}).content
        return response
