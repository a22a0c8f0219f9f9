"""Matching 40,000 concepts against a million words, in CPU seconds.

    python -m tests.benchmarks.vocabularies [FILE.ttl]    with a file name, also writes the vocabulary there

The words are Usenet posts. The labels are words and phrases cut from them, so matches are unusually dense.
"""

import gzip
import random
import sys
import time
from collections import Counter
from pathlib import Path

from corpora.formats.lexical.concepts import ALTERNATIVE, ConceptData, LabelData, VocabularyData
from models_engine.data import Text
from models_engine.passages import split_passages
from models_engine.subjects.matching import Label
from models_engine.subjects.model import SubjectModel
from models_engine.subjects.thesaurus import Thesaurus
from models_engine.subjects.weights import Weights
from models_engine.text.tokens import word_spans, words
from tests.shared_data import DATA

CONCEPTS, WORDS = 40_000, 1_000_000
# No thesaurus lists the commonest words of a language.
STOP_WORDS = 300


def million_words():
    files = sorted((DATA / "dictionary/20-newsgroups/train").glob("*.gz"))
    text = "\n".join(gzip.decompress(path.read_bytes()).decode() for path in files)
    return text[: word_spans(text)[WORDS - 1][1]]


def invent_thesaurus(text):
    """Two labels a concept, a third of them single words; a tree with eight branches, and cross-references."""
    rng, running = random.Random(0), words(text)
    common = {word for word, _ in Counter(running).most_common(STOP_WORDS)}
    pools = [
        sorted({" ".join(run) for run in zip(*(running[i:] for i in range(size)), strict=False) if _fits(run, common)})
        for size in (1, 2, 3)
    ]
    names = [name for pool in pools for name in rng.sample(pool, 2 * CONCEPTS // 3 + 1)]
    rng.shuffle(names)
    labels = [Label(number % CONCEPTS, name, "en") for number, name in enumerate(names[: 2 * CONCEPTS])]
    related = [tuple(rng.sample(range(CONCEPTS), 2)) for _ in range(CONCEPTS // 2)]
    return Thesaurus(labels, [(concept, concept // 8) for concept in range(8, CONCEPTS)], related)


def _fits(run, common):
    return all(word.isalpha() for word in run) and not {run[0], run[-1]} & common


def write_skos(thesaurus, path):
    from corpora.formats.lexical import skos

    concepts = [ConceptData(f"urn:example:{number}") for number in range(CONCEPTS)]
    for number, name, language in thesaurus.labels:
        own = concepts[number].labels
        own.append(LabelData(name, language, ALTERNATIVE) if own else LabelData(name, language))
    for relation in ("broader", "related"):
        for source, target in getattr(thesaurus, relation):
            getattr(concepts[source], relation).append(concepts[target].uri)
    with path.open("wb") as out:
        skos.write([VocabularyData("Invented", "urn:example:all", concepts)], "text/turtle", out)


def main():
    text = million_words()
    thesaurus, document = invent_thesaurus(text), Text(1, text, "en", split_passages(text))
    start = time.process_time()
    (proposals,) = SubjectModel(thesaurus, Weights()).propose([document])
    print(f"{time.process_time() - start:.1f} s to index, match and explain: {len(proposals):,} suggestions")
    if sys.argv[1:]:
        write_skos(thesaurus, Path(sys.argv[1]))


if __name__ == "__main__":
    main()
