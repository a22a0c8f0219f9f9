"""CPU seconds to read and write invented documents of 500 words with 10 annotations each, at two sizes."""

import io
import json
import random
import time

from corpora.formats import registry
from corpora.formats.edition import File


def documents(count, words_per_line):
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices("aeioulmnrst", k=rng.randint(2, 9))) for _ in range(5000)]
    for number in range(count):
        lines = (" ".join(rng.choices(vocabulary, k=words_per_line)) for _ in range(500 // words_per_line))
        annotations = [
            {"kind": "scd" if index % 2 else "inline", "start": index * 200, "end": index * 200 + 80, "label": "Exile"}
            for index in range(10)
        ]
        yield json.dumps({"id": f"d{number}", "text": "\n".join(lines), "annotations": annotations})


def seconds(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def main():
    for shape, words_per_line in (("prose", 100), ("verse", 7)):
        for count in (1000, 10_000):
            file = File("a.jsonl", "\n".join(documents(count, words_per_line)).encode())
            figures = {"read jsonl": seconds(registry.read_editions, file)}
            editions = registry.read_editions(file)
            text = File("a.txt", "\n\n".join(edition.text for edition in editions).encode())
            figures["read text"] = seconds(registry.read_editions, text)
            for name in registry.WRITERS:
                figures[f"write {name}"] = seconds(registry.write, name, editions, io.BytesIO(), "Corpus")
            print(f"{count:,} in {shape}:", ", ".join(f"{name} {value:.2f}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
