"""Accounts, members and invitations."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as fields
from rest_framework.response import Response

from annotator import links, signin
from annotator.api.authentication import require_browser, token_of
from annotator.api.base import CorpusView, View, endpoint
from annotator.inputs import team_inputs
from annotator.signin import me
from corpora import models
from corpora.models.teams import Invitation as InvitationRow
from corpora.services.accounts import accounts, invitations, members


class Account(fields.ModelSerializer):
    name = fields.CharField(source="get_full_name", allow_blank=True)

    class Meta:
        model = models.User
        fields = ["id", "username", "name", "email", "is_active", "is_staff"]


class Member(fields.ModelSerializer):
    username = fields.CharField(source="user.username")
    name = fields.CharField(source="user")
    role = team_inputs.RoleName()

    class Meta:
        model = models.Membership
        fields = ["id", "username", "name", "role", "blind"]


class Linked(fields.ModelSerializer):
    """A row that a secret link opens. It needs the request in its context."""

    link = fields.SerializerMethodField()

    def get_link(self, row: Any) -> str:
        return links.to(self.context["request"], row)

    @classmethod
    def of(cls, view: View, row: Any) -> dict[str, Any]:
        return cls(row, context={"request": view.request}).data

    @classmethod
    def page(cls, view: View, rows: QuerySet) -> Response:
        return view.page(rows, lambda page: [cls.of(view, row) for row in page])


class Invitation(Linked):
    corpus = fields.CharField(source="corpus.slug", allow_null=True)
    role = team_inputs.RoleName()

    class Meta:
        model = InvitationRow
        fields = ["id", "corpus", "role", "blind", "note", "created", "link"]


class ResetLink(fields.Serializer):
    link = fields.CharField()


class OwnAccount(View):
    @endpoint("Get your account", returns=Account)
    def get(self) -> models.User:
        return me(self.request)

    @endpoint("Change your name or email", body=team_inputs.AccountChange, returns=Account)
    def patch(self, data: dict[str, Any]) -> models.User:
        user = me(self.request)
        if data.get("email", user.email) != user.email and not user.has_usable_password():
            require_browser(self.request, "choose where password links are mailed")
        accounts.change_details(user, signin.origin_of(self.request), **data)
        return user


class Password(View):
    @endpoint("Change your password", body=team_inputs.PasswordChange)
    def post(self, data: dict[str, Any]) -> None:
        if not me(self.request).has_usable_password():
            require_browser(self.request, "choose your first password")
        accounts.change_password(me(self.request), signin.origin_of(self.request), **data)


class People(View):
    @endpoint("List all accounts (administrators)", lists=Account)
    def get(self) -> QuerySet[models.User]:
        return accounts.everyone(me(self.request))


class Person(View):
    @endpoint(
        "Close an account or, from a signed-in browser, reopen one or make an administrator",
        body=team_inputs.Standing,
        returns=Account,
    )
    def patch(self, data: dict[str, bool], pk: int) -> models.User:
        if any(data.values()):
            require_browser(self.request, "reopen an account or make an administrator")
        return accounts.change_standing(me(self.request), pk, **data)


class Reset(View):
    @endpoint("Get a link with which someone chooses a new password, from a signed-in browser", returns=ResetLink)
    def post(self, pk: int) -> dict[str, str]:
        require_browser(self.request, "get a password link")
        return {"link": links.to_reset(self.request, accounts.reset_key_for(me(self.request), pk))}


class SiteInvitations(View):
    @endpoint("List the open invitations to make an account", lists=Invitation)
    def get(self) -> Response:
        return Invitation.page(self, invitations.to_site(me(self.request)))

    @endpoint("Invite someone to make an account", body=team_inputs.SiteInvitation, returns=Invitation, status=201)
    def post(self, data: dict[str, Any]) -> dict[str, Any]:
        return Invitation.of(self, invitations.invite_to_site(me(self.request), token=token_of(self.request), **data))


class OneSiteInvitation(View):
    @endpoint("Withdraw an invitation to make an account")
    def delete(self, pk: int) -> None:
        invitations.withdraw(invitations.to_site(me(self.request)), pk)


class Join(View):
    @endpoint("Accept an invitation to a corpus")
    def post(self, token: str) -> None:
        invitations.accept(token, me(self.request))


class Members(CorpusView):
    @endpoint("List the members", lists=Member)
    def get(self) -> QuerySet[models.Membership]:
        return members.listed(self.access)

    @endpoint("Add someone who has an account", body=team_inputs.NewMember, returns=Member, status=201)
    def post(self, data: dict[str, Any]) -> models.Membership:
        return members.add(self.access, **data)


class OneMember(CorpusView):
    @endpoint("Change a member's role, or have them work blind", body=team_inputs.MemberChange, returns=Member)
    def patch(self, data: dict[str, Any], pk: int) -> models.Membership:
        return members.change(self.access, pk, **data)

    @endpoint("Remove a member, or leave")
    def delete(self, pk: int) -> None:
        members.remove(self.access, pk)


class Invitations(CorpusView):
    @endpoint("List the open invitations", lists=Invitation)
    def get(self) -> Response:
        return Invitation.page(self, invitations.to_corpus(self.access))

    @endpoint("Make an invitation link", body=team_inputs.NewInvitation, returns=Invitation, status=201)
    def post(self, data: dict[str, Any]) -> dict[str, Any]:
        return Invitation.of(self, invitations.invite(self.access, token=token_of(self.request), **data))


class OneInvitation(CorpusView):
    @endpoint("Withdraw an invitation")
    def delete(self, pk: int) -> None:
        invitations.withdraw(invitations.to_corpus(self.access), pk)
