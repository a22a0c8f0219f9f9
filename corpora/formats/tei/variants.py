"""Words for what the reading text leaves out: other readings, and the extent of a gap."""

import re
from collections.abc import Iterator

from corpora.formats.common.safe_xml import Element
from corpora.formats.tei.elements import children, name_of, names, plain_text

PAIRED = {"corr": "sic", "sic": "corr", "reg": "orig", "orig": "reg", "expan": "abbr", "abbr": "expan"}
_WHOLE_WORDS = re.compile(r"unknown|word|line|page|span|para|verse")


def apparatus_entries(app: Element) -> Iterator[Element]:
    """The readings and notes of an `app`, out of their groups."""
    for child in app:
        if name_of(child) == "rdgGrp":
            yield from apparatus_entries(child)
        elif name_of(child):
            yield child


def describe_apparatus(entries: list[Element], chosen: Element | None) -> str:
    """As an apparatus prints it: "cotidie operibus U S T V | cotidie M (cf. BC 3.112.9)"."""
    line = ""
    for entry in entries:
        if name_of(entry) in ("lem", "rdg"):
            sigla = [s.lstrip("#") for key in ("wit", "source", "resp") for s in entry.get(key, "").split()]
            if entry is not chosen or sigla:
                # Notes inside the lemma are gathered as it is read.
                words = plain_text(entry, names("note") if entry is chosen else names(""))
                line += " | " + " ".join([words or "om.", *sigla])
        elif remark := plain_text(entry):
            line += remark if remark[0] in ",;" else " " + remark
    return line.lstrip(" |")


def describe_choice(options: list[Element], chosen: Element | None) -> str:
    return "; ".join(f"{name_of(option)}: {plain_text(option) or '–'}" for option in options if option is not chosen)


def describe_other_half(element: Element, name: str) -> str:
    """P4 puts the other reading in an attribute. EpiDoc puts the added letters of an expansion in `ex`."""
    if other := element.get(PAIRED[name]):
        return f"{PAIRED[name]}: {other}"
    return plain_text(element) if name == "expan" and children(element, "ex") else ""


def describe_gap(gap: Element) -> str:
    """Such as "3 characters, illegible"."""
    amount = gap.get("quantity") or gap.get("extent") or "–".join(filter(None, map(gap.get, ("atLeast", "atMost"))))
    unit = gap.get("unit", "")
    if amount == "unknown":
        amount = "extent unknown"
    elif amount and unit:
        amount += f" {unit}" if amount == "1" or unit.endswith("s") or len(unit) < 3 else f" {unit}s"
    return ", ".join(filter(None, (amount, gap.get("reason")))) or " ".join(map(plain_text, children(gap, "desc")))


def gap_parts_words(gap: Element) -> bool:
    """A few lost letters leave one word; a longer loss leaves two."""
    return bool(_WHOLE_WORDS.search(gap.get("extent", "") + gap.get("unit", "")))
