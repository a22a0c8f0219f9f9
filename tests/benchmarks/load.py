"""A server under load, on loopback. It runs on PostgreSQL and Redis under `.ci/services`, and else on SQLite.

python -m tests.benchmarks.load reviewers [--seconds 120] [--pages]
python -m tests.benchmarks.load workers [--words 2000000]
python -m tests.benchmarks.load start
"""

import argparse
import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.benchmarks import invented
from tests.client import Client, session, until
from tests.live import Site

REVIEWERS = 20
JOIN = f"""
from corpora.models import Corpus, Role, User
from corpora.services.accounts import api_tokens
corpus = Corpus.objects.get()
for number in range({REVIEWERS}):
    user = User.objects.create_user(f"reviewer-{{number}}")
    corpus.memberships.create(user=user, role=Role.ANNOTATOR, layer=corpus.layers.get())
    print(api_tokens.create(user, "Load")[1])
"""


class Others:
    """How many cores the rest of the machine used meanwhile, without which a timing says little."""

    def __init__(self):
        self.started, self.used = time.monotonic(), self._used()

    @staticmethod
    def _used():
        own = {process.pid for process in [psutil.Process(), *psutil.Process().children(recursive=True)]}
        total = psutil.cpu_times()
        ours = [p for p in psutil.process_iter(["name", "cpu_times"]) if p.pid in own or p.info["name"] == "postgres"]
        return sum(total[:3]) - sum(sum(process.info["cpu_times"][:4]) for process in ours)

    def __str__(self):
        return f"other programs used {(self._used() - self.used) / (time.monotonic() - self.started):.2f} cores"


def review(client, document, waiting, began, seconds, pages):
    """Each delay counts from when the decision was due, so a slow answer cannot hide the ones it held up."""
    delays, decisions, errors, phase = [], [], [], random.Random(document).random()
    for second, suggestion in enumerate(waiting[:seconds]):
        due = began + second + phase
        time.sleep(max(due - time.monotonic(), 0))
        verdict = {"verdict": "accept" if second % 4 else "reject", "tokens": [suggestion["token"]], "reading": True}
        response = client.send("POST", "decisions/", json=verdict)
        delays.append(time.monotonic() - due)
        decisions.append(response.json()["id"]) if response.ok else errors.append(response.text)
        if pages:
            around = {"start": max(suggestion["start"] - 1500, 0), "end": suggestion["end"] + 1500, "suggestions": "no"}
            client("GET", f"documents/{document}/margin/", params=around)
            client("GET", f"documents/{document}/status/")
    return delays, decisions, errors


def reviewers(site, options):
    rows = invented.documents(200_000, 10_000, annotated=0.5)
    site.run("import", "load", *invented.write(rows, site.folder))
    tokens = site.run("shell", "-v0", "-c", JOIN).stdout.split()
    with site.serving(), ThreadPoolExecutor(REVIEWERS) as people:
        watcher = Client(site, tokens[0], "load")
        watcher.settle()
        documents = [document["id"] for document in watcher.all("documents/")]
        queues = [watcher.all("suggestions/", document=document) for document in documents]
        assert min(map(len, queues)) >= options.seconds, "too few suggestions to decide"
        began, others, training = time.monotonic() + 1, Others(), []
        work = [
            people.submit(review, Client(site, token, "load"), document, waiting, began, options.seconds, options.pages)
            for token, document, waiting in zip(tokens, documents, queues, strict=True)
        ]
        job = None
        while not all(person.done() for person in work):
            # Besides the retraining that the decisions themselves cause, a corpus-wide run is always under way.
            if not job or job["state"] not in ("queued", "running"):
                job = watcher("POST", "suggestions/", json={"kind": "scd"})
            time.sleep(0.5)
            job = watcher("GET", f"jobs/{job['id']}/")
            training.append(job["state"] != "queued")
        others = str(others)
        delays, decisions, errors = ([x for person in work for x in person.result()[part]] for part in range(3))
        lost = set(decisions) - {decision["id"] for decision in watcher.all("decisions/")}
        failed = [job["error"] for job in watcher.all("jobs/") if job["state"] == "failed"]
    cuts = [1000 * cut for cut in statistics.quantiles(delays, n=100)]
    print(f"{len(decisions)} decisions, {len(errors)} errors, {len(lost)} lost, {len(failed)} failed jobs")
    print(f"p50 {cuts[49]:.0f} ms, p95 {cuts[94]:.0f} ms, p99 {cuts[98]:.0f} ms, most {1000 * max(delays):.0f} ms")
    print(
        f"a corpus-wide run for {statistics.mean(training):.0%} of the time; {others}",
        *errors[:3],
        *failed[:3],
        sep="\n",
    )


def workers(site, options):
    """A new text outdates every model, so each run is training and then suggestions for the whole corpus."""
    annotated = [row | {"id": f"known-{row['id']}"} for row in invented.documents(10_000, 5000, annotated=1)]
    rest = invented.documents(options.words, 5000, annotated=0)
    site.run("import", "load", *invented.write([*annotated, *rest], site.folder))
    token, site.worker_count, seconds = site.run("token").stdout.strip(), 0, {}
    with site.serving("--no-worker"):
        client = Client(site, token, "load")
        for count in (1, 2):
            site.workers.append(site.spawn("worker"))
            # The first run of each setting loads the libraries, and is not counted.
            for run in range(1 + options.runs):
                client.settle()
                others = Others()
                client.finished(client.upload({"text": f"Run {run} on {count}."}))
                began = time.monotonic()
                job = next(job for job in client.all("jobs/") if job["task"] == "suggest")
                while (job := client("GET", f"jobs/{job['id']}/"))["state"] in ("queued", "running"):
                    time.sleep(0.25)
                assert job["state"] == "done", job["error"]
                seconds.setdefault(count, []).append(time.monotonic() - began)
                print(f"{count} worker(s): {seconds[count][-1]:.1f} s; {others}", flush=True)
        print(client("GET", "suggestions/", params={"limit": 1})["count"], "open suggestions")
    print(f"two are {statistics.median(seconds[1][1:]) / statistics.median(seconds[2][1:]):.2f} times as fast as one")


def start(site, options):
    site.run("login")
    others, commands, pages = Others(), [], []
    for _ in range(5):
        began = time.monotonic()
        site.run("login")
        commands.append(time.monotonic() - began)
        began = time.monotonic()
        with site.serving() as link:
            assert "Your corpora" in until(lambda link=link: session("").get(link)).text
            pages.append(time.monotonic() - began)
            time.sleep(4)
            web = psutil.Process(site.process.pid)
            megabytes = [process.memory_info().rss >> 20 for process in [web, *web.children()]]
    print(f"login {statistics.median(commands):.2f} s, first page {statistics.median(pages):.2f} s; {others}")
    print(f"idle web process {megabytes[0]} MB, worker's processes {megabytes[1:]} MB")


def main():
    parts = {part.__name__: part for part in (reviewers, workers, start)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--pages", action="store_true", help="after each decision, refresh as the reader does")
    parser.add_argument("--words", type=int, default=2_000_000)
    parser.add_argument("--runs", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder)
        site.worker_options = []
        parts[options.part](site, options)


if __name__ == "__main__":
    main()
