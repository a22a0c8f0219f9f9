"""Small invented corpora for the rankers."""

import io
import random

import numpy as np

from models_engine.data import Labelled, Text
from models_engine.passages import split_passages
from models_engine.text.tokens import words

SEA, WAR, LOVE = 10, 20, 30
WORDINGS = {SEA: "Seafaring", WAR: "Warfare", LOVE: "Courtship"}
THEMES = {
    SEA: words("ship oar sail wave harbour anchor mast storm keel tide"),
    WAR: words("spear shield sword helmet battle rampart arrow chariot wound siege"),
    LOVE: words("kiss garland bride longing letter blush vow sigh rose torch"),
}
FILLER = words("the and of then there came went saw old great day night man woman house road")


def text_of(key, *lines, language="en", **decisions):
    """A line is a string, or a string followed by its labels."""
    parts = [(line,) if isinstance(line, str) else line for line in lines]
    text = "\n".join(line for line, *_ in parts)
    passages = split_passages(text)
    labelled = [Labelled(*span, label) for span, (_, *labels) in zip(passages, parts, strict=False) for label in labels]
    return Text(key, text, language, passages, labelled=labelled, **decisions)


def line_on(theme, rng, noise=0.0):
    source = rng.choice(list(THEMES)) if rng.random() < noise else theme
    chosen = rng.sample(THEMES[source], 2) + rng.sample(FILLER, 5)
    rng.shuffle(chosen)
    return " ".join(chosen)


def themed_texts(count, seed=0, noise=0.0, lines=12, complete=True):
    """Each text stays on a theme for six lines. With the chance `noise`, a line has the words of any theme."""
    rng = random.Random(seed)
    texts = []
    for key in range(count):
        themes = [theme for _ in range(lines // 6) for theme in [rng.choice(list(THEMES))] * 6]
        texts.append(text_of(key, *[(line_on(theme, rng, noise), theme) for theme in themes], complete=complete))
    return texts


def reference(theme, lines=40, seed=0, noise=0.0):
    rng = random.Random(seed + theme)
    return "\n".join(line_on(theme, rng, noise) for _ in range(lines))


def stored_and_loaded(model):
    stored = io.BytesIO()
    np.savez(stored, **model.to_arrays())
    stored.seek(0)
    return type(model).from_arrays(np.load(stored, allow_pickle=False))
