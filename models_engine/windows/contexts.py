"""A keyword with the tokens around it, and their parse where a pipeline is installed."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from models_engine.text.pipelines import pipeline
from models_engine.text.spans import Span
from models_engine.text.tokens import TOKEN

# A window reaches no further from its keyword than so many tokens, or characters.
REACH, REACH_IN_CHARACTERS = 60, 400
LINE_BREAK = "\n"

# The first and the last token.
Window = tuple[int, int]


class Parsed(NamedTuple):
    pos: str
    tag: str
    dep: str
    # The number of a token. A root is its own head.
    head: int
    sentence: int
    is_stop: bool


@dataclass
class Context:
    """Offsets are those of `text`, which starts at `origin` in its document."""

    text: str
    origin: int
    language: str
    spans: list[Span]
    tokens: list[str]
    keyword: Window
    parse: list[Parsed] | None = None

    @classmethod
    def around(cls, text: str, keyword: Span, language: str, *, cross_lines: bool) -> Self:
        """The keyword must hold something other than white space."""
        start, end = max(keyword[0] - REACH_IN_CHARACTERS, 0), keyword[1] + REACH_IN_CHARACTERS
        if not cross_lines:
            start = max(start, text.rfind(LINE_BREAK, start, keyword[0]) + 1)
            end = found if (found := text.find(LINE_BREAK, keyword[1], end)) >= 0 else end
        piece = text[start:end]
        spans = [token.span() for token in TOKEN.finditer(piece)]
        first, last = _covered(spans, (keyword[0] - start, keyword[1] - start))
        # A word that the bound cut in two is left out.
        cut_before, cut_after = (0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (start, end))
        low = min(max(first - REACH, cut_before), first)
        spans = spans[low : max(min(last + REACH + 1, len(spans) - cut_after), last + 1)]
        shift = spans[0][0]
        return cls(
            piece[shift : spans[-1][1]],
            start + shift,
            language,
            [(a - shift, b - shift) for a, b in spans],
            [piece[a:b] for a, b in spans],
            (first - low, last - low),
        )

    def window_of(self, span: Span) -> Window:
        first, last = _covered(self.spans, (span[0] - self.origin, span[1] - self.origin))
        return min(first, self.keyword[0]), max(last, self.keyword[1])

    def span_of(self, window: Window) -> Span:
        return self.origin + self.spans[window[0]][0], self.origin + self.spans[window[1]][1]

    def is_word(self, token: int) -> bool:
        return self.tokens[token][0].isalnum()

    def opens_line(self, token: int) -> bool:
        return token > 0 and LINE_BREAK in self.text[self.spans[token - 1][1] : self.spans[token][0]]

    def words_in(self, first: int, last: int) -> int:
        return sum(map(self.is_word, range(first, last + 1)))

    def children(self, token: int) -> list[int]:
        return [child for child, parsed in enumerate(self.parse or ()) if parsed.head == token != child]

    def depths(self) -> list[int]:
        """How many steps below the keyword each token is in the parse, or -1 if it does not depend on it."""
        depths = []
        for token in range(len(self.tokens)):
            steps = 0
            while self.parse and not self.keyword[0] <= token <= self.keyword[1] and self.parse[token].head != token:
                token, steps = self.parse[token].head, steps + 1
                if steps > len(self.tokens):
                    break
            depths.append(steps if self.keyword[0] <= token <= self.keyword[1] else -1)
        return depths


class Example(NamedTuple):
    context: Context
    window: Window


def _covered(spans: Sequence[Span], span: Span) -> Window:
    first = bisect_right(spans, span[0], key=lambda token: token[1])
    return first, bisect_left(spans, span[1], key=lambda token: token[0]) - 1


def add_parses(contexts: Sequence[Context]) -> None:
    """Parses the contexts in whose language a pipeline with a parser is installed."""
    waiting = defaultdict(list)
    for context in contexts:
        if context.parse is None:
            waiting[context.language].append(context)
    for language, own in waiting.items():
        if (nlp := pipeline(language)) and "parser" in nlp.pipe_names:
            needless = [name for name in ("ner", "lemmatizer") if name in nlp.pipe_names]
            texts = (context.text.replace(LINE_BREAK, " ") for context in own)
            for context, doc in zip(own, nlp.pipe(texts, disable=needless, batch_size=64), strict=True):
                context.parse = _aligned(context, doc)


def _aligned(context: Context, doc: Any) -> list[Parsed]:
    """spaCy cuts tokens in its own way. Each of ours takes the analysis of the one that it starts in."""
    starts = [token.idx for token in doc]
    sentences = [sentence.start for sentence in doc.sents]
    parse = []
    for start, _ in context.spans:
        token = doc[bisect_right(starts, start) - 1]
        head = max(bisect_right(context.spans, token.head.idx, key=lambda span: span[0]) - 1, 0)
        parse.append(Parsed(token.pos_, token.tag_, token.dep_, head, bisect_right(sentences, token.i), token.is_stop))
    return parse
