"""CPU time and peak memory of the commentary engine on a large corpus, made by repeating a gold set.

python -m tests.benchmarks.inline_scale FOLDER WORDS [--one-document]

Peak memory is read with `resource`, which Windows lacks.
"""

import resource
import sys
import time
from itertools import cycle
from pathlib import Path

from models_engine.inline.tagger import Tagger
from models_engine.text.tokens import WORD
from tests.models_engine.inline.editions import gold_texts, joined, unmarked

if __name__ == "__main__":
    texts, missing = [], int(sys.argv[2])
    for text in cycle(gold_texts(Path(sys.argv[1], "train.jsonl.gz"))):
        texts.append(text)
        missing -= len(WORD.findall(text.text))
        if missing <= 0:
            break
    if "--one-document" in sys.argv:
        texts = [joined(texts)]
    started = time.process_time()
    model = Tagger.fit(texts)
    fitted = time.process_time()
    count = sum(map(len, model.propose([unmarked(text) for text in texts])))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"fit {fitted - started:.1f} s  {count} proposals {time.process_time() - fitted:.1f} s  {megabytes} MB")
