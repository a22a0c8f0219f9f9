"""CPU time of comparing, merging, sharing and deleting one long invented book that two people have annotated."""

import json
import os
import random
import statistics
import time

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.test import Client  # noqa: E402

from annotator.runtime import preparing  # noqa: E402
from corpora import keys  # noqa: E402
from corpora.formats.edition import File  # noqa: E402
from corpora.models import Role, User  # noqa: E402
from corpora.services import bin, corpora  # noqa: E402
from corpora.services.accounts import members  # noqa: E402
from corpora.services.documents import importing  # noqa: E402
from corpora.services.layers import agreement, layers, merging  # noqa: E402
from corpora.services.publishing import sharing  # noqa: E402

LINES, WORDS_A_LINE, LINES_A_COMMENT = 50_000, 10, 5


def timed(name, action, rounds=1):
    times = []
    for _ in range(rounds):
        started = time.process_time()
        result = action()
        times.append(time.process_time() - started)
        assert getattr(result, "status_code", 200) == 200, name
    print(f"{name:<45}{1000 * statistics.median(times):8.0f} ms")


def annotated_twice(owner):
    rng, width = random.Random(0), 6 * WORDS_A_LINE
    text = "\n".join(" ".join(f"w{rng.randrange(10_000):04}" for _ in range(WORDS_A_LINE)) for _ in range(LINES))
    for name in ("ben", "cora"):
        members.add(owner, username=User.objects.create_user(name).username, role=Role.ANNOTATOR, blind=True)
        starts = range(0, len(text), width * LINES_A_COMMENT)
        comments = [{"kind": "inline", "start": at, "end": at + width - 1 - 6 * (rng.random() < 0.1)} for at in starts]
        line = json.dumps({"id": "book", "text": text, "complete": True, "annotations": comments})
        importing.import_file(layers.open_by_name(owner, name), File("book.jsonl", line.encode()))
    print(f"{LINES * WORDS_A_LINE:,} words, {len(comments):,} comments in each of two layers")
    return owner.documents().get()


def main():
    preparing.prepare()
    owner = corpora.create_corpus(corpora.local_owner(), name="bench")
    document = annotated_twice(owner)
    client = Client(HTTP_HOST="127.0.0.1")
    client.force_login(owner.user)

    def page(name, url):
        timed(name, lambda: client.get(url), rounds=7)

    merge = f"/c/bench/d/{document.pk}/merge/"
    timed("Measuring agreement", lambda: agreement.measure(owner))
    page("The layers page", "/c/bench/layers/")
    page("The merge page", merge)
    timed("Taking all that both agree on", lambda: merging.take_agreed(owner, document))
    page("The merge page, with the differences left", merge)
    page("Its last page", f"{merge}?page=9999")
    left = iter(merging.offered(owner, document, merging.personal_layers(owner, ["ben"])))
    timed("Taking one annotation", lambda: merging.take(owner, document, annotations=[next(left).pk]), rounds=7)
    page("A page of the read-only edition", f"/edition/{keys.key_of(sharing.share(owner))}/d/{document.pk}/?at=2000000")
    corpora.delete_corpus(owner)
    timed("Deleting the corpus for good", lambda: bin.purge_corpus(owner.user, "bench"))


if __name__ == "__main__":
    main()
