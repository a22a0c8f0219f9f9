"""Which kinds of markup may be commentary, the likeliest first."""

import re
from collections import defaultdict

from corpora.formats.common.safe_xml import Element
from corpora.formats.edition import MarkupOption
from corpora.formats.tei.elements import OURS, names
from models_engine.text.spans import Span, merge

MOST = 25
ITALICS = "Text in italics"

_ALWAYS = names("note gloss add argument")
_IF_TYPED = names("div seg quote q p ab lg cit floatingText")
_COMMENTARY = re.compile(r"gloss|[ck]omm|schol|annot|expla|exege|expos|interpr|notes|bh[aā][sṣ]ya|[tṭ][iī]k[aā]|注|疏")
_HOUSEKEEPING = re.compile(r"app|crit|variant|textual|bibl|speaker|time|date|editor|transcr|encod|resp=")
_STRUCTURE = names("edition textpart text book part chapter section act scene poem canto stanza verse")


def label_of(name: str, element: Element) -> str:
    """Such as 'div type="gloss"'; empty for markup that is never commentary."""
    if name not in _ALWAYS and name not in _IF_TYPED:
        return ""
    kind = element.get("type", "")
    if kind in _STRUCTURE:
        subtype = element.get("subtype", "")
        return f'{name} subtype="{subtype}"' if _COMMENTARY.search(subtype.lower()) else ""
    if OURS in (kind, element.get("subtype")):
        return ""
    for attribute in ("type", "place", "resp") if name == "note" else ("type",):
        if value := element.get(attribute):
            return f'{name} {attribute}="{value}"'
    return name if name in _ALWAYS else ""


class Candidates:
    def __init__(self) -> None:
        self.spans: defaultdict[str, list[Span]] = defaultdict(list)

    def ranked(self) -> list[MarkupOption]:
        found = [MarkupOption(label, label, merge(spans)) for label, spans in self.spans.items()]
        return sorted(found, key=lambda candidate: (_rank(candidate.label), -len(candidate.spans)))[:MOST]


def _rank(label: str) -> int:
    if _COMMENTARY.search(label.lower()):
        return 0
    if label.startswith("note"):
        return 2 if _HOUSEKEEPING.search(label) else 1
    return 3 if label == ITALICS else 4
