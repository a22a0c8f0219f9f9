"""The spaCy pipelines that the user has installed. Everything works without them."""

import json
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, NamedTuple

from models_engine.text.languages import primary_tag

# The languages that spaCy's makers publish a small pipeline for. Its name has "web" for two of them.
PUBLISHED = "ca da de el en es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk zh".split()  # noqa: SIM905
# Of several pipelines for a language, the most accurate one that is quick on a laptop.
_SIZES = ("sm", "md", "lg")


class Installed(NamedTuple):
    name: str
    version: str
    language: str
    finds_lemmas: bool
    parses: bool
    finds_names: bool


@cache
def installed() -> dict[str, Installed]:
    """By language, found without importing spaCy."""
    found = {}
    for entry in sorted(entry_points(group="spacy_models"), key=lambda entry: _rank(entry.name)):
        meta = Path(str(entry.dist.locate_file(f"{entry.module}/meta.json"))) if entry.dist else None
        if meta and meta.is_file():
            facts = json.loads(meta.read_bytes())
            parts = facts["pipeline"]
            lemmas = any("lemma" in part for part in parts)
            found[facts["lang"]] = Installed(
                entry.name, facts["version"], facts["lang"], lemmas, "parser" in parts, "ner" in parts
            )
    return found


def _rank(name: str) -> tuple[int, str]:
    size = name.rpartition("_")[2]
    return _SIZES.index(size) if size in _SIZES else -1, name


def for_language(language: str) -> Installed | None:
    return installed().get(primary_tag(language))


def has_pipeline(language: str) -> bool:
    return for_language(language) is not None


def pipeline(language: str) -> Any | None:
    """The loaded pipeline for a language tag, if there is one."""
    return _load(found.name) if (found := for_language(language)) else None


def published_name(language: str) -> str:
    """What to ask `spacy download` for. Empty if spaCy's makers have nothing for the language."""
    tag = primary_tag(language)
    return f"{tag}_core_{'web' if tag in ('en', 'zh') else 'news'}_sm" if tag in PUBLISHED else ""


@cache
def _load(name: str) -> Any:
    import spacy

    return spacy.load(name)
