"""A corpus's members and invitations."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotator.inputs import team_inputs, valid
from annotator.views.base import in_corpus, show, url
from corpora.access import Access
from corpora.models import Role
from corpora.services.accounts import invitations, members

ROLES = {
    Role.READER: "reads, searches and exports.",
    Role.ANNOTATOR: "also annotates, decides suggestions and discusses.",
    Role.EDITOR: "also uploads and corrects texts, keeps dictionaries and descriptions, and merges layers.",
    Role.OWNER: "also chooses the members, shares links and deletes for good.",
}


@in_corpus("GET", "HEAD", "POST")
def index(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        added = members.add(access, **valid(team_inputs.NewMember, request.POST))
        messages.success(request, f"Added {added.user}.")
        return redirect(url(access, "members"))
    invited = invitations.to_corpus(access) if access.is_owner else []
    return show(
        request, access, "members/index.html", members=members.listed(access), invitations=invited, roles=ROLES.items()
    )


@in_corpus("POST")
def change(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    changed = members.change(access, pk, **valid(team_inputs.MemberChange, request.POST))
    terms = Role(changed.role).label.lower() + ", working blind" * changed.blind
    messages.success(request, f"Saved {changed.user}: {terms}.")
    return redirect(url(access, "members"))


@in_corpus("POST")
def remove(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    user = members.remove(access, pk).user
    if user == access.user:
        messages.success(request, f"You have left “{access.corpus}”.")
        return redirect("home")
    messages.success(request, f"Removed {user}. Their annotations stay.")
    return redirect(url(access, "members"))


@in_corpus("POST")
def invite(request: HttpRequest, access: Access) -> HttpResponse:
    invitations.invite(access, **valid(team_inputs.NewInvitation, request.POST))
    messages.success(request, "Made an invitation. Copy its link below, and send it to your colleague.")
    return redirect(url(access, "members"))


@in_corpus("POST")
def withdraw(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    invitations.withdraw(invitations.to_corpus(access), pk)
    messages.success(request, "Withdrew the invitation.")
    return redirect(url(access, "members"))
