"""Commentary that is marked only by convention: brackets, typeface or indentation."""

import re
from collections.abc import Iterator
from itertools import pairwise

from corpora.formats.edition import Edition, MarkupOption
from models_engine.text.spans import Span, merge, subtract, trim

# A pair further apart is two strays.
LONGEST_BRACKET = 10_000
INDENTED = "indented"

_BRACKETS = [
    ("square-brackets", "Text in square brackets", "[［", "]］"),
    ("round-brackets", "Text in round brackets", "(（", ")）"),
    ("curly-brackets", "Text in curly brackets", "{｛", "}｝"),
    ("angle-brackets", "Text in angle brackets", "<⟨〈〈", ">⟩〉〉"),
    ("double-brackets", "Text in ⟦double brackets⟧", "⟦〚", "⟧〛"),
    ("lenticular-brackets", "Text in 【lenticular brackets】", "【〖", "】〗"),
    ("shell-brackets", "Text in 〔shell brackets〕", "〔", "〕"),
]
_LETTER = re.compile(r"[^\W\d_]")


def offer(edition: Edition, indented: list[Span]) -> list[MarkupOption]:
    """The conventions that occur in the edition and pick out less than all of it."""
    text = edition.text
    headings = [(block.start, block.end) for block in edition.blocks if block.kind == "heading"]
    italic, bold = (
        subtract(_join(text, [(mark.start, mark.end) for mark in edition.marks if mark.style == style]), headings)
        for style in ("italic", "bold")
    )
    found = [
        *((key, label, merge(_bracketed(text, opening, closing))) for key, label, opening, closing in _BRACKETS),
        ("italic", "Text in italics", italic),
        ("bold", "Text in bold", bold),
        ("not-bold", "Text that is not bold", subtract([(0, len(text))], bold + headings) if bold else []),
        (INDENTED, "Indented or quoted paragraphs", _join(text, indented)),
    ]
    whole = [trim(text, (0, len(text)))]
    candidates = [
        MarkupOption(key, label, [trim(text, span) for span in spans if _LETTER.search(text, *span)])
        for key, label, spans in found
    ]
    return [candidate for candidate in candidates if candidate.spans and candidate.spans != whole]


def _bracketed(text: str, opening: str, closing: str) -> Iterator[Span]:
    if not any(bracket in text for bracket in opening):
        return
    opened = []
    for match in re.finditer(f"[{re.escape(opening + closing)}]", text):
        if match[0] in opening:
            opened.append(match.start())
        elif opened and match.end() - (start := opened.pop()) <= LONGEST_BRACKET:
            yield start, match.end()


def _join(text: str, spans: list[Span]) -> list[Span]:
    """Spans that only white space parts are one comment."""
    ordered = merge(spans)
    gaps = [(one[1], other[0]) for one, other in pairwise(ordered)]
    return merge(ordered + [(start, end) for start, end in gaps if text[start:end].isspace()])
