"""Quality, calibration and CPU time of the commentary tagger on gold sets.

python -m tests.benchmarks.inline FOLDER... [--documents N] [--paper]

A folder holds train.jsonl.gz and test.jsonl.gz in the exchange format.
"""

import argparse
import time
from pathlib import Path

from models_engine.data import Text
from models_engine.inline.paper import WindowHmm
from models_engine.inline.tagger import WORTHWHILE, Tagger
from models_engine.learning.calibration import expected_calibration_error
from tests.models_engine.inline.editions import gold_texts, in_words


def measure(method, folder, documents):
    train, test = gold_texts(folder / "train.jsonl.gz")[:documents], gold_texts(folder / "test.jsonl.gz")
    started = time.process_time()
    model = method.fit(train)
    fitted = time.process_time()
    proposals = model.propose([Text(text.key, text.text) for text in test])
    done = time.process_time()
    scores, right = [], []
    for text, found in zip(test, proposals, strict=True):
        shown = [proposal for proposal in found if proposal.score >= WORTHWHILE or not model.calibrated]
        marked = set(in_words(text, text.comments))
        scores += [proposal.score for proposal in shown]
        right += [span in marked for span in in_words(text, [(proposal.start, proposal.end) for proposal in shown])]
    f1 = 2 * sum(right) / (len(right) + sum(len(text.comments) for text in test))
    error = f"{expected_calibration_error(scores, right):.3f}" if model.calibrated else "none"
    print(f"{folder.name:12} F1 {f1:.3f}  ECE {error:5}  fit {fitted - started:.2f} s  propose {done - fitted:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--documents", type=int)
    parser.add_argument("--paper", action="store_true")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        measure(WindowHmm if arguments.paper else Tagger, folder, arguments.documents)
