"""Signing in, up and out, and one's own account."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from annotator import signin
from annotator.inputs import team_inputs, valid
from annotator.signin import me
from annotator.views.base import safe
from corpora.models import User
from corpora.services.accounts import accounts, invitations

form_page = require_http_methods(["GET", "HEAD", "POST"])


def _onwards(request: HttpRequest) -> HttpResponse:
    return redirect(safe(request, request.GET.get("next"), "/"))


def _ways_in(request: HttpRequest, *, stale_link: bool = False) -> HttpResponse:
    passwords = accounts.with_passwords()
    linked = User.objects.filter(is_staff=True, is_active=True).exclude(pk__in=passwords)
    command = signin.command_for(request)
    context = {
        "command": command,
        "stale_link": stale_link,
        "by_password": passwords.exists(),
        "by_link": bool(command) and (linked.exists() or not passwords.exists()),
        "open_signup": settings.OPEN_SIGNUP,
    }
    return render(request, "accounts/sign_in.html", context, status=403 if stale_link else 200)


@login_not_required
@require_GET
def sign_in_by_link(request: HttpRequest, token: str) -> HttpResponse:
    if user := signin.user_of(token):
        auth.login(request, user)
    return _onwards(request) if request.user.is_authenticated else _ways_in(request, stale_link=True)


@login_not_required
@never_cache
@form_page
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        given = valid(team_inputs.Credentials, request.POST)
        auth.login(request, accounts.with_password(**given, address=signin.origin_of(request)))
    return _onwards(request) if request.user.is_authenticated else _ways_in(request)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("sign-in")


@login_not_required
@form_page
def sign_up(request: HttpRequest) -> HttpResponse:
    accounts.require_open_signup()
    if request.method == "POST":
        auth.login(request, accounts.sign_up(signin.origin_of(request), **valid(team_inputs.NewAccount, request.POST)))
        return redirect("home")
    return render(request, "accounts/sign_up.html")


@login_not_required
@never_cache
@form_page
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST uses the invitation up, as mail programs open the links in a message to inspect them."""
    invitation = invitations.opened_by(token)
    if request.method != "POST":
        return render(request, "accounts/join.html", {"invitation": invitation})
    if request.user.is_authenticated:
        invitations.accept(token, me(request))
    else:
        newcomer = accounts.prepared(**valid(team_inputs.NewAccount, request.POST))
        invitations.accept(token, newcomer)
        auth.login(request, newcomer)
    return redirect("corpus", invitation.corpus.slug) if invitation.corpus else redirect("home")


@form_page
def account(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        accounts.change_details(
            me(request), signin.origin_of(request), **valid(team_inputs.AccountChange, request.POST)
        )
        messages.success(request, "Saved.")
        return redirect("account")
    return render(request, "accounts/account.html")
