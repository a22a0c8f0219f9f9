"""Word documents, with tracked changes accepted. Footnotes, endnotes and comments become descriptions."""

import re
from collections.abc import Iterator

from corpora.formats.common.archives import open_zip, read_member
from corpora.formats.common.builder import Builder
from corpora.formats.common.safe_xml import Element, parse
from corpora.formats.edition import Edition, File, FormatError, Mark, MarkStyle

Properties = dict[str, str]

_PART = re.compile(r"(?:word|docProps)/(document|styles|footnotes|endnotes|comments|core)\d*\.xml")
_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "\u2011"}
_NOTE_PARTS = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "commentReference": "comments"}
# Word keeps a second bold and italic for the scripts from Hebrew to Myanmar.
_COMPLEX_SCRIPT = re.compile("[\u0590-\u109f]")
_OFF = ("0", "false", "off")
# A quarter of an inch, in twentieths of a point.
_LEAST_INDENT = 360


def read(file: File) -> list[Edition]:
    with open_zip(file.data) as archive:
        names = filter(None, map(_PART.fullmatch, archive.namelist()))
        parts = {name[1]: parse(read_member(archive, name[0])) for name in names}
    if "document" not in parts:
        raise FormatError("The Word file is damaged: its text is missing.")
    reader = _Reader(parts)
    reader.walk(parts["document"], {})
    stated = parts["core"].findtext("{*}title", "") if "core" in parts else ""
    return [reader.builder.finish(reader.title or stated.strip())]


# Transitional and Strict files differ in their namespaces only, so names are compared without them.
def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _attribute(element: Element, name: str, default: str = "") -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), default)


def _properties(element: Element, *groups: str) -> Properties:
    found = {}
    for setting in (setting for child in element if _name(child) in groups for setting in child):
        if _name(setting) == "ind":
            left, hanging = _attribute(setting, "left") or _attribute(setting, "start"), _attribute(setting, "hanging")
            indent = (int(left) if left.isdecimal() else 0) - (int(hanging) if hanging.isdecimal() else 0)
            found["ind"] = str(int(indent >= _LEAST_INDENT))
        else:
            found[_name(setting)] = _attribute(setting, "val", "1")
    return found


def _is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in _OFF


def _character(element: Element) -> str:
    if _name(element) == "sym" and re.fullmatch("(?!0000|[Dd][89A-Fa-f])[0-9A-Fa-f]{4}", _attribute(element, "char")):
        return chr(int(_attribute(element, "char"), 16))
    return element.text or "" if _name(element) == "t" else _CHARACTERS.get(_name(element), "")


def _words(element: Element) -> Iterator[str]:
    for child in element:
        if _name(child) not in _UNREAD:
            yield "\n" if _name(child) in ("p", "br") else _character(child)
            yield from _words(child)


class _Reader:
    def __init__(self, parts: dict[str, Element]) -> None:
        self.builder = Builder()
        self.title = ""
        self.styles = {
            _attribute(style, "styleId"): style for style in parts.get("styles", ()) if _name(style) == "style"
        }
        self.resolved: dict[str, Properties] = {}
        self.notes = {
            (part, _attribute(note, "id")): note for part in _NOTE_PARTS.values() for note in parts.get(part, ())
        }
        self.comment_starts: dict[str, int] = {}
        self.text_boxes: list[Element] = []

    def style(self, key: str) -> Properties:
        """A style's properties, with those it inherits."""
        if key not in self.resolved:
            found: Properties = {}
            seen, ancestor = set(), key
            while ancestor in self.styles and ancestor not in seen:
                seen.add(ancestor)
                about = {_name(child): _attribute(child, "val") for child in self.styles[ancestor]}
                own = _properties(self.styles[ancestor], "pPr", "rPr") | {"name": about.get("name", "").lower()}
                found, ancestor = own | found, about.get("basedOn", "")
            self.resolved[key] = found
        return self.resolved[key]

    def walk(self, parent: Element, properties: Properties) -> None:
        for element in parent:
            name = _name(element)
            if name == "p":
                self.paragraph(element)
            elif name == "r":
                own = _properties(element, "rPr")
                run = properties | self.style(own.get("rStyle", "")) | own
                if not _is_on(run, "vanish"):
                    self.walk(element, run)
            elif text := _character(element):
                self.builder.add(text, _styles(properties, text))
            elif name in ("br", "cr"):
                self.builder.break_line()
            elif name == "commentRangeStart":
                self.comment_starts[_attribute(element, "id")] = self.builder.length
            elif name == "commentRangeEnd" or name in _NOTE_PARTS:
                self.note(_NOTE_PARTS.get(name, "comments"), _attribute(element, "id"))
            elif name == "txbxContent":
                self.text_boxes.append(element)
            elif name not in _UNREAD:
                start = self.builder.length
                self.walk(element, properties)
                if name == "ruby" and (reading := element.find("{*}rt")) is not None and self.builder.length > start:
                    self.builder.marks.append(Mark(start, self.builder.length, "ruby", "".join(_words(reading))))

    def paragraph(self, element: Element) -> None:
        own = _properties(element, "pPr")
        properties = self.style(own.get("pStyle", "")) | own
        style, start = properties.get("name", ""), self.builder.length
        if heading := re.fullmatch(r"heading ([1-9])|title", style):
            self.builder.open("heading", int(heading[1] or 1))
        elif properties.get("outlineLvl") in tuple("012345678"):
            self.builder.open("heading", int(properties["outlineLvl"]) + 1)
        elif "numPr" in properties:
            self.builder.open("item")
        elif re.search("verse|poem|poetry", style):
            self.builder.open("line")
        else:
            self.builder.open(indented=_is_on(properties, "ind") or "quot" in style or style == "block text")
        self.walk(element, properties)
        if self.builder.length == start:
            self.builder.blank_line()
        elif style == "title" and not self.title:
            self.title = " ".join("".join(_words(element)).split())
        # A text box is anchored in mid-sentence, so it is read after its paragraph.
        boxes, self.text_boxes = self.text_boxes, []
        for box in boxes:
            self.walk(box, {})

    def note(self, part: str, key: str) -> None:
        if (note := self.notes.pop((part, key), None)) is not None:
            start = self.comment_starts.get(key) if part == "comments" else None
            self.builder.note("".join(_words(note)), _attribute(note, "author"), start)


def _styles(properties: Properties, text: str) -> Iterator[MarkStyle]:
    is_complex = _COMPLEX_SCRIPT.search(text)
    if _is_on(properties, "iCs" if is_complex and "iCs" in properties else "i"):
        yield "italic"
    if _is_on(properties, "bCs" if is_complex and "bCs" in properties else "b"):
        yield "bold"
    if _is_on(properties, "strike") or _is_on(properties, "dstrike"):
        yield "del"
    if properties.get("vertAlign") == "superscript":
        yield "superscript"
