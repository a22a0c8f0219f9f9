"""Stems, so that the forms of a word find each other."""

import threading
from collections.abc import Callable
from functools import lru_cache

import regex
import Stemmer

from models_engine.text.tokens import fold, plain_spelling

# PyStemmer takes primary tags as they are, except these: Norwegian, and earlier stages that share their endings.
_ALIASES = {"nb": "no", "nn": "no", "enm": "en", "frm": "fr", "gmh": "de", "oty": "ta"}

_LATIN_ENDINGS = """a ae am arum as e ei em erum es i ia ibus is ium o orum os u ua um us uum ius ii io iis iae iam ias
ios iorum iarum at et it ant ent unt iunt amus emus imus atis etis itis are ere ire ari eri iri atur etur itur antur
entur untur abat ebat iebat abant ebant iebant abam ebam abit ebit abunt ebunt abo ebo aui auit iuit uit auerunt erunt
erat erant auerat isse isset issent auisse aret eret iret arent erent irent eo eat eant iat iant or"""
_GREEK_ENDINGS = """α αι αιν αισ αισι αν ασ ε ει ειν εισ εν εσ εσι εσσι εων εωσ ευσ η ην ησ ησι ι ιν ισ ο οι οιν οιο οισ
οισι οισιν ον οσ ου ουσ ουν σι σιν υ υν υσ ω ων ωσ ομεν ετε ουσι ουσιν ομαι εται ομεθα εσθε ονται εσθαι ετο οντο ειται
ουνται ηται ωνται ωμεν ωσι ωσιν ουμεν ειτε"""
# Here -que belongs to the word.
_NOT_ENCLITIC = regex.compile(
    r"(at|ne|ita|us|abs|deni|undi|ubi|uti|utr\w{1,4}|uter|pler\w{1,4}|\w*cum|qu[aeiou]\w{0,4}|cui(us)?)que"
)
_SHORT_I = regex.compile(r"(?<=[аеиоуыяю])и$")
_FEMININE_PARTICIPLE = regex.compile(r"e(?=es?$)")
_SHORTEST_STEM = 2
# Where the endings are unknown, the first letters stand for the word.
_PREFIX = regex.compile(r"\X{1,6}")


def stem(folded_word: str, tag: str) -> str:
    return _stemmer(_ALIASES.get(tag, tag), threading.get_ident())(folded_word) or folded_word


@lru_cache(maxsize=256)
def _stemmer(code: str, thread: int) -> Callable[[str], str]:
    """Each thread gets its own, as a Snowball stemmer must not be used by two at once."""
    if code == "la":
        return _latin
    if code == "grc":
        return lambda word: _without_ending(word, _GREEK)
    try:
        snowball = Stemmer.Stemmer(code, 0).stemWord
    except (KeyError, UnicodeError):
        return _prefix
    # Snowball expects the marks that folding has taken off these endings.
    if code == "ru":
        return lambda word: snowball(_SHORT_I.sub("й", word))
    if code == "fr":
        return lambda word: snowball(_FEMININE_PARTICIPLE.sub("é", word))
    return snowball


_LATIN = frozenset(_LATIN_ENDINGS.split())
_GREEK = frozenset(map(fold, _GREEK_ENDINGS.split()))


def _latin(word: str) -> str:
    word = plain_spelling(word)
    if len(word) > 4 and not _NOT_ENCLITIC.fullmatch(word):
        word = word.removesuffix("que")
    return _without_ending(word, _LATIN)


def _without_ending(word: str, endings: frozenset[str]) -> str:
    cuts = range(max(_SHORTEST_STEM, len(word) - 6), len(word))
    return next((word[:cut] for cut in cuts if word[cut:] in endings), word)


def _prefix(word: str) -> str:
    match = _PREFIX.match(word)
    return match[0] if match and not word.isdigit() else word
