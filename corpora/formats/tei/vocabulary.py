"""What TEI elements do in a reading text. Any element not named here simply keeps its text."""

import re
from functools import lru_cache

from corpora.formats.common.safe_xml import Element
from corpora.formats.edition import BlockKind, MarkStyle
from corpora.formats.tei.elements import name_of, names

DIVISIONS = names("div div0 div1 div2 div3 div4 div5 div6 div7 front back")
# Hold blocks, not text.
CONTAINERS = names(
    "text body group floatingText sp spGrp list listBibl listWit listPerson listPlace listOrg listEvent listApp "
    "castList castGroup table titlePage docTitle argument epigraph postscript set prologue epilogue performance "
    "sourceDoc surface surfaceGrp annotationBlock"
)
BLOCKS: dict[str, BlockKind] = {
    **dict.fromkeys(names("p ab u opener closer trailer byline dateline salute signed docImprint"), "paragraph"),
    **dict.fromkeys(names("docEdition imprimatur entry entryFree zone"), "paragraph"),
    **dict.fromkeys(names("item castItem row witness person place org event"), "item"),
    "head": "heading",
    "titlePart": "heading",
    "l": "line",
    "line": "line",
    "speaker": "speaker",
}
ANONYMOUS_BLOCKS: dict[str, BlockKind] = {"speaker": "speaker", "item": "item", "head": "heading"}
# Run on inside a paragraph or line, and are blocks elsewhere.
BLOCKS_WHEN_ALONE: dict[str, BlockKind] = {
    **dict.fromkeys(names("quote q said cit label docAuthor docDate figure address desc meeting"), "paragraph"),
    **dict.fromkeys(names("bibl biblStruct biblFull roleDesc"), "item"),
    **dict.fromkeys(names("stage incident kinesic vocal view sound camera caption tech"), "stage"),
}
# Their fields are separate words, with or without white space between them.
RECORDS = names("row person place org event address cit figure bibl biblStruct analytic monogr imprint castItem")
_NOT_FIELDS = names("seg hi g c pc lb pb supplied unclear add del choice gap")
# White space between their children only lays out the XML.
WITHOUT_OWN_TEXT = names("subst rdgGrp")
NOT_READ = names(
    "fw teiHeader standOff facsimile rp rt index interp interpGrp spanGrp linkGrp joinGrp certainty precision respons "
    "binaryObject fs timeline witDetail mulu"
)
EDITORIAL: dict[str, MarkStyle] = {
    "supplied": "supplied", "del": "del", "surplus": "del", "add": "add", "unclear": "unclear", "emph": "italic",
}  # fmt: skip
MILESTONE_UNITS = {
    "book": "book", "chapter": "chapter", "chap": "chapter", "section": "section", "verse": "verse",
    "line": "line", "card": "line",
}  # fmt: skip

_TYPOGRAPHY: dict[MarkStyle, re.Pattern[str]] = {
    "italic": re.compile(r"ital|cursiv|kursiv|(?<![\w-])(i|it)\b"),
    "bold": re.compile(r"bold|(?<![\w-])b\b"),
    "superscript": re.compile(r"\bsup(er(script)?)?\b"),
}


def another_field_follows(field: Element) -> bool:
    following = field.getnext()
    if following is None or (field.tail or "").strip():
        return False
    return name_of(field) not in _NOT_FIELDS and name_of(following) not in _NOT_FIELDS


@lru_cache(maxsize=1024)
def typography(rendering: str) -> list[MarkStyle]:
    """The styles that the words of `rend`, `rendition` and `style` ask for."""
    return [style for style, pattern in _TYPOGRAPHY.items() if pattern.search(rendering.lower())]
