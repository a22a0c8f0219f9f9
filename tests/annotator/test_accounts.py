import io
import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db.models import F
from django.test import Client

from annotator import signin
from corpora.errors import Conflict
from corpora.keys import key_of
from corpora.models import User
from corpora.models.teams import Attempt
from corpora.services.accounts import accounts, api_tokens, invitations, reset_keys, throttle
from corpora.services.corpora import local_owner

OLD, NEW = "tityre tu patulae", "sub tegmine fagi"
NEWCOMER = {"username": "cora", "password": NEW, "again": NEW}


@pytest.fixture(autouse=True)
def quick_hashes(db, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def ben():
    return User.objects.create_user("ben", "ben@example.org", OLD)


def sign_in(password=OLD, username="ben", address="192.0.2.1", client=None):
    return (client or Client()).post("/sign-in/", {"username": username, "password": password}, REMOTE_ADDR=address)


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def is_in(client):
    return client.get("/").status_code == 200


def path_in(text):
    return re.search(r"https?://[^/]+(/[^\s\"]+)", text)[1]


def test_a_laptop_user_is_told_of_the_login_command(client):
    local_owner()
    page = client.get("/", follow=True).text
    assert " login</pre>" in page and 'type="password"' not in page
    User.objects.create_user("ben", password=OLD)
    page = client.get("/", follow=True).text
    assert " login</pre>" in page and 'type="password"' in page


@pytest.mark.parametrize("path", ["/sign-in/", "/password/forgotten/"])
def test_only_someone_at_this_computer_is_shown_its_paths(client, settings, path):
    local_owner()
    assert str(settings.DATA) in client.get(path).text
    pages = [client.get(path, REMOTE_ADDR="192.0.2.1").text]
    # Behind a proxy, every visitor may seem to come from this computer.
    settings.SITE_URL = "http://glossator.example"
    pages.append(client.get(path).text)
    for page in pages:
        assert re.findall("<pre>(.*?) admin", page) == [".venv/bin/glossator", "docker compose exec web glossator"]
        assert str(settings.DATA) not in page


def test_a_sign_in_link_works_once(client):
    printed = io.StringIO()
    call_command("login", stdout=printed)
    client.get(path_in(printed.getvalue()))
    assert is_in(client)
    assert Client().get(path_in(printed.getvalue())).status_code == 403


def test_signing_in_leads_on_but_never_to_another_site(ben):
    for target, expected in (("/bin/", "/bin/"), ("https://example.org/", "/")):
        assert Client().post(f"/sign-in/?next={target}", {"username": "BEN", "password": OLD}).url == expected


def test_a_wrong_password_and_an_unknown_name_get_the_same_answer(ben):
    answers = {sign_in("wrong", name).context["reason"].args for name in ("ben", "nobody")}
    assert answers == {("That username and password do not match.",)}


def test_guessing_is_stopped_for_a_while_without_locking_the_person_out(ben):
    guesses = [sign_in("wrong", name).status_code for name in ("ben", "Ben", "BEN", "ｂen", "beN", "bEn")]
    assert guesses == [403] * 5 + [429]
    assert sign_in().status_code == 429
    assert sign_in(address="192.0.2.2").status_code == 302
    Attempt.objects.update(created=F("created") - timedelta(minutes=throttle.MINUTES))
    assert sign_in().status_code == 302


@pytest.mark.parametrize("limit", ["FOR_AN_ACCOUNT", "FROM_AN_ADDRESS"])
def test_spreading_the_guesses_does_not_help(ben, monkeypatch, limit):
    monkeypatch.setattr(throttle, limit, 3)
    spread = "address" if limit == "FOR_AN_ACCOUNT" else "username"
    assert [sign_in("wrong", **{spread: f"192.0.2.{n}"}).status_code for n in range(4)] == [403, 403, 403, 429]


def test_signup_is_closed_unless_opened_and_never_gives_the_local_owner(client, settings):
    assert client.post("/sign-up/", NEWCOMER).status_code == 403
    settings.OPEN_SIGNUP = True
    for bad in ({"username": "owner"}, {"username": "Shared"}, {"username": "a b"}, {"again": OLD}):
        assert client.post("/sign-up/", NEWCOMER | bad).status_code in (400, 409)
    assert "too common" in client.post("/sign-up/", {"username": "cora", "password": "password"}).text
    client.post("/sign-up/", NEWCOMER)
    assert is_in(client)
    assert local_owner().username == "owner"


def test_one_command_makes_the_first_administrator(client, settings):
    settings.SITE_URL, printed = "http://glossator.example", io.StringIO()
    assert "glossator admin" in client.get("/sign-in/").text
    call_command("admin", "ada", stdout=printed)
    assert settings.SITE_URL in printed.getvalue()
    client.post(path_in(printed.getvalue()), {"password": NEW})
    assert client.get("/people/").status_code == 200
    assert local_owner() == User.objects.get()
    assert " login</pre>" not in Client().get("/sign-in/").text


def test_a_script_can_give_the_administrators_password(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{OLD}\r\n"))
    call_command("admin", "ben", "--password-stdin")
    assert sign_in().status_code == 302


def test_an_administrator_invites_someone_to_the_site(client):
    link = signed_in(local_owner()).post("/api/invitations/").json()["link"]
    client.get(path_in(link))
    client.post(path_in(link), NEWCOMER)
    assert is_in(client) and client.get("/people/").status_code == 403
    assert Client().get(path_in(link)).status_code == 404


def test_changing_a_password_needs_the_old_one_and_signs_other_browsers_out(ben):
    here, elsewhere = signed_in(ben), signed_in(ben)
    assert here.post("/password/change/", {"password": NEW}).status_code == 403
    assert here.post("/account/", {"email": "thief@example.org"}).status_code == 403
    here.post("/password/change/", {"current": OLD, "password": NEW})
    assert (is_in(here), is_in(elsewhere), sign_in(NEW).status_code) == (True, False, 302)


def test_an_administrators_link_resets_a_password_once(ben):
    elsewhere, (_, secret) = signed_in(ben), api_tokens.create(ben, "a script")
    link = path_in(signed_in(local_owner()).post(f"/people/{ben.pk}/reset-link/").text)
    assert Client().post(link, {"password": NEW}).status_code == 302
    assert Client().post(link, {"password": OLD}).status_code == 404
    assert (is_in(elsewhere), api_tokens.find(secret), sign_in(NEW).status_code) == (False, None, 302)


def test_a_link_is_mailed_only_where_there_is_mail_and_the_page_does_not_say_to_whom(ben, settings, mailoutbox):
    def ask(email):
        return Client().post("/password/forgotten/", {"email": email}, follow=True).text

    assert "sends no mail" in ask(ben.email) and not mailoutbox
    settings.EMAIL_HOST = "localhost"
    assert all("If an account has that address" in ask(email) for email in ("BEN@example.org", "no@example.org"))
    (mail,) = mailoutbox
    assert mail.to == [ben.email]
    assert Client().post(path_in(mail.body), {"password": NEW}).status_code == 302


def test_a_closed_account_has_no_way_in(ben):
    administrator, browser = local_owner(), signed_in(ben)
    key = reset_keys.key_for(ben)
    signed_in(administrator).post(f"/people/{ben.pk}/change/", {"is_active": "false"})
    assert (is_in(browser), sign_in().status_code) == (False, 403)
    assert Client().get(f"/password/reset/{key}/").status_code == 404
    assert (
        signed_in(administrator).post(f"/people/{administrator.pk}/change/", {"is_staff": "false"}).status_code == 400
    )


def set_standing(user, **flags):
    administrator, _ = User.objects.get_or_create(username="root", is_staff=True)
    assert signed_in(administrator).post(f"/people/{user.pk}/change/", flags).status_code == 302


def script(user):
    return Client(headers={"Authorization": f"Bearer {api_tokens.create(user, 'a script')[1]}"})


@pytest.mark.parametrize("how", ["on the page", "by command", "closed by an earlier release"])
def test_reopening_an_account_brings_back_only_its_password(ben, how):
    set_standing(ben, is_staff="true")
    browser, program, colleague = signed_in(ben), script(ben), User.objects.create_user("cora")
    ben.refresh_from_db()
    links = [
        f"/password/reset/{reset_keys.key_for(ben)}/",
        f"/password/reset/{accounts.reset_key_for(ben, colleague.pk)}/",
        f"/join/{key_of(invitations.invite_to_site(ben))}/",
    ]
    sign_in_link = path_in(signin.link_for(ben))
    assert [Client().get(link).status_code for link in links] == [200] * 3
    if how == "closed by an earlier release":
        User.objects.filter(pk=ben.pk).update(is_active=False)
    else:
        set_standing(ben, is_active="false")
    if how == "by command":
        call_command("admin", "ben", stdout=io.StringIO())
    else:
        set_standing(ben, is_active="true")
    assert (is_in(browser), program.get("/api/account/").status_code) == (False, 401)
    assert [Client().get(link).status_code for link in [*links, sign_in_link]] == [404, 404, 404, 403]
    sign_in(client=browser)
    assert is_in(browser)


def test_what_an_administrator_gave_out_lapses_with_the_office(ben):
    colleague = User.objects.create_user("cora")
    set_standing(ben, is_staff="true")
    link = path_in(signed_in(ben).post(f"/people/{colleague.pk}/reset-link/").text)
    invitation = path_in(signed_in(ben).post("/api/invitations/").json()["link"])
    set_standing(ben, is_staff="false")
    assert Client().get(link).status_code == 404
    set_standing(ben, is_staff="true")
    assert Client().get(invitation).status_code == 404


def test_a_password_link_cannot_be_cut_loose_from_its_giver(ben):
    token = accounts.reset_key_for(local_owner(), ben.pk).partition("-")[2]
    assert Client().get(f"/password/reset/{ben.pk}-{token}/").status_code == 404


def test_a_token_buys_no_way_of_signing_in_and_no_administrator(ben):
    administrator = local_owner()
    program, json = script(administrator), "application/json"
    refused = [
        program.post(f"/api/people/{administrator.pk}/reset-link/"),
        program.post(f"/api/people/{ben.pk}/reset-link/"),
        program.patch(f"/api/people/{ben.pk}/", {"is_staff": True}, json),
        program.patch("/api/account/", {"email": "thief@example.org"}, json),
        program.post("/api/account/password/", {"password": NEW}, json),
        program.post("/api/tokens/", {"name": "another"}, json),
    ]
    assert program.patch(f"/api/people/{ben.pk}/", {"is_active": False}, json).status_code == 200
    refused.append(program.patch(f"/api/people/{ben.pk}/", {"is_active": True}, json))
    assert [answer.status_code for answer in refused] == [403] * 7
    assert signed_in(administrator).patch(f"/api/people/{ben.pk}/", {"is_active": True}, json).status_code == 200


def test_revoking_a_token_withdraws_the_invitations_that_it_made(owner):
    User.objects.update(is_staff=True)
    program, browser = script(owner.user), signed_in(owner.user)
    made = [
        program.post("/api/invitations/"),
        program.post("/api/corpora/odes/invitations/", {"role": "owner"}),
        browser.post("/api/invitations/"),
    ]
    browser.delete(f"/api/tokens/{owner.user.tokens.get().pk}/")
    assert [Client().get(path_in(answer.json()["link"])).status_code for answer in made] == [404, 404, 200]


@pytest.mark.parametrize("how", ["link", "command"])
def test_a_new_password_works_at_once_however_often_the_old_was_mistyped(ben, monkeypatch, how):
    assert [sign_in("wrong").status_code for _ in range(6)][-1] == 429
    if how == "link":
        Client().post(f"/password/reset/{reset_keys.key_for(ben)}/", {"password": NEW})
    else:
        monkeypatch.setattr("sys.stdin", io.StringIO(NEW))
        call_command("admin", "ben", "--password-stdin", stdout=io.StringIO())
    assert sign_in(NEW).status_code == 302


@pytest.mark.parametrize(("name", "typed"), [("élise", "Élise"), ("Ольга", "ольга"), ("οδυσσευς", "ΟΔΥΣΣΕΥΣ")])
def test_capitals_make_no_difference_to_a_username_in_any_script(name, typed):
    accounts.register(accounts.prepared(username=name, password=OLD))
    assert sign_in(username=typed).status_code == 302
    with pytest.raises(Conflict, match="taken"):
        accounts.register(accounts.prepared(username=typed, password=None))
    assert [sign_in("wrong", spelling).status_code for spelling in [name, typed] * 3] == [403] * 5 + [429]


def test_two_older_accounts_that_differ_only_in_capitals_both_still_sign_in():
    passwords = {"élise": OLD, "Élise": NEW}
    for name, password in passwords.items():
        User.objects.create_user(name, password=password)
    assert [accounts.with_password(name, passwords[name], "").username for name in passwords] == list(passwords)
