"""Which documents a file of bare annotations is about."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from corpora.access import Access
from corpora.formats import registry
from corpora.formats.common.placing import Named, Placing
from corpora.formats.edition import Edition, File, FormatError
from corpora.models import Document
from corpora.plurals import counted
from models_engine.text.shortening import shorten

NAMES_SHOWN = 5
_ADVICE = "Name the file like its document, or upload it on that document’s page."


def address(access: Access, file: File, target: Document | None) -> tuple[list[tuple[Document, Edition]], list[str]]:
    """Each document with the annotations placed on it, and what was passed over. A `target` alone gets any."""
    groups = registry.read_annotations(file)
    if not groups:
        raise FormatError("The file holds no annotations.")
    documents = list(access.documents())
    homes = _homes(list(groups), documents)
    # A column "document" that names nothing in this corpus is somebody's own.
    named = [name for name in groups if name.identifier or (any(homes.values()) and name.title)]
    stem = PurePosixPath(file.name).stem
    by_file_name = next((document for document in documents if document.identifier == stem), None)
    default = target or by_file_name or (documents[0] if len(documents) == 1 else None)
    one_only = target or (by_file_name and len(named) < 2) or not any(homes.values())
    if one_only:
        if not default:
            raise FormatError(
                f"It is about {_listed(named)}, which this corpus does not have. {_ADVICE}"
                if named
                else f"This file holds annotations but no text. {_ADVICE}"
            )
        own = [name for name in named if homes[name] == default]
        homes = dict.fromkeys(own or _fitting({name: groups[name] for name in named}, default), default)
    homes |= {name: default for name in groups if name not in named}
    editions: dict[Document, Edition] = {}
    for name, place in groups.items():
        if document := homes.get(name):
            placed, unplaced = place(document.version.text())
            edition = editions.setdefault(document, Edition(""))
            edition.annotations += placed
            edition.unplaced += unplaced
    passed = [name for name in groups if not homes.get(name)]
    left_out = sum(len(items) for name in passed for items in groups[name](""))
    why = f"Only those on “{default}” were taken." if one_only else "This corpus has no such document."
    notes = [f"Not imported: {counted(left_out, 'annotation')} on {_listed(passed)}. {why}"] if passed else []
    return list(editions.items()), notes


def _homes(names: Sequence[Named], documents: Sequence[Document]) -> dict[Named, Document | None]:
    """By id, or else by a title that only one document has."""
    by_identifier = {document.identifier.strip(): document for document in documents}
    by_title = defaultdict(list)
    for document in documents:
        by_title[document.title.strip()].append(document)
    homes = {}
    for name in names:
        titled = by_title[name.title]
        known = by_identifier.get(name.identifier.strip() or name.title)
        homes[name] = known or (titled[0] if len(titled) == 1 else None)
    return homes


def _fitting(groups: dict[Named, Placing], document: Document) -> list[Named]:
    """The text may be here under another id. Then its words bear out the annotations of one of the file's documents."""
    if not groups:
        return []
    text, fitting = document.version.text(), []
    for name, place in groups.items():
        placed, unplaced = place(text)
        found = sum(item.start is not None for item in placed)
        if found > len(unplaced) or (len(groups) == 1 and not unplaced):
            fitting.append(name)
    if len(fitting) != 1:
        outcome = "more than one of them fits" if fitting else "its annotations do not fit"
        raise FormatError(f"It is about {_listed(list(groups))}, and {outcome} the text of “{document}”.")
    return fitting


def _listed(names: Sequence[Named]) -> str:
    shown = [f"“{shorten(name.title or name.identifier, 60)}”" if any(name) else "no named document" for name in names]
    more = len(shown) - NAMES_SHOWN
    return ", ".join(shown[:NAMES_SHOWN]) + (f" and {counted(more, 'other document')}" if more > 0 else "")
