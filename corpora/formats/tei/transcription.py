"""What an editor records within the line: readings, gaps, deletions, glyphs and tokens."""

from corpora.formats.common.safe_xml import Element
from corpora.formats.edition import Mark
from corpora.formats.tei import markup, variants
from corpora.formats.tei.elements import XML_ID, children, chosen_reading, length_of, name_of, plain_text
from corpora.formats.tei.flow import SPACE, WRAP, Flow, Host
from corpora.formats.tei.header import Header
from corpora.formats.tei.walker import Walker
from models_engine.text.spans import Span


class TranscriptionWalker(Walker):
    def __init__(self, flow: Flow, header: Header) -> None:
        super().__init__(flow, header)
        self._glyphs = header.glyphs()
        # The notes met inside the lemma that is being read.
        self._apparatus_notes: list[str] | None = None
        # For each element that an `app` points to, the bookmarks of its start and end once it has been read.
        ends = (app.get(end) for app in header.document.iter("{*}app") for end in ("from", "to"))
        self._pointed_at: dict[str, Span | None] = {pointer.lstrip("#"): None for pointer in ends if pointer}
        self._token_parent: tuple[Element | None, bool] = None, False
        self._handlers |= {
            **dict.fromkeys(("w", "pc"), self._token),
            **dict.fromkeys(variants.PAIRED, self._half_of_pair),
            **dict.fromkeys(("gap", "include"), self._gap),
            "choice": self._choice,
            "app": self._apparatus,
            "ruby": self._ruby,
            "g": self._glyph,
            "space": self._space,
            "am": self._expansion_mark,
            "del": self._deletion,
        }

    def _finish(self, element: Element, name: str, bookmark: int) -> None:
        super()._finish(element, name, bookmark)
        if self._pointed_at and (identifier := element.get(XML_ID) or element.get("id")) in self._pointed_at:
            self._pointed_at[identifier] = bookmark, self.flow.bookmark()

    def _note(self, element: Element, name: str) -> None:
        if self._apparatus_notes is None:
            super()._note(element, name)
        else:
            self._apparatus_notes.append(plain_text(element))
            self._skip(element)

    def _token(self, element: Element, name: str) -> None:
        if name == "pc" and element.get("force") == "weak" and element.text in ("-", "¬", "⸗", "="):
            self.flow.join()
            self._skip(element)
            return
        if element.get("join") in ("left", "both"):
            self.flow.join()
        elif name == "w" and element.tail is None and self._only_tags_part_words(element.getparent()):
            self.flow.end_word()
        self._content(element, name)
        if element.get("join") in ("right", "both"):
            self.flow.join()

    def _only_tags_part_words(self, sentence: Element) -> bool:
        """Some corpora write `<w>` after `<w>` with no space anywhere."""
        if self._token_parent[0] is not sentence:
            words = children(sentence, "w")
            unspaced = len("".join(sentence.itertext()).split()) == 1
            self._token_parent = sentence, unspaced and len(words) > 1 and name_of(sentence) != "w"
        return self._token_parent[1]

    def _choice(self, element: Element, name: str) -> None:
        options, bookmark = [child for child in element if name_of(child)], self.flow.bookmark()
        chosen = chosen_reading(options)
        self._only(element, chosen)
        if detail := variants.describe_choice(options, chosen):
            self._mark(bookmark, "variant", detail)

    def _half_of_pair(self, element: Element, name: str) -> None:
        bookmark = self.flow.bookmark()
        self._content(element, name)
        if detail := variants.describe_other_half(element, name):
            self._mark(bookmark, "variant", detail)

    def _apparatus(self, element: Element, name: str) -> None:
        flow, bookmark, milestones = self.flow, self.flow.bookmark(), len(self.milestones)
        entries = list(variants.apparatus_entries(element))
        if lemma := self._lemma_elsewhere(element):
            flow.marks.append(Mark(*lemma, "variant", variants.describe_apparatus(entries, None)))
            self._skip(element)
            return
        chosen = chosen_reading([entry for entry in entries if name_of(entry) in ("lem", "rdg")])
        outer, listed = flow.host, name_of(element.getparent()) == "listApp" and not self._running_on
        if listed and chosen is None:
            self._hosted(element, name, Host("item", outer.division))
            return
        if listed:
            flow.host = Host("item", outer.division)
        elif element.get("from"):
            # Its lemma stands in the text already.
            chosen = None
        before, self._apparatus_notes = self._apparatus_notes, []
        self._only(element, chosen)
        detail = " ".join([variants.describe_apparatus(entries, chosen), *self._apparatus_notes]).strip()
        self._apparatus_notes = before
        if detail:
            self._mark(bookmark, "variant", detail)
        if listed:
            # A line break that is quoted in a lemma numbers nothing.
            del self.milestones[milestones:]
            flow.end_block()
            flow.host = outer

    def _lemma_elsewhere(self, app: Element) -> Span | None:
        """The words that an `app` points to. Without `to` they end at the `app`, unless `from` has words itself."""
        first, last = (self._pointed_at.get(app.get(end, "").lstrip("#")) for end in ("from", "to"))
        if not first or (app.get("to") and not last):
            return None
        end = last[1] if last else first[1] if first[0] < first[1] else self.flow.bookmark()
        start = self.flow.start_of(first[0])
        return start, max(start, self.flow.end_before(end))

    def _ruby(self, element: Element, name: str) -> None:
        bookmark = self.flow.bookmark()
        self._only(element, *element)
        readings = ("".join(reading.itertext()).strip() for reading in children(element, "rt"))
        self._mark(bookmark, "ruby", " ".join(readings))

    def _gap(self, element: Element, name: str) -> None:
        self.flow.stop_joining()
        if name == "include":
            self.flow.point("gap", f"{element.get('href', 'another file')} is included here and was not read")
        else:
            self.flow.point("gap", variants.describe_gap(element))
        if variants.gap_parts_words(element):
            self.flow.separate(WRAP)
        self._skip(element)

    def _space(self, element: Element, name: str) -> None:
        self.flow.separate(SPACE)
        self._skip(element)

    def _glyph(self, element: Element, name: str) -> None:
        reference = element.get("ref", "")
        if reference.startswith("char:EOL"):
            self.flow.join()
            self._skip(element)
        elif element.text or len(element):
            self._content(element, name)
        elif characters := markup.forbidden_character(element) or self._glyphs.get(reference):
            self.flow.invent(characters)
        elif symbol := element.get("type") or reference.lstrip("#"):
            self.flow.point("variant", f"symbol: {symbol}")

    def _expansion_mark(self, element: Element, name: str) -> None:
        """The sign of an abbreviation is not part of its expansion."""
        expanded = next(element.iterancestors("{*}expan"), None) is not None
        (self._skip if expanded else self._content)(element, name)

    def _deletion(self, element: Element, name: str) -> None:
        """A word that the writer struck out does not fuse with the next. An erasure on stone is part of its word."""
        whole = self.flow.at_word_start() and "erasure" not in element.get("rend", "")
        self._content(element, name)
        following = element.getnext()
        replaced = following is not None and name_of(following) == "add" and not (element.tail or "").strip()
        if whole and (length_of(element) > 2 or (replaced and length_of(following) > 1)):
            self.flow.end_word()
