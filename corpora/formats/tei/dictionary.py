"""Dictionaries in TEI: FreeDict, TEI Lex-0, and Perseus's `entryFree` with Greek in Beta Code."""

import re
import unicodedata
from collections.abc import Iterator

from corpora.formats.common import safe_xml
from corpora.formats.common.safe_xml import Element
from corpora.formats.edition import EntryData, File, FormatError
from corpora.formats.tei.betacode import BETA_CODE, to_greek
from corpora.formats.tei.elements import XML_LANG, chosen_reading, name_of, names

_ENTRIES = ("{*}entry", "{*}entryFree", "{*}re")
_GRAMMAR = names("gramGrp gram pos gen itype iType")
_OWN_LINE = names("sense entry re hom")
_LISTED = names("cit trans def form orth quote")
# Within a word, these are no break.
_TYPOGRAPHY = names("hi emph seg g c pc oRef ex supplied unclear")
# Stands for a line break until the source's own white space has been collapsed.
_BREAK = "\0"
_SPACE_AT_PUNCTUATION = re.compile(r"(?<=[(\[]) | (?=[,;:)\]]|\.(?! ?\.))")
_PARTIAL = re.compile(r"^[-‑–~]|[-‑–~]$")


def read(file: File) -> list[EntryData]:
    """Entries within entries are found under their own headwords too."""
    root = safe_xml.parse(file.data)
    _spell_out_greek(root)
    entries = [entry for entry in map(_entry, root.iter(*_ENTRIES)) if entry]
    if not entries:
        raise FormatError("This file has no dictionary entries: no <entry> or <entryFree> with a headword in <orth>.")
    return entries


def _spell_out_greek(root: Element) -> None:
    for element in root.xpath("//*[@lang = $greek or @xml:lang = $greek]", greek=BETA_CODE):
        _convert(element)


def _convert(element: Element) -> None:
    element.text = to_greek(element.text or "")
    for child in element:
        if name_of(child) and not _language(child) and name_of(child) not in ("bibl", "note"):
            _convert(child)
        child.tail = to_greek(child.tail or "")


def _language(element: Element) -> str:
    return element.get("lang") or element.get(XML_LANG, "")


def _entry(entry: Element) -> EntryData | None:
    own = list(_own_parts(entry))
    orths = [part for part in own if name_of(part) == "orth"] or [
        part for part in own if name_of(part) == "form" and (part.text or "").strip()
    ]
    orths.sort(key=lambda orth: orth.getparent().get("type") not in ("lemma", "headword"))
    spellings = [orth.get("expand") or _written(orth).strip(" ,;:") for orth in orths]
    if key := entry.get("key", "").rstrip("0123456789"):
        # Perseus prints the headword with quantities and hyphens, and gives its plain spelling as the key.
        is_greek = bool(orths) and _language(orths[0]) == BETA_CODE
        plain = re.sub(r"[_^]", "", key)
        spellings = [to_greek(plain) if is_greek else plain, *map(_without_quantities, spellings)]
    spellings = list(filter(None, spellings))
    if not spellings:
        return None
    forms = dict.fromkeys(form for form in spellings if form != spellings[0] and not _PARTIAL.search(form))
    grammar = [part for part in own if name_of(part) in _GRAMMAR and part.getparent().get("type") != "inflected"]
    # A free entry is running prose, from which no part can be lifted.
    shown_apart = orths[:1] if name_of(entry) == "entryFree" else orths[:1] + grammar
    described = ", ".join(filter(None, map(_grammar, grammar)))
    return EntryData(spellings[0], _written(entry, shown_apart).lstrip(" ,;:.\n"), tuple(forms), described)


def _own_parts(element: Element) -> Iterator[Element]:
    """What describes the headword, and not a sense, a translation or another entry."""
    for child in element:
        yield child
        if name_of(child) == "form":
            yield from _own_parts(child)


def _without_quantities(spelling: str) -> str:
    bare = re.sub(r"[\u0304\u0306]|(?<=.)-(?=.)", "", unicodedata.normalize("NFD", spelling))
    return unicodedata.normalize("NFC", bare)


def _grammar(element: Element) -> str:
    parts = element.findall("{*}*") if name_of(element) == "gramGrp" else []
    return " ".join(filter(None, (_written(part) or part.get("value") for part in parts or [element])))


def _written(element: Element, without: list[Element] | None = None) -> str:
    lines = (" ".join(line.split()) for line in _content(element, without or []).split(_BREAK))
    return "\n".join(_SPACE_AT_PUNCTUATION.sub("", line) for line in lines if line.strip(" ,;:."))


def _content(element: Element, without: list[Element]) -> str:
    parts = [element.text or ""]
    previous = ""
    for child in element:
        name = name_of(child)
        if name and child not in without:
            written = _part(child, name, without)
            # Structured entries leave the commas between translations to the printer.
            if name == previous and name in _LISTED and written.strip():
                parts.append("; " if name == "def" or child.get("type") == "example" else ", ")
            parts.append(written)
            previous = name if written.strip()[-1:] not in ",;:." else ""
        if child.tail:
            parts.append(child.tail)
            previous = previous if child.tail.isspace() else ""
    return "".join(parts)


def _part(element: Element, name: str, without: list[Element]) -> str:
    if name == "choice":
        chosen = chosen_reading([child for child in element if name_of(child)])
        return "" if chosen is None else _content(chosen, without)
    if name in ("lb", "pb", "cb"):
        return "" if element.get("break") == "no" or name != "lb" else " "
    content = _content(element, without)
    if name in _OWN_LINE:
        siblings = any(
            next(element.itersiblings(element.tag, preceding=way), None) is not None for way in (False, True)
        )
        numbered = name == "sense" and element.get("n") and siblings and element.find("{*}num") is None
        return f"{_BREAK}{element.get('n').rstrip('.')}. {content} " if numbered else f"{_BREAK}{content} "
    # In running prose the source has its own spaces.
    in_prose = (
        name in _TYPOGRAPHY or name_of(element.getparent()) in ("orth", "quote", "def", "entryFree") or element.tail
    )
    return content if in_prose else f"{content} "
