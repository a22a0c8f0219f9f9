"""Making and revoking API tokens."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from annotator import inputs
from annotator.inputs.team_inputs import TokenName
from corpora.services.accounts import api_tokens


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def index(request: HttpRequest) -> HttpResponse:
    """A new secret is in this one response, and never in a redirect's message, which would be stored."""
    assert request.user.is_authenticated
    secret = ""
    if request.method == "POST":
        _, secret = api_tokens.create(request.user, inputs.valid(TokenName, request.POST)["name"])
    return render(request, "tokens/index.html", {"tokens": api_tokens.listed(request.user), "secret": secret})


@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    assert request.user.is_authenticated
    api_tokens.revoke(request.user, pk)
    messages.success(request, "Revoked. That token no longer works.")
    return redirect("tokens")
