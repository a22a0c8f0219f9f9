"""The text layer of a PDF, without its running heads and page numbers."""

import re
import threading
import unicodedata
from collections import Counter

import pypdfium2

from corpora.formats.common import conventions, limits
from corpora.formats.common.decoding import unify_line_ends
from corpora.formats.common.layout import draft_blocks, heading_level, number_blocks
from corpora.formats.edition import Edition, File, FormatError

# In proportional type, full lines differ by about this many characters.
RAGGEDNESS = 14
LEAST_REPEATS = 3

# PDFium must not be entered by two threads at once.
_PDFIUM = threading.Lock()
# How PDFium marks a hyphen at the end of a line.
_HYPHENATION = re.compile("[\x02\ufffe\xad]\n?")
# Ligatures and the positional forms of Arabic letters are shapes, not spelling.
_SHAPES = re.compile("[\ufb00-\ufb06\ufb50-\ufdef\ufe70-\ufefc]+")
_UNMAPPED = re.compile("[\0-\x08\x0b-\x1f\ufffd\uffff]")


def read(file: File) -> list[Edition]:
    pages = _page_texts(file.data)
    if sum(bool(page.strip()) for page in pages) * 2 < len(pages) or not pages:
        raise FormatError("This PDF is a scan: its pages are pictures without text. Run it through OCR first.")
    text = "\n".join(line for page in _without_furniture(pages) for line in page)
    text = _SHAPES.sub(lambda shapes: unicodedata.normalize("NFKC", shapes[0]), _HYPHENATION.sub("", text))
    text, unmapped = _UNMAPPED.subn("\ufffd", text)
    if unmapped * 10 > len(text):
        raise FormatError("The fonts of this PDF do not say which letters they show. Run it through OCR first.")
    drafts = draft_blocks(text, RAGGEDNESS)
    pieces: list[str] = []
    reached = 0
    for start, end, *_ in drafts:
        pieces += text[reached:start], text[start:end].replace("\n", " ")
        reached = end
    text = "".join(pieces)
    blocks, sections = number_blocks(text, drafts)
    edition = Edition(text, blocks=blocks, sections=sections)
    edition.candidates = conventions.offer(edition, [])
    return [edition]


def _page_texts(data: bytes) -> list[str]:
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as document:
            if len(document) > limits.MAX_PDF_PAGES:
                raise FormatError(f"The PDF has more than the limit of {limits.MAX_PDF_PAGES:,} pages.")
            texts = []
            for page in document:
                texts.append(unify_line_ends(page.get_textpage().get_text_range(errors="replace")))
                page.close()
            return texts
    except pypdfium2.PdfiumError as error:
        cause = "protected by a password. Save it without one" if "password" in str(error) else "damaged or cut short"
        raise FormatError(f"The PDF is {cause}.") from None


def _without_furniture(texts: list[str]) -> list[list[str]]:
    """Drops a page's first or last line if it recurs there on many pages, numbers aside."""
    pages = [[line.strip() for line in text.split("\n") if line.strip()] for text in texts]
    for edge in (0, -1):
        patterns = [re.sub(r"\d+", "0", page[edge]) if len(page) > 2 else "" for page in pages]
        repeats = Counter(filter(None, patterns))
        for page, pattern in zip(pages, patterns, strict=True):
            if repeats[pattern] >= max(LEAST_REPEATS, len(pages) / 3) and not heading_level(page[edge]):
                del page[edge]
    return pages
