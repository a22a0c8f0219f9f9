"""How long a save in one corpus waits while large jobs run in another: `python -m tests.benchmarks.locks.waiting`."""

import argparse
import json
import tempfile
import threading
import time
from contextlib import contextmanager
from itertools import count

from tests.benchmarks import invented
from tests.client import Client
from tests.live import Site


@contextmanager
def saving(client, title):
    waits, stop = [], threading.Event()

    def save():
        while not stop.wait(0.05):
            started = time.perf_counter()
            said = {"kind": "scd", "span": [0, 4], "wording": {"label": f"Label {next(client.numbers)}"}}
            client("POST", "annotations/", json={"document": client.document, **said})
            waits.append(time.perf_counter() - started)

    thread, started = threading.Thread(target=save), time.perf_counter()
    thread.start()
    try:
        yield
    finally:
        took = time.perf_counter() - started
        stop.set()
        thread.join()
    print(f"{title}: {took:.1f} s; the slowest of {len(waits)} saves took {max(waits, default=0):.2f} s", flush=True)


def result(client, job):
    done = client.finished(job)
    assert done["state"] == "done", done["error"]
    assert not any(arrival["error"] for arrival in done["result"].get("arrivals", [])), done["result"]
    return done["result"]


def measure(site, words, words_each):
    token = site.run("token").stdout.strip()
    client, other = Client(site, token), Client(site, token)
    other.document = result(other, other.upload({"text": "arma virumque cano"}))["arrivals"][0]["documents"][0]
    other.numbers = count()
    rows = list(invented.documents(words, words_each))
    print(f"{len(rows):,} documents, {words:,} words, {sum(len(row['annotations']) for row in rows):,} annotations")
    again = [row | {"annotations": [a | {"start": a["start"] + 1} for a in row["annotations"]]} for row in rows]
    for title, lines in (("Importing texts", rows), ("Importing as many annotations again", again)):
        data = "\n".join(map(json.dumps, lines))
        with saving(other, title):
            arrived = result(client, client("POST", "uploads/", files={"files": ("texts.jsonl", data)}))
    first = f"documents/{arrived['arrivals'][0]['documents'][0]}"
    with saving(other, "Correcting"):
        draft = result(
            client, client("POST", f"{first}/corrections/", json={"start": 0, "end": 0, "replacement": "O "})
        )
        result(client, client("POST", f"{first}/versions/{draft['version']}/apply/", json={}))
    packing = client("POST", "archive/")
    result(client, packing)
    archive = client.send("GET", f"jobs/{packing['id']}/download/").content
    with saving(other, "Restoring its archive"):
        begun = client.session.post(f"{site.url}/api/archives/", files={"file": ("a.zip", archive)}).json()
        result(Client(site, token, begun["corpus"]["slug"]), begun["job"])
    with saving(other, "Deleting a document for good"):
        client("DELETE", f"{first}/")
        client("DELETE", f"bin/{first.removeprefix('documents/')}/")
    with saving(other, "Deleting a corpus for good"):
        client.session.delete(f"{site.url}/api/corpora/{begun['corpus']['slug']}/").raise_for_status()
        client.session.delete(f"{site.url}/api/bin/{begun['corpus']['slug']}/").raise_for_status()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--words-each", type=int, default=1_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, (site := Site(folder)).serving():
        measure(site, options.words, options.words_each)


if __name__ == "__main__":
    main()
