"""UIMA CAS XMI, as INCEpTION exports it: a text with layers of annotations at UTF-16 offsets."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from urllib.parse import unquote

from lxml import etree

from corpora.formats.common import conventions
from corpora.formats.common.layout import lay_out
from corpora.formats.common.offsets import BEYOND_UTF16, from_doubled
from corpora.formats.common.safe_xml import Element, parse
from corpora.formats.edition import AnnotationData, Edition, File, FormatError, Unplaced
from models_engine.text.spans import Span

_ID = "{http://www.omg.org/XMI}id"
# Tokens, sentences, lemmas, parts of speech and parses: a machine's groundwork rather than a scholar's notes.
_HOUSEKEEPING = re.compile(
    r"/api/(?:segmentation|lexmorph|syntax|metadata)/|/uima/t?cas\.|/webanno/api/type|(?:Token|Sentence)s?$"
)
_NOT_FEATURES = {_ID, "sofa", "begin", "end", "Governor", "Dependent", "next"}


def read(file: File) -> list[Edition]:
    root = parse(file.data)
    if etree.QName(root).localname == "typeSystemDescription":
        return []
    sofas = [sofa for sofa in root.iterchildren("{*}Sofa") if sofa.get("sofaString", "").strip()]
    if not sofas:
        raise FormatError("The file holds no text. Export it from INCEpTION as UIMA CAS XMI.")
    return [_View(root, sofa).edition(part) for part, sofa in enumerate(sofas)]


class _View:
    def __init__(self, root: Element, sofa: Element) -> None:
        self.text: str = sofa.get("sofaString")
        self.code_points = from_doubled(self.text, BEYOND_UTF16)
        self.by_id = {element.get(_ID): element for element in root.iterchildren("*")}
        self.slots = {
            key: link for key, link in self.by_id.items() if "role" in link.attrib and "target" in link.attrib
        }
        self.members = [element for element in root.iterchildren("*") if element.get("sofa") == sofa.get(_ID)]
        self.layer_names = {
            layer.get("name", "").rpartition(".")[2]: layer.get("uiName") for layer in root.iter("{*}LayerDefinition")
        }

    def edition(self, part: int) -> Edition:
        blocks, sections = lay_out(self.text)
        edition = Edition(self.text, blocks=blocks, sections=sections, part=part)
        edition.candidates = conventions.offer(edition, [])
        for element in self.members:
            if element.tag.endswith(("}DocumentMetaData", "}DocumentAnnotation")):
                title = unquote(element.get("documentTitle", ""))
                edition.title = PurePath(title).stem if re.search(r"\.[a-z]{3,4}$", title) else title
                edition.language = element.get("language", "").removeprefix("x-unspecified")
            elif not _HOUSEKEEPING.search(element.tag):
                start, end = self.span(element)
                for item in self.descriptions(element):
                    if 0 <= start < end <= len(self.text):
                        item.start, item.end = start, end
                    elif (start, end) != (0, 0):
                        edition.unplaced.append(Unplaced(item, "", "It covers no words of the text."))
                        continue
                    edition.annotations.append(item)
        return edition

    def span(self, element: Element) -> Span:
        try:
            return self.code_points(int(element.get("begin", 0))), self.code_points(int(element.get("end", 0)))
        except ValueError:
            raise FormatError("An annotation's begin or end is not a whole number.", element.sourceline) from None

    def words(self, key: str) -> str:
        return self.text[slice(*self.span(self.by_id[key]))] if key in self.by_id else "?"

    def descriptions(self, element: Element) -> Iterator[AnnotationData]:
        """One for each value of each feature, so that equal values make one recurring description."""
        name = etree.QName(element).localname
        layer = self.layer_names.get(name) or name
        features = [(key, value) for key, value in element.items() if key not in _NOT_FEATURES]
        features += [(etree.QName(child).localname, child.text or "") for child in element.iterchildren("*")]
        features = [(key, value.strip()) for key, value in features if value.strip() not in ("", "false")]
        if element.get("Governor"):
            predicate = ", ".join(value for _, value in features) or layer
            ends = self.words(element.get("Governor")), self.words(element.get("Dependent"))
            yield AnnotationData("scd", triple=(ends[0], predicate, ends[1]))
            return
        labels, uris = [], []
        for key, value in sorted(features, key=lambda feature: feature[0] != "value"):
            if all(word in self.slots for word in value.split()):
                yield from (self.slot(element, self.slots[word]) for word in value.split())
            elif value.startswith(("http://", "https://")):
                uris.append(value)
            elif value == "true":
                labels.append(f"{layer}: {key}")
            else:
                labels.append(
                    f"{layer}: {value}" if key == "value" or len(features) == 1 else f"{layer} {key}: {value}"
                )
        yield from (AnnotationData("scd", label=label) for label in labels or [layer] * (not uris))
        # The words name the thing, and the link says which thing it is.
        yield from (AnnotationData("scd", label=self.words(element.get(_ID)) or layer, uri=uri) for uri in uris)

    def slot(self, element: Element, link: Element) -> AnnotationData:
        return AnnotationData(
            "scd", triple=(self.words(element.get(_ID)), link.get("role"), self.words(link.get("target")))
        )
