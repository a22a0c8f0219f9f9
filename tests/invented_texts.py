"""Texts in an invented language, whose subjects and function words are known."""

import random
import zlib

import pytest

from models_engine.text.pipelines import has_pipeline

needs_english = pytest.mark.skipif(not has_pipeline("en"), reason="no English spaCy pipeline is installed")
FUNCTION_WORDS = ["ka", "nu", "pe", "tol"]


def words_of(subject):
    """Thirty words that begin with the subject's three letters."""
    return [subject + a + b for a in "bdgklm" for b in "aeiou"]


def text_about(*subjects, seed=0, lines=12):
    """So many lines of ten words on each subject in turn."""
    rng = random.Random(zlib.crc32(repr((subjects, seed)).encode()))
    return "\n".join(
        " ".join(rng.choice(FUNCTION_WORDS if place % 3 == 0 else words_of(subject)) for place in range(10)) + "."
        for subject in subjects
        for _ in range(lines)
    )


def texts_about(*subjects, each=10, first=0):
    return [text_about(subject, seed=seed) for subject in subjects for seed in range(first, first + each)]


def subject_of(words):
    """The one subject that all these words belong to."""
    (subject,) = {word[:3] for word in words}
    return subject
