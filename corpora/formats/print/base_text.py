"""The base text alone, as UTF-8: no commentary and no notes."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from corpora.formats.edition import Edition
from corpora.formats.print.reading import compose


def write(editions: Iterable[Edition], out: BinaryIO, title: str) -> None:
    """Documents are parted by two blank lines, paragraphs and stanzas by one."""
    for index, edition in enumerate(editions):
        out.write(("\n\n" * bool(index) + "".join(_lines(edition)).lstrip("\n")).encode())


def _lines(edition: Edition) -> Iterator[str]:
    for paragraph in (paragraph for group in compose(edition).groups for paragraph in group):
        if not paragraph.is_supplied:
            yield f"{paragraph.words}\n" if paragraph.goes_on else f"\n{paragraph.words}\n"
