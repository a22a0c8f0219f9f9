"""How long a save in one corpus waits behind each kind of job in another, on a live site with the embedded database.

    python -m tests.benchmarks.locks.write_lock [KIND...] [--scale FACTOR]

"Held" is the longest that any one transaction kept the write lock. Its CPU time is the figure to trust on a busy
machine. The status is 1 if a save failed or took over half a second.
"""

import argparse
import json
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import requests

from tests.benchmarks import invented
from tests.benchmarks.timed_database import LOG
from tests.client import Client, until
from tests.live import MANAGE, Site

LIMIT = 0.5
PAUSE = 0.05
PENDING = ("queued", "running")
KINDS = {}


def kind(method):
    """A generator: it prepares, yields, and then does what is to be timed."""
    KINDS[method.__name__.replace("_", "-")] = method
    return method


def done(client, job):
    finished = until(lambda: (now := client("GET", f"jobs/{job['id']}/"))["state"] not in PENDING and now, 900)
    assert finished["state"] == "done", finished
    assert not any(arrival["error"] for arrival in finished["result"].get("arrivals", [])), finished
    return finished["result"]


def run(client, method, path, **options):
    """Waits for the job, if the request starts one."""
    answer = client.send(method, path, **options)
    assert answer.ok, answer.text
    return done(client, answer.json()) if answer.status_code == 202 else None


def first_document(client):
    return client("GET", "documents/")["results"][0]["id"]


def pending(client):
    return [job for job in client("GET", "jobs/")["results"] if job["state"] in PENDING]


def stop_learning(client):
    """Suggestions follow most changes. They are a kind of their own, and would be charged to the next."""
    while jobs := pending(client):
        for job in jobs:
            if job["task"].startswith("suggest"):
                client("DELETE", f"jobs/{job['id']}/")
        time.sleep(0.1)


class Jobs:
    """Each input is made when a kind first needs it, so that any kind can run alone."""

    def __init__(self, site, token, scale):
        self.site, self.token, self.scale = site, token, scale
        self.clients, self.filled = [], {}

    def size(self, full):
        return int(full * self.scale)

    def corpus(self):
        self.clients.append(Client(self.site, self.token))
        return self.clients[-1]

    def corpus_with(self, file, path, **fields):
        if file not in self.filled:
            self.filled[file] = self.corpus()
            run(self.filled[file], "POST", path, files={"files": file}, data=fields)
        return self.filled[file]

    @cached_property
    def long_text(self):
        words = self.size(500_000)
        return "long.jsonl", json.dumps(next(invented.documents(words, words, annotated=0.5)))

    @cached_property
    def short_texts(self):
        rows = invented.documents(self.size(5000) * 60, 60, annotated=0.3)
        return "short.jsonl", "\n".join(map(json.dumps, rows))

    @cached_property
    def concepts(self):
        lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> .", "@prefix : <urn:example:> ."]
        for n in range(self.size(40_000)):
            parent = f"; skos:broader :c{n // 8}" if n >= 8 else ""
            lines.append(f':c{n} a skos:Concept; skos:prefLabel "res {n}"@la; skos:altLabel "causa {n}"@la {parent} .')
        return "concepts.ttl", "\n".join(lines)

    def long(self):
        return self.corpus_with(self.long_text, "uploads/")

    def many(self):
        return self.corpus_with(self.short_texts, "uploads/")

    def thesaurus(self):
        return self.corpus_with(self.concepts, "vocabularies/", language="la")

    def studied(self):
        if self.many().send("GET", "topic-model/").status_code == 404:
            run(self.many(), "POST", "topic-model/")
        return self.many()

    @kind
    def idle(self):
        yield
        time.sleep(2)

    @kind
    def large_text(self):
        assert self.long_text
        yield
        self.long()

    @kind
    def many_documents(self):
        assert self.short_texts
        yield
        self.many()

    @kind
    def suggestions(self):
        client = self.long()
        document = first_document(client)
        yield
        # The second run replaces the first. Meanwhile, decisions give publishing something to catch up with.
        for number in range(2):
            save(client, document, number)
            first = client("GET", "jobs/")["results"][0]["id"]
            until(lambda first=first: all(j["task"] != "suggest-open" or j["id"] > first for j in pending(client)), 900)

    @kind
    def topics(self):
        client = self.many()
        yield
        for count in (20, 30):
            run(client, "POST", "topic-model/", json={"topic_count": count})

    @kind
    def topics_of_new_texts(self):
        client = self.studied()
        rows = [row | {"id": f"new-{row['id']}"} for row in invented.documents(self.size(1000) * 60, 60, annotated=0)]
        yield
        done(client, client.upload(*rows))
        stop_learning(client)

    @kind
    def name_network(self):
        client = self.studied()
        words = json.loads(self.short_texts[1].partition("\n")[0])["text"].split()
        client("POST", "name-lists/", json={"category": "People", "names": words})
        yield
        run(client, "POST", "name-network/")

    @kind
    def first_descriptions(self):
        client = self.many()
        yield
        run(client, "POST", "first-descriptions/groups/")

    @kind
    def borrowing(self):
        client, source = self.many(), self.long()
        yield
        run(client, "POST", "borrowing/", json={"source": source.slug})

    @kind
    def check(self):
        client, words = self.many(), self.size(50_000)
        text = next(invented.documents(words, words))["text"]
        yield
        run(client, "POST", "checks/", files={"files": ("new.txt", text)})

    @kind
    def tidying(self):
        slug, count = self.corpus().slug, self.size(30_000)
        self.site.run("shell", "-v0", "-c", OLD_JOBS.format(slug=slug, count=count))
        yield
        self.site.run("shell", "-v0", "-c", "from corpora.services import tidying; tidying.tidy()")

    @kind
    def correction(self):
        client = self.long()
        document = f"documents/{first_document(client)}"
        yield
        draft = run(client, "POST", f"{document}/corrections/", json={"start": 0, "end": 1, "replacement": "xx"})
        run(client, "POST", f"{document}/versions/{draft['version']}/apply/")

    @kind
    def archive(self):
        client = self.long()
        yield
        job = client("POST", "archive/")
        done(client, job)
        packed = client.send("GET", f"jobs/{job['id']}/download/").content
        restoring = client.session.post(f"{self.site.url}/api/archives/", files={"file": ("corpus.zip", packed)}).json()
        self.clients.append(Client(self.site, self.token, restoring["corpus"]["slug"]))
        done(self.clients[-1], restoring["job"])

    @kind
    def vocabulary(self):
        assert self.concepts
        yield
        self.thesaurus()

    @kind
    def remove_vocabulary(self):
        client = self.thesaurus()
        yield
        run(client, "DELETE", f"vocabularies/{client('GET', 'vocabularies/')['results'][0]['id']}/")

    @kind
    def dictionary(self):
        client = self.corpus()
        entries = "".join(f"verbum{n}\tthe sense of the word numbered {n}\n" for n in range(self.size(100_000)))
        yield
        file = ("lexicon.tsv", f"headword\tdefinition\n{entries}")
        run(client, "POST", "uploads/", files={"files": file}, data={"purpose": "entries"})

    @kind
    def delete_for_good(self):
        long, many = self.long(), self.many()
        document = first_document(long)
        yield
        run(long, "DELETE", f"documents/{document}/")
        run(long, "DELETE", f"bin/{document}/")
        run(many, "DELETE", "")
        self.clients.remove(many)
        many.session.delete(f"{self.site.url}/api/bin/{many.slug}/").raise_for_status()


OLD_JOBS = """
from datetime import timedelta
from django.utils import timezone
from corpora.models import Job, Layer, User
same = dict(layer=Layer.objects.get(corpus__slug="{slug}"), user=User.objects.get(), task="suggest", state="done")
due = timezone.now() - timedelta(days=2)
Job.objects.bulk_create(Job(**same, key=number, due=due) for number in range({count}))
"""


def save(client, document, number):
    body = {"document": document, "kind": "scd", "span": [0, 5], "wording": {"label": f"Saved {number}"}}
    return client("POST", "annotations/", json=body)


class Scholar:
    """Saves one annotation after another in a small corpus of her own."""

    def __init__(self, site, token):
        self.client, self.saved = Client(site, token), 0
        done(self.client, self.client.upload({"text": "Arma virumque cano"}))
        self.document = first_document(self.client)

    def _save(self):
        self.saved, started = self.saved + 1, time.perf_counter()
        try:
            save(self.client, self.document, self.saved)
        except (AssertionError, requests.RequestException):
            return float("inf")
        return time.perf_counter() - started

    @contextmanager
    def saving(self):
        waits, stop = [], threading.Event()

        def keep_saving():
            while not stop.wait(PAUSE):
                waits.append(self._save())

        thread = threading.Thread(target=keep_saving)
        thread.start()
        try:
            yield waits
        finally:
            stop.set()
            thread.join()


def measure(name, jobs, scholar, log):
    steps = KINDS[name](jobs)
    next(steps)
    for client in jobs.clients:
        stop_learning(client)
    before, started = log.stat().st_size, time.perf_counter()
    with scholar.saving() as waits:
        next(steps, None)
    holds = [line.split() for line in log.read_bytes()[before:].decode().splitlines()]
    held = max(float(wall) for wall, _, _ in holds)
    cpu, module = max((float(cpu), module) for _, cpu, module in holds)
    seconds, longest = time.perf_counter() - started, max(waits)
    print(f"{name:<22}{seconds:8.1f}{len(waits):8}{longest:14.2f}{held:8.2f}{cpu:10.2f}  {module}", flush=True)
    return longest


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of every input")
    options = parser.parse_args()
    if unknown := set(options.kinds) - set(KINDS):
        parser.error(f"no such kind: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, DATABASE_URL="", CELERY_BROKER_URL="", PYTHONPATH=str(Path(MANAGE[1]).parent))
        site.environment["DJANGO_SETTINGS_MODULE"] = "tests.benchmarks.timed_database.settings"
        token = site.run("token").stdout.strip()
        with site.serving():
            jobs, scholar, log = Jobs(site, token, options.scale), Scholar(site, token), site.folder / "data" / LOG
            print(f"{'':<22}{'seconds':>8}{'saves':>8}{'longest save':>14}{'held':>8}{'held, CPU':>10}  by")
            waits = [measure(name, jobs, scholar, log) for name in KINDS if name in (options.kinds or KINDS)]
    sys.exit(max(waits) > LIMIT)


if __name__ == "__main__":
    main()
