"""Checking a new text against a corpus. docs/context.md explains the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from models_engine.categories import curves
from models_engine.categories.copying import Copy, RunIndex
from models_engine.categories.hmms import Category, CategoryModels, Decoded, Indicators, most_likely
from models_engine.categories.phrasing import Phrasing
from models_engine.categories.sequence import WordSequence
from models_engine.data import NotReady, Place, Text, main_language
from models_engine.learning.examples import open_passages, spread
from models_engine.learning.function_words import function_words
from models_engine.learning.matrices import count_matrix
from models_engine.progress import Progress, no_progress, part_of
from models_engine.text.analyser import analyser
from models_engine.text.spans import Span
from models_engine.topics.model import TopicModel

FEWEST_WORDS, FEWEST_CORPUS_WORDS = 20, 300
# Long documents are cut into parts: about so many in all, within these bounds on their words.
PARTS, SHORTEST_PART, LONGEST_PART = 30, 50, 1500
# Topics only choose the examples, so a sample of the parts is enough.
MOST_SAMPLED = 300
# A text is a version of a document if this share of it comes from there, or it holds that share of the document.
COPIED, CONTAINED = 0.3, 0.5
# An extension has a share of new words before or after the old ones, and that is so many times the share it loses.
# With more than the first pair a version is one, with less than the second it is not, and otherwise the HMMs decide.
SURELY_EXTENDS, MAY_EXTEND = (0.1, 8), (0.05, 3)
# Within so many standard deviations of the border between similar and unrelated, the HMMs decide.
DOUBT = 0.2


class Position(NamedTuple):
    """A stretch of the new text, and the place in the corpus that is most like it."""

    start: int
    end: int
    similarity: float
    like: Place | None


@dataclass
class Verdict:
    category: Category
    # What Alg. 3 says without further evidence.
    published: Category
    doubtful: bool
    # One for each window.
    curve: list[Position]
    of_interest: list[Position]
    indicators: Indicators
    closest: int | None
    # The share of the text's words that stand in the closest document too, in the same order.
    copied: float
    # The share of that document that the text keeps.
    kept: float
    familiarity: float


class Checker:
    """Learns from the corpus's text alone, so it is the same for every layer."""

    def __init__(self, texts: Sequence[Text], progress: Progress = no_progress, *, optimise: bool = False) -> None:
        """`optimise` moves the windows by Alg. 4, which measures no better."""
        self.optimise, self.language, self.keys = optimise, main_language(texts), [text.key for text in texts]
        places = np.array([(row, *span) for row, text in enumerate(texts) for span in open_passages(text)], int)
        passages = [texts[row].text[start:end] for row, start, end in places.tolist()]
        sequence = WordSequence.of(passages)
        edges = _parts(sequence, places[:, 0]) if len(sequence) >= FEWEST_CORPUS_WORDS else []
        if len(edges) < 4:
            raise NotReady(f"Add texts first: a check needs a corpus of {FEWEST_CORPUS_WORDS} words or more.")
        progress(0.2)
        self.runs, self.phrasing = RunIndex.of(sequence, places[:, 0]), Phrasing(sequence, sequence.starts[edges])
        part_rows = np.repeat(np.arange(len(edges) - 1), np.diff(edges))[sequence.rows]
        counts = count_matrix(part_rows, sequence.numbers, (len(edges) - 1, len(sequence.tokens.forms)))
        self.stopped = sequence.tokens.hashes[function_words(counts)]
        stems = self._stems(sequence)
        parts = [stems[start:end] for start, end in pairwise(edges)]
        progress(0.4)
        sample = spread(range(len(parts)), MOST_SAMPLED)
        topics = TopicModel.fit([" ".join(passages[edges[n] : edges[n + 1]]) for n in sample], language=self.language)
        self.models = self._train(parts, np.array(sample), topics.mixtures, part_of(progress, 0.5, 0.9))
        self.matrix = curves.matrix_of(parts)
        firsts = [
            edge + first for edge, part in zip(edges, parts, strict=False) for first in curves.window_edges(part)[:-1]
        ]
        # For each row of the matrix: its document, its start and its end.
        self.places = np.column_stack([places[firsts, :2], places[np.append(firsts[1:], len(places)) - 1, 2]])

    def _train(
        self, parts: Sequence[curves.Stems], sample: np.ndarray, mixtures: np.ndarray, progress: Progress
    ) -> CategoryModels:
        matrix, examples = curves.examples(parts, sample, mixtures)
        found = {}
        for done, (category, texts) in enumerate(examples.items()):
            progress(done / len(examples))
            found[category] = [curves.curve(matrix, text, optimise=self.optimise).similarities for text in texts]
        return CategoryModels.fit(found)

    def _stems(self, sequence: WordSequence) -> list[list[str]]:
        stems = np.array(list(map(analyser(self.language).stem, sequence.tokens.forms)), object)
        kept = ~np.isin(sequence.tokens.hashes, self.stopped)[sequence.numbers]
        flat = stems[sequence.numbers[kept]].tolist()
        return [flat[start:end] for start, end in pairwise(np.append(0, kept.cumsum())[sequence.starts].tolist())]

    def check(self, text: Text, progress: Progress = no_progress) -> Verdict:
        spans = open_passages(text)
        sequence = WordSequence.of([text.text[start:end] for start, end in spans])
        if len(sequence) < FEWEST_WORDS:
            raise NotReady(f"The text has fewer than {FEWEST_WORDS} words, which is too few to judge.")
        stems = self._stems(sequence)
        windows = curves.curve(self.matrix, stems, optimise=self.optimise, progress=progress)
        # A boundary moves by a few words, so a window is still shown as the passages that it began with.
        edges = np.array(curves.window_edges(stems))
        curve = [
            Position(spans[first][0], spans[last - 1][1], similarity, self._place(row))
            for (first, last), row, similarity in zip(
                pairwise(edges), windows.rows, windows.similarities.tolist(), strict=True
            )
        ]
        decoded, familiarity = self.models.decode(windows.similarities), self.phrasing.familiarity(sequence)
        copy = self.runs.closest(sequence)
        if copy and _is_version(copy):
            closest = copy.document
            sizes = np.diff(sequence.starts)
            added = _added(2 * np.bincount(sequence.rows, copy.words, len(spans)) < sizes, sizes)
            category, doubtful = _extending_or_revised(sizes[added].sum() / len(sequence), copy, decoded)
            changed = np.bincount(sequence.rows, copy.changed, len(spans)) > 0
            of_interest = _stretches(changed | added, spans, curve)
        else:
            category, doubtful = _similar_or_unrelated(familiarity, decoded)
            votes = np.bincount(self.places[windows.rows, 0], windows.similarities**2)
            closest = int(votes.argmax()) if votes.any() else -1
            of_interest = _stretches(
                self._standing_out(category, decoded, windows.similarities), [p[:2] for p in curve], curve
            )
        return Verdict(
            category=category,
            published=most_likely(decoded),
            doubtful=doubtful,
            curve=curve,
            of_interest=of_interest,
            indicators=Indicators.of(windows.similarities),
            closest=self.keys[closest] if closest >= 0 else None,
            copied=float(copy.words.mean()) if copy and copy.document == closest else 0.0,
            kept=copy.share_of_document if copy and copy.document == closest else 0.0,
            familiarity=familiarity,
        )

    def _standing_out(
        self, category: Category, decoded: dict[Category, Decoded], similarities: np.ndarray
    ) -> np.ndarray:
        """Section 4.4.2: what is unrelated in a similar text, and related in an unrelated one.

        Each HMM has two states even where its texts are all of a piece, so the similarity has to agree with the
        state. An extreme one counts whatever the state.
        """
        related, (low, middle, high) = decoded[category].related, self.models.thresholds
        if category == Category.SIMILAR:
            return similarities < np.where(related, self.models.floor, low)
        return similarities > np.where(related, middle, high)

    def _place(self, row: int) -> Place | None:
        document, start, end = self.places[row].tolist()
        return Place(self.keys[document], start, end) if row >= 0 else None


def _parts(sequence: WordSequence, owners: np.ndarray) -> list[int]:
    """The first passage of each part, and then the number of passages. No part crosses documents."""
    least, sizes = int(np.clip(len(sequence) // PARTS, SHORTEST_PART, LONGEST_PART)), np.diff(sequence.starts).tolist()
    edges = [0]
    for start, end in pairwise([*np.unique(owners, return_index=True)[1].tolist(), len(owners)]):
        edges += [start + edge for edge in curves.group(sizes[start:end], least)[1:]]
    return edges


def _similar_or_unrelated(familiarity: float, decoded: dict[Category, Decoded]) -> tuple[Category, bool]:
    if abs(familiarity) < DOUBT:
        return most_likely(decoded, (Category.SIMILAR, Category.UNRELATED)), True
    return Category.SIMILAR if familiarity > 0 else Category.UNRELATED, False


def _is_version(copy: Copy) -> bool:
    """Quoting a document of a line or two does not make a text a version of it."""
    return copy.share_of_text >= COPIED or (copy.share_of_document >= CONTAINED and copy.words.sum() >= SHORTEST_PART)


def _extending_or_revised(added: float, copy: Copy, decoded: dict[Category, Decoded]) -> tuple[Category, bool]:
    lost = 1 - copy.share_of_document
    sure, possible = (added >= max(least, times * lost) for least, times in (SURELY_EXTENDS, MAY_EXTEND))
    if possible and not sure:
        return most_likely(decoded, (Category.EXTENDING, Category.REVISED)), True
    return Category.EXTENDING if sure else Category.REVISED, False


def _added(new: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The passages before and after the stretch in which old words outweigh new ones most."""
    balance = np.append(0, np.where(new, -sizes, sizes).cumsum())
    end = int((balance - np.minimum.accumulate(balance)).argmax())
    added = np.ones(len(new), bool)
    added[balance[: end + 1].argmin() : end] = False
    return added


def _stretches(chosen: np.ndarray, spans: Sequence[Span], curve: Sequence[Position]) -> list[Position]:
    """Chosen spans that follow each other become one position, which is judged by the windows that it touches."""
    starts, positions = [window.start for window in curve], []
    for first, last in np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2):
        start, end = spans[first][0], spans[last - 1][1]
        touched = curve[np.searchsorted(starts, start, "right") - 1 : np.searchsorted(starts, end)]
        best = max(touched, key=lambda window: window.similarity)
        positions.append(Position(start, end, sum(window.similarity for window in touched) / len(touched), best.like))
    return positions
