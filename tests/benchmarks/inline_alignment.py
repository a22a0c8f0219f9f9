"""Exact-span F1 and CPU time of finding commentary by alignment, with a whole gold set as one edition.

python -m tests.benchmarks.inline_alignment FOLDER...

The base text is the edition without its comments: once as it is, and once without punctuation, with a letter changed
in every fifth word and with a line added now and then, as if the edition had omitted it.
"""

import random
import sys
import time
from pathlib import Path

from models_engine.inline.alignment import find_commentary
from models_engine.text.tokens import WORD
from tests.models_engine.inline.editions import base_of, gold_texts, in_words, joined, spans_of, unmarked


def disturbed(base):
    draw, words, result = random.Random(0), WORD.findall(base), []
    for word in words:
        if draw.random() < 0.2:
            place = draw.randrange(len(word))
            word = word[:place] + draw.choice(draw.choice(words)) + word[place + 1 :]
        result.append(word)
        if draw.random() < 0.004:
            result += draw.sample(words, 8)
    return " ".join(result)


if __name__ == "__main__":
    for folder in map(Path, sys.argv[1:]):
        edition = joined(gold_texts(folder / "test.jsonl.gz"))
        marked = set(in_words(edition, edition.comments))
        for name, base in (("exact", base_of(edition)), ("disturbed", disturbed(base_of(edition)))):
            started = time.process_time()
            proposals = find_commentary(unmarked(edition), base)
            seconds = time.process_time() - started
            found = set(in_words(edition, spans_of(proposals, 0)))
            f1 = 2 * len(found & marked) / (len(found) + len(marked))
            print(f"{folder.name:12} {name:10} F1 {f1:.3f}  {seconds:.2f} s")
