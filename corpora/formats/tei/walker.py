"""One pass through a TEI text, which tells the flow of its divisions, blocks, notes and milestones."""

from collections.abc import Callable
from dataclasses import replace

from corpora.formats.common.safe_xml import Element
from corpora.formats.edition import BlockKind, Mark, MarkStyle
from corpora.formats.tei import candidates, vocabulary
from corpora.formats.tei.betacode import BETA_CODE
from corpora.formats.tei.divisions import Division
from corpora.formats.tei.elements import OURS, children, length_of, name_of, names, plain_text
from corpora.formats.tei.flow import FIRM, NOTHING, SPACE, WRAP, Flow, Host
from corpora.formats.tei.header import Header

_NOT_IN_TITLES = names("note figure")


class Walker:
    def __init__(self, flow: Flow, header: Header) -> None:
        self.flow = flow
        self.candidates = candidates.Candidates()
        # Each with the flow's bookmark, as the text that it numbers is yet to come.
        self.milestones: list[tuple[int, str, str, Host]] = []
        self._renditions = header.renditions()
        # Inside a note or table cell, whose blocks run on in their host.
        self._running_on = False
        self._handlers: dict[str, Callable[[Element, str], None]] = {
            **dict.fromkeys(vocabulary.DIVISIONS, self._division),
            **dict.fromkeys(vocabulary.CONTAINERS, self._container),
            **dict.fromkeys(vocabulary.BLOCKS, self._block),
            **dict.fromkeys(vocabulary.BLOCKS_WHEN_ALONE, self._block_when_alone),
            **dict.fromkeys(vocabulary.NOT_READ, self._skip),
            **dict.fromkeys(("lb", "pb", "cb", "milestone"), self._break),
            **dict.fromkeys(("note", "figDesc"), self._note),
            "lg": self._line_group,
            "cell": self._run_on,
            "seg": self._segment,
            "text": self._text,
        }

    def read(self, element: Element) -> None:
        name, flow = name_of(element), self.flow
        if not name:
            return
        bookmark, in_beta_code = flow.bookmark(), flow.in_beta_code
        if language := element.get("lang"):
            flow.in_beta_code = language == BETA_CODE
        self._handlers.get(name, self._content)(element, name)
        flow.in_beta_code = in_beta_code
        self._finish(element, name, bookmark)

    def _finish(self, element: Element, name: str, bookmark: int) -> None:
        if span := self.flow.span_since(bookmark):
            for style in self._styles(element, name):
                detail = "surplus" if name == "surplus" else element.get("reason", "")
                self.flow.marks.append(Mark(*span, style, detail))
                if style == "italic" and name not in ("stage", "head", "speaker"):
                    self.candidates.spans[candidates.ITALICS].append(span)
            if label := candidates.label_of("div" if name in vocabulary.DIVISIONS else name, element):
                self.candidates.spans[label].append(span)

    def _styles(self, element: Element, name: str) -> list[MarkStyle]:
        rendering = " ".join(filter(None, (element.get("rend"), element.get("style"))))
        for pointer in element.get("rendition", "").split():
            rendering += " " + self._renditions.get(pointer, pointer)
        styles = vocabulary.typography(rendering) if rendering else []
        if name in vocabulary.EDITORIAL:
            return list(dict.fromkeys([vocabulary.EDITORIAL[name], *styles]))
        return ["italic"] if name == "hi" and not rendering else styles

    def _content(self, element: Element, name: str) -> None:
        flow = self.flow
        if name in vocabulary.WITHOUT_OWN_TEXT:
            self._only(element, *element)
            return
        if text := element.text:
            flow.write(text)
        for child in element:
            self.read(child)
            if tail := child.tail:
                flow.write(tail)
            if name in vocabulary.RECORDS and vocabulary.another_field_follows(child):
                flow.separate(SPACE)

    def _only(self, element: Element, *wanted: Element | None) -> None:
        """Reads some children and passes over the rest."""
        self._stray(element.text)
        chosen = set(wanted)
        for child in element:
            if child in chosen:
                self.read(child)
            elif name_of(child) == "rdgGrp":
                self._only(child, *wanted)
            else:
                self._skip(child)
            self._stray(child.tail)

    def _stray(self, text: str | None) -> None:
        if text and text.isspace():
            self.flow.stream += len(text)
        elif text:
            self.flow.write(text)

    def _skip(self, element: Element, name: str = "") -> None:
        self.flow.stream += length_of(element)

    def _hosted(self, element: Element, name: str, host: Host) -> None:
        flow, outer = self.flow, self.flow.host
        if self._running_on:
            flow.separate(SPACE)
            self._content(element, name)
            flow.separate(SPACE)
            return
        flow.end_block()
        host.aside |= outer.aside
        flow.host = host
        self._content(element, name)
        flow.end_block()
        flow.host = outer

    def _division(self, element: Element, name: str) -> None:
        parent, bookmark = self.flow.host.division, self.flow.bookmark()
        kind, n = element.get("type", ""), " ".join(element.get("n", "").split())
        kind = element.get("subtype", "") if kind == "textpart" else name if name in ("front", "back") else kind
        division = Division(kind.lower(), "" if n.startswith("urn:") or kind == "edition" else n)
        division.depth = parent.depth + name.startswith("div")
        division.headings = list(filter(None, (plain_text(h, _NOT_IN_TITLES) for h in children(element, "head"))))
        if not self._running_on:
            parent.parts.append(division)
        self._hosted(element, name, Host("paragraph", division, holds_text=False))
        division.span = self.flow.span_since(bookmark)

    def _text(self, element: Element, name: str) -> None:
        (self._division if name_of(element.getparent()) == "group" else self._container)(element, name)

    def _container(self, element: Element, name: str) -> None:
        outer = self.flow.host
        self._hosted(element, name, Host("paragraph", outer.division, stanza=outer.stanza, holds_text=False))

    def _line_group(self, element: Element, name: str) -> None:
        outer = self.flow.host
        self.flow.opens_group |= not self._running_on
        if element.get("type") in ("poem", "sonnet") and name_of(element.getparent()) in ("body", "div"):
            self._division(element, name)
        else:
            stanza = element.get("n", outer.stanza)
            self._hosted(element, name, Host("paragraph", outer.division, stanza=stanza, holds_text=False))

    def _block(self, element: Element, name: str) -> None:
        outer = self.flow.host
        kind: BlockKind = vocabulary.BLOCKS[name]
        if name == "ab":
            kind = vocabulary.ANONYMOUS_BLOCKS.get(element.get("type"), kind)
        host = Host(kind, outer.division, element.get("n", ""), outer.stanza, element.get("part") in ("M", "F"))
        if kind == "heading":
            host.number = ""
            host.subordinate = name_of(element.getparent()) not in vocabulary.DIVISIONS
        elif kind == "paragraph" and outer.kind in ("item", "stage"):
            host = replace(outer)
        self._hosted(element, name, host)

    def _block_when_alone(self, element: Element, name: str) -> None:
        flow, kind = self.flow, vocabulary.BLOCKS_WHEN_ALONE[name]
        if not flow.host.holds_text:
            self._hosted(element, name, Host(kind, flow.host.division, stanza=flow.host.stanza))
        elif kind == "stage":
            self._stage_in_speech(element, name)
        elif name == "figure":
            self._run_on(element, name)
        else:
            # Quotation marks that only the markup implies would have stood here.
            if flow.last_character() in ".,;:!?":
                flow.end_word()
            self._content(element, name)

    def _note(self, element: Element, name: str) -> None:
        flow, bookmark = self.flow, self.flow.bookmark()
        if element.get("subtype") == OURS:
            self._content(element, name)
        elif flow.host.holds_text:
            strength = FIRM if length_of(element) else NOTHING
            flow.separate(strength)
            self._run_on(element, name)
            flow.separate(strength)
            self._mark(bookmark, "note")
        else:
            self._hosted(element, name, Host("paragraph", flow.host.division, aside=True))
            self._mark(bookmark, "note")

    def _stage_in_speech(self, element: Element, name: str) -> None:
        bookmark = self.flow.bookmark()
        self.flow.end_word()
        self._run_on(element, name)
        self.flow.end_word()
        self._mark(bookmark, "italic")

    def _run_on(self, element: Element, name: str) -> None:
        before, self._running_on = self._running_on, True
        self._content(element, name)
        self._running_on = before

    def _mark(self, bookmark: int, style: MarkStyle, detail: str = "") -> None:
        if span := self.flow.span_since(bookmark):
            self.flow.marks.append(Mark(*span, style, detail))
        elif detail:
            self.flow.point(style, detail)

    def _break(self, element: Element, name: str) -> None:
        unit = vocabulary.MILESTONE_UNITS.get(element.get("unit", "").lower())
        if element.get("break") == "no" or element.get("type") in ("worddiv", "inWord"):
            self.flow.join()
        elif name == "lb" or unit or element.get("break") == "yes" or element.get("unit") == "para":
            self.flow.separate(WRAP)
        self._milestone(element, {"lb": "line", "pb": "page", "cb": "column"}.get(name, unit))
        self._content(element, name)

    def _milestone(self, element: Element, unit: str | None) -> None:
        if unit and element.get("n") and not self._running_on:
            self.milestones.append((self.flow.bookmark(), unit, element.get("n"), self.flow.host))

    def _segment(self, element: Element, name: str) -> None:
        numbered_host = self.flow.host.number and self.flow.host.kind == "paragraph"
        if numbered_host and element.get("n", "").isdecimal() and not element.get("type"):
            self._milestone(element, "section")
        self._content(element, name)
