"""An administrator's page of accounts."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from annotator import links
from annotator.inputs import team_inputs, valid
from annotator.signin import me
from annotator.views.base import paged, safe
from corpora.services.accounts import accounts, invitations


@never_cache
@require_safe
def people(request: HttpRequest) -> HttpResponse:
    page = paged(request, accounts.everyone(me(request)), 100)
    return render(request, "accounts/people.html", {"page": page, "invitations": invitations.to_site(me(request))})


@require_POST
def change(request: HttpRequest, pk: int) -> HttpResponse:
    user = accounts.change_standing(me(request), pk, **valid(team_inputs.Standing, request.POST))
    messages.success(request, f"Changed the account of {user}.")
    return redirect(safe(request, request.headers.get("Referer"), "/people/"))


@require_POST
def reset_link(request: HttpRequest, pk: int) -> HttpResponse:
    link = links.to_reset(request, accounts.reset_key_for(me(request), pk))
    return render(request, "accounts/link.html", {"link": link})


@require_POST
def invite(request: HttpRequest) -> HttpResponse:
    invitations.invite_to_site(me(request), **valid(team_inputs.SiteInvitation, request.POST))
    return redirect("people")


@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    invitations.withdraw(invitations.to_site(me(request)), pk)
    return redirect("people")
