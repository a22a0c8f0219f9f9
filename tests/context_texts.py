"""Made-up texts with a subject and a phrasing of their own."""

import random

SEA = "ship sail wave harbour anchor storm oar island mast gull tide rope", "the {} of the {} was near a {} and the {}"
FIELD = "barley plough oxen furrow sickle meadow sheaf barn seed orchard vine hedge", SEA[1]
LAW = (
    "plaintiff deed witness verdict statute tenant lease oath fine court writ heir",
    "a and {} was the of {} {} near {}",
)


def lines(kind, seed, count=24):
    """Each line has rare words too, as real ones do, so that no two are alike."""
    rng, (nouns, pattern) = random.Random(f"{kind}{seed}"), kind
    rare = [noun + ending for noun in nouns.split() for ending in ("ek", "om", "ur", "ax", "iv", "op", "ub", "az")]
    return [pattern.format(*(rng.choice(words) for words in (nouns.split(), rare) * 2)) + "." for _ in range(count)]


def text(kind, seed, count=24):
    return "\n".join(lines(kind, seed, count))


def corpus():
    return [text(kind, seed) for kind in (SEA, FIELD) for seed in range(6)]


def described(kind, seed, label, count=24):
    """A line of the exchange format in which every passage has the label."""
    annotations, start = [], 0
    for line in lines(kind, seed, count):
        annotations.append({"kind": "scd", "start": start, "end": start + len(line), "label": label})
        start += len(line) + 1
    return {"text": text(kind, seed, count), "annotations": annotations}


OVID = {"kind": "scd", "triple": ["Ovid", "exiled to", "Tomis"]}
LIFE = "Augustus sent Ovid away to Tomis on the Black Sea, where the poet wrote letters of sorrow."
LETTER = "In Tomis by the Black Sea the winter is long, writes Ovid in one of his letters of sorrow."
BEES = "Bees gather thyme for their hives when spring returns."
