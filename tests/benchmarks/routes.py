"""Times the requests to the corpus "bench" in $GLOSSATOR_DATA, through the whole of Django. See site.py."""

import os
import re
import sys
import time
from collections import defaultdict

import django
import numpy as np

from annotator.cli import configure

configure()
django.setup()

from django.db import connection  # noqa: E402
from django.test import Client  # noqa: E402
from django.urls import URLResolver, get_resolver  # noqa: E402

from annotator.runtime import preparing  # noqa: E402
from corpora.access import open_corpus  # noqa: E402
from corpora.models import Job  # noqa: E402
from corpora.services import corpora  # noqa: E402
from corpora.services.texts import quotes  # noqa: E402
from corpora.tasks import runner  # noqa: E402
from corpora.tasks.queue import jobs_of  # noqa: E402
from tests.benchmarks.site import print_usage  # noqa: E402

ROUNDS = 20
API = "/api/corpora/bench/"
# Downloads grow with what they hold.
UNBOUNDED = re.compile(r"download|schema|sign-|export/skos")


def routes(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


class Bench:
    def __init__(self):
        preparing.prepare()
        self.access = open_corpus(corpora.local_owner(), "bench")
        self.client = Client(HTTP_HOST="127.0.0.1")
        self.client.force_login(self.access.user)
        self.random = np.random.default_rng(0)
        self.times = defaultdict(list)
        self.documents = list(self.access.documents())

    def send(self, name, method, address, data=None):
        started, cpu = time.perf_counter(), time.thread_time()
        response = getattr(self.client, method)(
            address, data, **{"content_type": "application/json"} if method != "get" else {}
        )
        if response.status_code < 400:
            self.times[f"{method.upper()} {name}"].append((time.perf_counter() - started, time.thread_time() - cpu))
        assert response.status_code < 500, address
        return response

    def read_everything(self):
        document = self.documents[self.random.integers(len(self.documents))]
        at = int(self.random.integers(document.version.length - 200))
        words = re.findall(r"\S{1,12}", quotes.text_at(document.version_id, (at, at + 200)))
        annotation = self.access.annotations().filter(document=document, kind="scd").exclude(start=None).first()
        ids = {
            "d": document.pk,
            "documents": document.pk,
            "annotations": annotation.pk,
            "descriptions": annotation.description_id,
            "dictionaries": self.access.corpus.dictionaries.first().pk,
            "jobs": jobs_of(self.access).first().pk,
        }
        text = words[2][:2] if document.language == "lzh" else words[2]
        query = {"at": at, "start": at, "end": at + 150, "citation": "20", "places": f"{document.pk}:{at}:{at + 50}"}
        for route in routes():
            address = re.sub(
                r"([\w-]+)/<int:pk>", lambda m: f"{m[1]}/{ids.get(m[1], '<>')}", route.replace("<str:slug>", "bench")
            )
            if "<" not in address and not UNBOUNDED.search(address):
                self.send(
                    route,
                    "get",
                    address,
                    {"text": text} if "search" in route else query if re.search("pk>|quotes", route) else {},
                )
        for order in ("confident", "useful"):
            self.send(f"/c/<str:slug>/review/?order={order}", "get", "/c/bench/review/", {"order": order})
        self.send(
            "/c/<str:slug>/search/?within=commentary", "get", "/c/bench/search/", {"text": text, "within": "commentary"}
        )

    def decide(self):
        document = self.documents[self.random.integers(len(self.documents))].pk
        found = self.client.get(f"{API}suggestions/", {"document": document, "limit": 2, "offset": 1}).json()["results"]
        for verdict, item in zip(("accept", "reject"), found, strict=False):
            body = {"verdict": verdict, "tokens": [item["token"]], "reading": True}
            self.send(verdict, "post", f"{API}decisions/", body)
            self.send("undo", "post", f"{API}decisions/undo-latest/", {"document": document})
        body = {"document": document, "kind": "scd", "span": [0, 9], "wording": {"label": "Bench"}}
        added = self.send("annotate", "post", f"{API}annotations/", body).json()
        self.send("edit", "patch", f"{API}annotations/{added['id']}/", {"span": [0, 12]})
        self.send("remove", "delete", f"{API}annotations/{added['id']}/")

    def job(self, name, route, body=None):
        """In a process of its own, to know its memory. With it run the jobs that it queues, except suggestions."""
        Job.objects.filter(state=Job.State.QUEUED).delete()
        response = self.client.post(API + route, body or {}, content_type="application/json")
        assert response.status_code == 202, response.text
        connection.close()
        if not (child := os.fork()):
            queued = (
                Job.objects.filter(state=Job.State.QUEUED).exclude(task__in=["suggest", "suggest-part"]).order_by("id")
            )
            while job := queued.first():
                runner.run(job)
            os._exit(0)
        print_usage(f"job     {name}", child)
        job = Job.objects.get(pk=response.json()["id"])
        assert job.state == Job.State.DONE, job.error
        return job.result

    def run_jobs(self):
        document = self.documents[0]
        correction = {"start": 0, "end": 1, "replacement": "x"}
        draft = self.job("preview a correction", f"documents/{document.pk}/corrections/", correction)["version"]
        self.job("apply it", f"documents/{document.pk}/versions/{draft}/apply/")
        self.job("archive", "archive/")
        self.job("topics", "topic-model/")
        self.job("first descriptions", "first-descriptions/groups/")
        self.job("check a text", "checks/", {"text": quotes.text_at(document.version_id, (0, 4000))})
        self.job("evaluate", "evaluations/")
        self.documents = list(self.access.documents())

    def report(self):
        # The first round pays for imports and templates.
        figures = {name: np.percentile(times[1:] or times, 95, axis=0) * 1000 for name, times in self.times.items()}
        for name, (wall, cpu) in sorted(figures.items(), key=lambda item: -item[1][1]):
            print(f"  p95 {wall:7.0f} ms {cpu:7.0f} ms CPU  {name}")


if __name__ == "__main__":
    bench = Bench()
    if "--jobs" in sys.argv:
        bench.run_jobs()
    for _ in range(ROUNDS + 1):
        bench.read_everything()
        bench.decide()
    bench.report()
