"""What the parts of a TEI file are, in P5 and P4 alike: elements go by their local names."""

from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

from corpora.formats.common.safe_xml import Element
from corpora.formats.edition import FormatError
from corpora.formats.tei.betacode import BETA_CODE, to_greek

TEI_NAMESPACE = "http://www.tei-c.org/ns/1.0"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# The `type` of what Glossator itself wrote.
OURS = "glossator"

_PREFERRED_READINGS = ("corr", "expan", "reg", "ex", "lem", "norm")
_BRACKETS = {"supplied": "[{}]", "del": "⟦{}⟧", "surplus": "{{{}}}", "add": "⸌{}⸍", "gap": "[…]", "ex": "({})"}
_STRING_LENGTH = etree.XPath("string-length()", regexp=False)


def names(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def name_of(node: Element) -> str:
    """The local name; empty for a comment or processing instruction."""
    return _local_name(node.tag)


@lru_cache(maxsize=4096)
def _local_name(tag: object) -> str:
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def children(element: Element, *wanted: str) -> list[Element]:
    return [child for child in element if name_of(child) in wanted]


def length_of(node: Element) -> int:
    """How many characters of the file's text a node holds."""
    if not isinstance(node.tag, str):
        return 0
    return int(_STRING_LENGTH(node)) if len(node) else len(node.text or "")


def documents(root: Element) -> list[Element]:
    """The `TEI` elements that have a text, in order."""
    if name_of(root) not in ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2"):
        raise FormatError(f"this XML is not TEI: its root is <{name_of(root)}>, not <TEI>", root.sourceline)
    return list(_documents(root))


def _documents(element: Element) -> Iterator[Element]:
    if bodies(element):
        yield element
    for child in children(element, "TEI", "TEI.2", "teiCorpus"):
        yield from _documents(child)


def bodies(document: Element) -> list[Element]:
    """Where a document's text is. Their characters, end to end, are the stream that a source map counts in."""
    texts, transcriptions = children(document, "text"), children(document, "sourceDoc")
    if transcriptions and not any(piece.strip() for text in texts for piece in text.itertext()):
        return transcriptions
    return texts


def is_p4(document: Element) -> bool:
    return name_of(document) == "TEI.2"


def chosen_reading(options: list[Element]) -> Element | None:
    """The one alternative of a `choice` or `app` that is read."""
    preferred = (option for name in _PREFERRED_READINGS for option in options if name_of(option) == name)
    return next(preferred, options[0] if options else None)


def plain_text(element: Element, leave_out: frozenset[str] = frozenset()) -> str:
    """An element on one line, with editorial brackets spelt out, for titles and variants."""
    languages = (outer.get("lang") for outer in element.iterancestors())
    return " ".join(_flatten(element, leave_out, next(filter(None, languages), "")).split())


def _flatten(element: Element, leave_out: frozenset[str], language: str) -> str:
    name = name_of(element)
    if not name or name in leave_out or name in ("rt", "rp", "fw", "am"):
        return ""
    language = element.get("lang", language)
    if name in ("choice", "app"):
        chosen = chosen_reading([child for child in element if name_of(child)])
        return "" if chosen is None else _flatten(chosen, leave_out, language)
    if name == "lb":
        return "" if element.get("break") == "no" else " "
    if name == "ptr":
        return element.get("target", "").lstrip("#")
    spell = to_greek if language == BETA_CODE else str
    parts = (_flatten(child, leave_out, language) + spell(child.tail or "") for child in element)
    text = spell(element.text or "") + "".join(parts)
    if name in ("p", "l", "note", "item", "forename", "surname"):
        return f" {text} "
    return _BRACKETS[name].format(text) if name in _BRACKETS else text
