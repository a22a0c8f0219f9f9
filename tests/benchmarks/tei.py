"""CPU time of reading, exporting and correcting TEI: python -m tests.benchmarks.tei [MEGABYTES...]

The input is Kraus's "Die letzten Tage der Menschheit" (2.3 MB), with its body repeated to reach each size.
"""

import random
import sys
import time
from contextlib import contextmanager

from corpora.formats.edition import AnnotationData, File
from corpora.formats.tei import reader
from corpora.formats.tei.writing import correction, inline, standoff
from models_engine.text.anchoring import follow
from tests.shared_data import DATA

ANNOTATIONS_PER_MEGABYTE = 1300


@contextmanager
def timed(name):
    before = time.process_time()
    yield
    print(f"  {name}: {time.process_time() - before:.2f} s", flush=True)


def enlarged(source, megabytes):
    start, end = source.index(b"<body>") + len(b"<body>"), source.index(b"</body>")
    return source[:start] + source[start:end] * max(1, round(megabytes * 1e6 / (end - start))) + source[end:]


def measure(source):
    count = round(len(source) / 1e6 * ANNOTATIONS_PER_MEGABYTE)
    print(f"{len(source) / 1e6:.1f} MB, {count} annotations")
    with timed("read"):
        (edition,) = reader.read(File("kraus.xml", source))
    spans = [block[:2] for block in random.Random(0).sample(edition.blocks, count)]
    edition.annotations = [AnnotationData("scd", *span, label="War") for span in spans]
    with timed("stand-off export"):
        standoff.write(source, [edition])
    with timed("inline export"):
        inline.write(source, [edition])
    start = edition.blocks[len(edition.blocks) // 2].start
    with timed("correct a letter"):
        correction.splice(source, edition, start, start + 1, "#")
    corrected = edition.text.replace("Krieg ", "Kriege ")
    with timed("follow annotations through corrections everywhere"):
        follow(edition.text, corrected, spans)


if __name__ == "__main__":
    kraus = (DATA / "editions" / "kraus-letzte-tage.xml").read_bytes()
    for size in sys.argv[1:] or ["2.3", "23"]:
        measure(enlarged(kraus, float(size)))
