"""Changing a password, and getting a new one."""

import logging

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotator import links, signin
from annotator.inputs import team_inputs, valid
from annotator.signin import me
from annotator.views.accounts.accounts import form_page
from corpora.services.accounts import accounts, reset_keys

logger = logging.getLogger(__name__)


@require_POST
def change(request: HttpRequest) -> HttpResponse:
    accounts.change_password(me(request), signin.origin_of(request), **valid(team_inputs.PasswordChange, request.POST))
    auth.update_session_auth_hash(request, me(request))
    messages.success(request, "Saved your password. Any other browser that was signed in is now signed out.")
    return redirect("account")


@login_not_required
@form_page
def forgotten(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" or not settings.EMAIL_HOST:
        context = {"by_mail": bool(settings.EMAIL_HOST), "command": signin.command_for(request)}
        return render(request, "accounts/forgotten.html", context)
    email = valid(team_inputs.Email, request.POST)["email"]
    for user in accounts.reachable_at(email, signin.origin_of(request)):
        context = {"username": user.username, "link": links.to_reset(request, reset_keys.key_for(user))}
        try:
            user.email_user("A new password for Glossator", render_to_string("accounts/reset_mail.txt", context))
        except OSError as error:
            # An error page would tell anyone that the address has an account.
            logger.error("Could not mail a password link to user %s: %s", user.pk, type(error).__name__)
    messages.success(
        request, "If an account has that address, a link is on its way. If none comes, ask an administrator."
    )
    return redirect("forgotten-password")


@login_not_required
@never_cache
@form_page
def reset(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "POST":
        auth.login(request, accounts.reset_password(token, **valid(team_inputs.NewPassword, request.POST)))
        messages.success(request, "Saved your password.")
        return redirect("home")
    return render(request, "accounts/reset.html", {"account": reset_keys.opened_by(token)})
