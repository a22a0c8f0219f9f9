"""Finding every route, and calling one without a trace."""

import io
import re
import zipfile
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from http.cookies import SimpleCookie
from unittest.mock import patch

from django.db import connection, transaction
from django.http import QueryDict
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import URLResolver, get_resolver
from rest_framework.fields import Field

from corpora.models import Job
from corpora.tasks import runner
from tests.access import rules
from tests.access.world import all_rows

PARAMETER = re.compile(r"<(?:\w+:)?\w+>")
CORPUS = re.compile(r"/(c|api/corpora)/\*/")


def routes(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + PARAMETER.sub("*", str(pattern.pattern))
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def matching(table, text, default=None):
    return next((value for pattern, value in table.items() if re.fullmatch(pattern, text)), default)


@dataclass(frozen=True)
class Call:
    method: str
    route: str

    def __str__(self):
        return f"{self.method} {CORPUS.sub('', self.route, count=1)}"

    @property
    def in_corpus(self):
        return bool(CORPUS.match(self.route))

    @property
    def who(self):
        allowed = matching(rules.WHO, str(self))
        assert allowed, f"Say in rules.WHO who may call “{self}”."
        return allowed

    @property
    def kinds(self):
        """The world's name for each id in the route."""
        kinds = [piece.split("/")[-2] for piece in self.route.split("*")[:-1]]
        if self.in_corpus:
            kinds[0] = "slug"
        if special := matching(rules.IDS, str(self)):
            kinds[-1] = special
        return kinds

    def url(self, ids):
        unknown = [kind for kind in self.kinds if kind not in ids]
        assert not unknown, f"{self.route} needs {unknown}: make one in tests/access/world.py."
        return self.route.replace("*", "{}").format(*(ids[kind] for kind in self.kinds))


@dataclass
class Answer:
    response: object
    body: bytes
    # The whole database as the request left it, if the request wrote to it.
    rows: dict | None

    @property
    def status(self):
        """Being sent to sign in counts as 401."""
        sent_away = self.response.status_code == 302 and self.response.url.startswith("/sign-in/?next=")
        return 401 if sent_away else self.response.status_code

    @property
    def text(self):
        return b"".join([self.response.serialize_headers(), *members_of(self.body).values()]).decode(errors="replace")


def members_of(data):
    if not data.startswith(b"PK"):
        return {"": data}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class Walker:
    def __init__(self, world):
        self.world = world
        self.client = Client()
        self.cookies = {"anonymous": ""}
        for name, user in world.people.items():
            (client := Client()).force_login(user)
            self.cookies[name] = client.cookies.output(header="", sep=";")
        self.rows = all_rows()

    @cache  # noqa: B019 There is one walker.
    def calls(self, route):
        """The view says which methods it takes when it is sent one that none takes."""
        probe = Call("TRACE", route)
        allowed = self.send("owner", probe, self.world.home, {}).response.get("Allow", "GET, POST")
        return [Call(method, route) for method in allowed.split(", ") if method not in ("HEAD", "OPTIONS")]

    @cache  # noqa: B019
    def fields_read(self, call):
        """The names that the view asks for, when someone who may calls it."""
        read = set()

        def noting(method):
            def note(self, given, *rest, **options):
                read.add(self.field_name if isinstance(self, Field) else given)
                return method(self, given, *rest, **options)

            return note

        with ExitStack() as stack:
            for kind, method in ((QueryDict, "__getitem__"), (QueryDict, "getlist"), (Field, "validate_empty_values")):
                stack.enter_context(patch.object(kind, method, noting(getattr(kind, method))))
            self.send(min(call.who), call, self.world.home)
        return read

    def fields(self, who, call, ids):
        extra = matching(rules.FIELDS, str(call), lambda **_: {})
        return rules.fields(ids) | extra(who=who, ids=ids, personal=self.world.personal)

    def send(self, who, call, ids, data=None, *, follow=False, inspect=False, work=False, csrf=False):
        """With `work`, the jobs that the request asked for are run too, but not retraining. All is then rolled back."""
        data = self.fields(who, call, ids) if data is None else data
        self.client.cookies = SimpleCookie(self.cookies[who])
        self.client.handler.enforce_csrf_checks = csrf
        wrote = []

        def watch(execute, sql, *rest):
            wrote.append(sql.startswith(("INSERT", "UPDATE", "DELETE")))
            return execute(sql, *rest)

        # One body serves all routes, so here the API is let off refusing the fields that it does not know.
        lenient = patch("annotator.inputs.validation._refuse_unknown")
        with transaction.atomic(), connection.execute_wrapper(watch), lenient:
            response = self._request(call, call.url(ids), data, follow)
            body = response.getvalue()
            for job in Job.objects.filter(state=Job.State.QUEUED) if work and any(wrote) else []:
                if not job.task.startswith(("suggest", "topics")):
                    runner.run(job)
            rows = all_rows() if inspect and any(wrote) else None
            transaction.set_rollback(True)
        return Answer(response, body, rows)

    def _request(self, call, url, data, follow):
        send = getattr(self.client, call.method.lower())
        plain = {name: value for name, value in data.items() if name not in ("file", "files")}
        flat = {name: value for name, value in data.items() if not isinstance(value, dict)}
        query = {name: data[name] for name in plain.keys() & flat.keys() - rules.NOT_IN_A_QUERY}
        if call.method in ("GET", "TRACE", "DELETE"):
            return send(url, query_params=query, follow=follow)
        if call.route.startswith("/api/") and not re.fullmatch(rules.UPLOADS, str(call)):
            return send(url, plain, content_type="application/json")
        body = flat if call.method == "POST" else encode_multipart(BOUNDARY, flat)
        return send(url, body, content_type=MULTIPART_CONTENT, follow=follow)
