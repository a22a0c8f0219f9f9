"""How long large changes to a vocabulary and a dictionary take, and how long a save in another corpus waits for them.

    GLOSSATOR_DATA=EMPTY_FOLDER python -m tests.benchmarks.locks.lexicon FILE.ttl

`tests.benchmarks.vocabularies` writes such a file.
"""

import multiprocessing
import os
import sys
import time
from pathlib import Path

import django

ENTRIES = 100_000


def set_up():
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    django.setup()


def keep_saving(longest):
    set_up()
    from corpora.access import open_corpus
    from corpora.models import User
    from corpora.services.annotations import annotating

    access = open_corpus(User.objects.get(), "other")
    document = access.documents().get()
    annotation = annotating.annotate(access, document, kind="inline", span=(0, 3))
    while True:
        started = time.perf_counter()
        annotating.edit(access, annotation.pk, date=str(started))
        longest.value = max(longest.value, time.perf_counter() - started)
        time.sleep(0.05)


def steps(access, turtle):
    from corpora.formats.edition import File
    from corpora.services.dictionaries import dictionaries
    from corpora.services.history import history
    from corpora.services.vocabularies import vocabularies

    def bring(data):
        return lambda: vocabularies.import_file(access, File("large.ttl", data))

    def on_vocabulary(job, **given):
        return lambda: job(access, progress=None, pk=access.corpus.vocabularies.get().pk, **given)

    def undo():
        history.undo(access, access.decisions()[0])

    rows = (f"word{number}x,{'a sense of it; ' * 12}{number},form{number}x" for number in range(ENTRIES))
    table = File("large.csv", "\n".join(["headword,definition,forms", *rows]).encode())
    changed = turtle.replace(b"skos:altLabel ", b'skos:definition "Something new."@en ; skos:prefLabel "novum"@la, ')
    return [
        ("import the vocabulary", bring(turtle)),
        ("undo that", undo),
        ("redo it", undo),
        ("import it with every concept changed", bring(changed)),
        ("relabel", on_vocabulary(vocabularies.relabel_job, language="la")),
        ("undo that", undo),
        ("remove", on_vocabulary(vocabularies.remove_job)),
        ("undo that", undo),
        ("import the dictionary", lambda: dictionaries.import_entries(access, table, name="Large")),
        ("undo that", undo),
        ("redo it", undo),
        ("delete it", lambda: dictionaries.delete(access, access.corpus.dictionaries.get())),
        ("undo that", undo),
    ]


def main():
    set_up()
    from django.core.management import call_command

    from corpora.formats.edition import File
    from corpora.models import User
    from corpora.services import corpora
    from corpora.services.documents import importing

    call_command("migrate", verbosity=0)
    user = User.objects.create_user("ada")
    access, other = (corpora.create_corpus(user, name=name) for name in ("large", "other"))
    importing.import_file(other, File("text.txt", b"one two three"))
    spawning = multiprocessing.get_context("spawn")
    longest = spawning.Value("d", 0.0)
    spawning.Process(target=keep_saving, args=[longest], daemon=True).start()
    while not longest.value:
        time.sleep(0.1)
    for name, step in steps(access, Path(sys.argv[1]).read_bytes()):
        longest.value, started, used = 0, time.perf_counter(), time.process_time()
        step()
        took, used = time.perf_counter() - started, time.process_time() - used
        time.sleep(0.3)
        print(f"{name}: {took:.1f} s ({used:.1f} s of CPU); the longest save took {longest.value:.2f} s", flush=True)


if __name__ == "__main__":
    main()
