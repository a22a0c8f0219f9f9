"""What both methods of choosing a dictionary share: the passages to learn from and the places to judge."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from models_engine.data import RUNNERS_UP, NotReady, Ranked, Text
from models_engine.learning.examples import decided_places, quote, spread
from models_engine.passages import LONGEST, split_passages
from models_engine.text.spans import Span, subtract

# A longer text is judged by so many of its passages, evenly spaced.
MOST_PASSAGES_JUDGED = 400
NO_DICTIONARY = "Add a dictionary with its entries, or with a reference text from the period or field that it suits."


class Question(NamedTuple):
    """A place that has no dictionary yet, in the text with the given index."""

    text: int
    span: Span
    quote: str
    rejected: set[int]

    def choose(self, ranked: list[Ranked]) -> list[Ranked]:
        """The best dictionary that was not rejected here, followed by its runners-up."""
        return [each for each in ranked if each.label not in self.rejected][: 1 + RUNNERS_UP]


def cut(text: str) -> list[str]:
    return [text[start:end] for start, end in split_passages(text)]


def sample(text: str) -> Sequence[str]:
    """The passages by which a text is judged."""
    return [text] if len(text) <= LONGEST else spread(cut(text), MOST_PASSAGES_JUDGED) or [""]


def words_at(text: Text, span: Span) -> str:
    """A choice for the whole document is one for its base text."""
    if span != (0, len(text.text)) or span in text.comments:
        return quote(text, span)
    return "\n".join(text.text[start:end] for start, end in subtract([span], text.comments + text.asides))


def suited_texts(
    references: Mapping[int, Sequence[str]], labels: Sequence[int], texts: Sequence[Text]
) -> dict[int, list[str]]:
    """For each dictionary, its reference texts and then the places for which it was accepted."""
    if not labels:
        raise NotReady(NO_DICTIONARY)
    suited = {label: list(references.get(label, ())) for label in labels}
    for example in decided_places(texts, suited):
        for label in example.accepted:
            suited[label].append(words_at(texts[example.text], example.span))
    return suited


def questions(texts: Sequence[Text]) -> Iterator[Question]:
    """The base text of each document, then its comments."""
    for number, text in enumerate(texts):
        settled = {(start, end) for start, end, _ in text.labelled}
        rejected: dict[Span, set[int]] = {}
        for start, end, label in text.rejected_labels:
            rejected.setdefault((start, end), set()).add(label)
        for span in dict.fromkeys([(0, len(text.text)), *text.comments]):
            if span not in settled:
                yield Question(number, span, words_at(text, span), rejected.get(span, set()))
