"""Finding annotated words again: by their quote, or by comparing a text with its corrected version."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache

import numpy as np
from rapidfuzz.distance import OSA, Levenshtein, Postfix, Prefix

from models_engine.text.alignment import PHRASE, Alignment
from models_engine.text.spans import Span, merge, trim
from models_engine.text.tokens import WORD, fold

# A place must share this many more characters of context than another to be better: fewer agree by chance.
DECISIVE_CONTEXT = 5
# A span follows a correction if this share of its characters is in unchanged words, and it has not grown too much
# to be the same passage; or if no more than this share of its letters has changed.
SURVIVING, GROWTH, RESPELT = 0.6, 3, 0.3
# Longer stretches are not compared letter by letter.
LONGEST_SPELT = 5000


def find_quote(text: str, quote: str, *, prefix: str = "", suffix: str = "", near: int | None = None) -> list[Span]:
    """The equally good places of a quote. One means placed; none or several mean that a person must decide.

    White space and normalisation form do not count. `near` is where the quote is said to start: it settles
    the matter if the quote is there and no other place suits the context better, and is otherwise ignored.
    """
    if (
        quote
        and near is not None
        and near >= len(prefix)
        and text.startswith(prefix + quote + suffix, near - len(prefix))
    ):
        return [(near, near + len(quote))]
    wanted, before, after = _squeeze(quote), _squeeze(prefix), _squeeze(suffix)
    if not wanted:
        return []
    squeezed, ends = _squeezed_with_offsets(text)
    starts = [start + len(before) for start in _occurrences(squeezed, before + wanted + after)]
    starts = starts or _best_in_context(squeezed, wanted, before, after)
    firsts = np.searchsorted(ends, starts, side="right")
    lasts = np.searchsorted(ends, np.add(starts, len(wanted)), side="left")
    places = [(int(first), int(last) + 1) for first, last in zip(firsts, lasts, strict=True)]
    # A quote of a bare letter is not the same letter with an accent.
    places = [
        (start, end)
        for start, end in places
        if _squeeze(text[start:end]) == wanted and not (end < len(text) and unicodedata.combining(text[end]))
    ]
    return (
        [place for place in places if place[0] == near]
        or [place for place in places if not any(_inside_word(text, edge) for edge in place)]
        or places
    )


def _squeeze(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", text).split())


@lru_cache(maxsize=1)
def _squeezed_with_offsets(text: str) -> tuple[str, np.ndarray]:
    """The squeezed text, and where in it each character of the text ends. Cached: quotes come in batches."""
    lengths = text.translate({ord(character): len(_squeeze(character)) for character in set(text)})
    return _squeeze(text), np.cumsum(np.frombuffer(lengths.encode("ascii"), np.uint8), dtype=np.int64)


def _occurrences(text: str, wanted: str) -> Iterator[int]:
    start = text.find(wanted)
    while start >= 0:
        yield start
        start = text.find(wanted, start + 1)


def _best_in_context(text: str, wanted: str, before: str, after: str) -> list[int]:
    agreement = {}
    for start in _occurrences(text, wanted):
        end = start + len(wanted)
        left = Postfix.similarity(before, text[max(0, start - len(before)) : start])
        agreement[start] = left + Prefix.similarity(after, text[end : end + len(after)])
    best = max(agreement.values(), default=0)
    return [start for start, shared in agreement.items() if shared > best - DECISIVE_CONTEXT]


def _inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and WORD.fullmatch(text, offset - 1, offset + 1) is not None


def differences(old_text: str, new_text: str) -> list[tuple[Span, Span]]:
    """Each changed stretch of whole words, as its place in the old text and in the new. Either may be empty."""
    aligned = Alignment(old_text, new_text)
    respelt = zip(aligned.respelt.tolist(), aligned.match[aligned.respelt].tolist(), strict=True)
    changes = sorted([*aligned.changes(), *(((old, old + 1), (new, new + 1)) for old, new in respelt)])
    found: list[tuple[Span, Span]] = []
    for old_tokens, new_tokens in changes:
        start, end = aligned.old_edges[list(old_tokens)].tolist()
        new_start, new_end = aligned.new_edges[list(new_tokens)].tolist()
        if found and not old_text[found[-1][0][1] : start].strip():
            (start, _), (new_start, _) = found.pop()
        found.append(((start, end), (new_start, new_end)))
    return found


def follow(old_text: str, new_text: str, spans: Iterable[Span]) -> list[Span | None]:
    """Where each span is in the corrected text; None if its words are gone, or repeated so that either may be meant."""
    return list(map(follower(old_text, new_text), spans))


def follower(old_text: str, new_text: str) -> Callable[[Span], Span | None]:
    """`follow` for one span at a time. The texts are compared once."""
    if old_text == new_text:
        return lambda span: span
    return cache(_Follower(old_text, new_text).follow)


class _Follower:
    def __init__(self, old_text: str, new_text: str) -> None:
        self.old_text, self.new_text = old_text, new_text
        self.aligned = aligned = Alignment(old_text, new_text)
        self.doubtful = merge(aligned.doubtful())
        self.new_of_kept = aligned.match[aligned.kept]
        lost = np.diff(aligned.old_edges) * ((aligned.match < 0) & ~aligned.is_space)
        self.lost_before = np.concatenate([[0], np.cumsum(lost)])

    def follow(self, span: Span) -> Span | None:
        start, end = span
        if start == end:
            point = self._carry(start, is_end=start > 0) if self.old_text else 0
            return point, point
        quote = self.old_text[start:end]
        index = bisect_right(self.doubtful, start, key=lambda stretch: stretch[0]) - 1
        if index >= 0 and end <= self.doubtful[index][1]:
            return self._unchanged_at(span, self._moved_to(span))
        new_start, new_end = self._carry(start, is_end=False), self._carry(end, is_end=True)
        carried = new_start, max(new_start, new_end)
        if quote == quote.strip():
            carried = trim(self.new_text, carried)
        if self.new_text[carried[0] : carried[1]] == quote:
            return carried
        # An edge may have clung to the same word in an added or removed neighbour, or the passage may have moved.
        unchanged = self._unchanged_at(span, (new_start, new_end - len(quote), *self._moved_to(span)))
        return unchanged or (carried if self._survives(span, carried) else None)

    def _unchanged_at(self, span: Span, starts: Iterable[int]) -> Span | None:
        quote = self.old_text[span[0] : span[1]]
        for start in starts:
            place = start, start + len(quote)
            whole = not any(_inside_word(self.new_text, edge) for edge in place)
            if start >= 0 and whole and self.new_text.startswith(quote, start) and self._is_its_own(span, place):
                return place
        return None

    def _token_at(self, offset: int) -> int:
        return int(self.aligned.old_edges.searchsorted(offset, "right")) - 1

    def _carry(self, offset: int, *, is_end: bool) -> int:
        aligned, token = self.aligned, self._token_at(offset - is_end)
        if (matched := aligned.match[token]) >= 0:
            old_tokens, new_tokens = [token, token + 1], [matched, matched + 1]
        else:
            index = aligned.kept.searchsorted(token)
            before, after = aligned.kept[index - 1 : index + 1]
            old_tokens, new_tokens = [before + 1, after], [aligned.match[before] + 1, aligned.match[after]]
        start, end = aligned.old_edges[old_tokens].tolist()
        new_start, new_end = aligned.new_edges[new_tokens].tolist()
        if offset in (start, end):
            return new_start if offset == start else new_end
        if matched >= 0 and end - start == new_end - new_start:
            return new_start + offset - start
        if max(end - start, new_end - new_start) > LONGEST_SPELT:
            return new_start if is_end else new_end
        inner = offset - start
        for step in Levenshtein.opcodes(self.old_text[start:end], self.new_text[new_start:new_end]):
            if step.src_start <= inner - is_end < step.src_end:
                return new_start + min(step.dest_end, step.dest_start + inner - step.src_start)
        return new_end

    def _moved_to(self, span: Span) -> Iterator[int]:
        """Where the span would start, if a unique phrase that it shares a word with has moved."""
        aligned, first, last = self.aligned, self._token_at(span[0]), self._token_at(span[1] - 1)
        for token in range(max(1, first - PHRASE + 1), min(last, first + PHRASE) + 1):
            if aligned.pins[token] not in (-1, aligned.match[token]):
                yield int(aligned.new_edges[aligned.pins[token]] + span[0] - aligned.old_edges[token])

    def _is_its_own(self, span: Span, place: Span) -> bool:
        """False if these words only look the same: they stood beside the span before, and the span was removed."""
        aligned = self.aligned
        first, last = aligned.new_edges.searchsorted([place[0], place[1] - 1], "right") - 1
        low, high = self.new_of_kept.searchsorted([first, last + 1])
        sources = aligned.kept[low:high]
        outside = (aligned.old_edges[sources + 1] <= span[0]) | (aligned.old_edges[sources] >= span[1])
        return bool(outside.sum() <= (last + 1 - first) * SURVIVING)

    def _survives(self, span: Span, carried: Span) -> bool:
        if carried[0] == carried[1]:
            return False
        lost = self.lost_before[self._token_at(span[1] - 1) + 1] - self.lost_before[self._token_at(span[0])]
        old, new = self.old_text[span[0] : span[1]], self.new_text[carried[0] : carried[1]]
        if lost <= (1 - SURVIVING) * len(_squeeze(old)):
            return len(new) <= GROWTH * len(old)
        if max(len(old), len(new)) > LONGEST_SPELT:
            return False
        old, new = fold(_squeeze(old)), fold(_squeeze(new))
        # One slip is allowed in anything longer than a single letter.
        return OSA.distance(old, new) <= max(len(old) > 1, RESPELT * len(old))
