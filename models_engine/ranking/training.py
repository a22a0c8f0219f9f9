"""Fitting the description ranker.

An *example* is a place on which the scholar has decided. The evidence for each label is fitted on all examples. How
far to trust each kind of evidence is learned from examples that it has not seen, in two steps: for a loose passage,
and then for a passage among its neighbours. The second step needs whole runs of passages, labelled or not.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from models_engine.data import Text, main_language
from models_engine.learning.calibration import FEWEST_EXAMPLES, can_calibrate
from models_engine.learning.combiner import Combiner
from models_engine.learning.examples import FOLDS, decided_places, quote, sections, spread
from models_engine.learning.matrices import scatter, values_at
from models_engine.learning.reading import PassageRuns, label_matrix
from models_engine.learning.terms import Tokenized
from models_engine.learning.vectors import Encoder
from models_engine.progress import Progress
from models_engine.ranking import context, evidence
from models_engine.ranking.evidence import Evidence, Examples, Shortlist
from models_engine.ranking.wordings import Wordings

# Folds are held out until they hold a third of the examples, or at least and at most so many.
LEAST_HELD_OUT, MOST_HELD_OUT = 1200, 8000
# Passages are held out in runs of this length, up to about so many passages.
RUN, MOST_PASSAGES = 48, 9000
# Passages without a label, which show what words are common when there are few examples.
BACKGROUND = 2000
# Up to so many words in the examples, most forms of a word are unseen, and pieces of words repay their cost.
FEW_WORDS = 50_000
FEWEST_REJECTIONS = 20
# So many passages, and no fewer than so many, show what a typical one is like.
TYPICAL, FEWEST_TYPICAL = 300, 5


def _has_any(labels: sparse.csr_array) -> np.ndarray:
    """For each row, whether it has a label."""
    return np.diff(labels.indptr) > 0


class TrainingSet:
    """`vectors` has a row for each example, then for the other passages that are read, then for each wording."""

    def __init__(self, texts: Sequence[Text], wordings: Mapping[int, str]) -> None:
        self.labels = np.array(sorted(wordings), np.int64)
        columns = {label: column for column, label in enumerate(self.labels.tolist())}
        self.examples = decided_places(texts, columns)
        # (examples, labels)
        self.accepted = self._label_matrix((example.accepted for example in self.examples), columns)
        self.rejected = self._label_matrix((example.rejected for example in self.examples), columns)
        # (examples,): the index of each one's text, and the fold in which it is held out.
        self.owners = np.array([example.text for example in self.examples], int)
        self.folds = self._assign_folds()
        # (texts,)
        self.complete = np.array([text.complete for text in texts], bool)
        # (labels,)
        self.on_documents = self._document_labels(texts)

        all_passages = PassageRuns.of(texts, self.labels, ~self.on_documents)
        self.passages, self.passage_folds, self.runs = self._held_out_passages(all_passages)
        self._encode(texts, [wordings[label] for label in columns], self._background(all_passages))

    def _label_matrix(self, labels: Iterable[list[int]], columns: Mapping[int, int]) -> sparse.csr_array:
        pairs = [(row, columns[label]) for row, own in enumerate(labels) for label in own]
        return label_matrix(pairs, (len(self.examples), len(columns)))

    def _background(self, passages: PassageRuns) -> PassageRuns:
        unlabelled = np.flatnonzero(~_has_any(passages.accepted)).tolist()
        return passages[np.array(spread(unlabelled, max(BACKGROUND - len(self.examples), TYPICAL)), int)]

    def _encode(self, texts: Sequence[Text], wordings: Sequence[str], background: PassageRuns) -> None:
        # An example is often a passage as well, and is then read once.
        rows = {(example.text, example.span): row for row, example in enumerate(self.examples)}
        self.passage_rows = np.array([rows.setdefault(place, len(rows)) for place in self.passages.places()], int)
        self.background_rows = [rows.setdefault(place, len(rows)) for place in background.places()]
        tokens = Tokenized.of(chain((quote(texts[owner], span) for owner, span in rows), wordings))
        self.encoder = Encoder.fit(tokens, main_language(texts), least=1)
        self.vectors = self.encoder.encode(tokens)
        punctuation = self.encoder.word_columns(tokens)[~tokens.is_word]
        self.wordings = Wordings.fit(self.vectors[len(rows) :], punctuation)
        words_in_examples = self.vectors.words.indptr[len(self.examples)]
        self.by_pieces = bool(words_in_examples <= FEW_WORDS)

    def _document_labels(self, texts: Sequence[Text]) -> np.ndarray:
        """Which labels mostly sit on whole documents. Unused ones are taken to, if no other sits on a passage."""
        whole = np.array([each.span == (0, len(texts[each.text].text)) for each in self.examples], bool)
        # In a document of one passage, such as a title, the two cannot be told apart.
        longer = np.array([len(text.passages) > 1 for text in texts], bool)[self.owners]
        on_documents, on_passages = (whole & longer) @ self.accepted, ~whole @ self.accepted
        if on_documents.any() and not on_passages.any():
            return np.ones(len(self.labels), bool)
        return on_documents > on_passages

    def _assign_folds(self) -> np.ndarray:
        """The fold in which each example is held out, or -1 for never."""
        total = len(self.examples)
        if total < FEWEST_EXAMPLES:
            return np.full(total, -1)
        folds = sections(self.examples) % max(FOLDS, total // MOST_HELD_OUT)
        enough = np.clip(total / 3, LEAST_HELD_OUT, 0.8 * MOST_HELD_OUT)
        last_needed = np.searchsorted(np.bincount(folds).cumsum(), enough)
        return np.where(folds <= last_needed, folds, -1)

    def _folds_of(self, passages: PassageRuns) -> np.ndarray:
        """A passage goes with the last example that starts before its end, or else with the first of its text."""
        if not self.examples:
            return np.full(len(passages), -1)
        # With the text's index in the high bits, one sorted array holds the places of all texts.
        starts = np.array([(example.text << 32) + example.span[0] for example in self.examples])
        before = np.searchsorted(starts, (passages.owners << 32) + passages.spans[:, 1]) - 1
        first = np.searchsorted(starts, passages.owners << 32)
        return self.folds.take(np.maximum(before, first), mode="clip")

    def _held_out_passages(self, passages: PassageRuns) -> tuple[PassageRuns, np.ndarray, np.ndarray]:
        """Runs of passages on which something is known, with the fold and the run of each passage."""
        folds = self._folds_of(passages)
        # A stretch is of one text and one fold. It is cut into runs.
        opens_stretch = (np.diff(passages.owners, prepend=-1) != 0) | (np.diff(folds, prepend=-2) != 0)
        stretches = opens_stretch.cumsum()
        place_in_stretch = np.arange(len(passages)) - np.searchsorted(stretches, stretches)
        runs = (place_in_stretch % RUN == 0).cumsum()

        judged = self.complete[passages.owners] | _has_any(passages.accepted + passages.rejected)
        useful = np.unique(runs[judged & (folds >= 0)])
        affordable = len(useful) * MOST_PASSAGES // (int(np.isin(runs, useful).sum()) + 1)
        rows = np.flatnonzero(np.isin(runs, spread(useful.tolist(), affordable)))
        # Chosen runs that follow each other are read as one.
        follows_gap = np.diff(rows, prepend=-1) > 1
        return passages[rows], folds[rows], (opens_stretch[rows] | follows_gap).cumsum()

    def evidence(self, rows: np.ndarray) -> Evidence:
        examples = Examples(self.vectors[rows], self.owners[rows], self.accepted[rows], self.rejected[rows])
        return Evidence.fit(examples, self.encoder, self.wordings, self.by_pieces)

    def combiners(self, progress: Progress) -> tuple[Combiner, Combiner, bool]:
        """The weighing for a loose passage and for one in its context, and whether both were learned."""
        start = np.array([*evidence.START.values(), evidence.START_INTERCEPT])
        loose, placed = Combiner.untrained(start), Combiner.untrained(context.START)
        if self.folds.max(initial=-1) < 0:
            return loose, placed, False
        rows = np.flatnonzero((self.folds >= 0) & _has_any(self.accepted))
        rows = np.array(spread(rows.tolist(), 2 * MOST_HELD_OUT), int)
        of_examples, of_passages = self._held_out_shortlists(rows, progress)

        right = values_at(self.accepted[rows], of_examples.labels) > 0
        if len(rows) < FEWEST_EXAMPLES or not can_calibrate(right.ravel()):
            return loose, placed, False
        loose = Combiner.fit(of_examples.features.reshape(right.size, -1), right.ravel(), start)
        if self.on_documents.all():
            return loose, placed, True

        learned = self._placed_combiner(of_passages, loose)
        return loose, learned or placed, learned is not None

    def _placed_combiner(self, shortlist: Shortlist, loose: Combiner) -> Combiner | None:
        """None if the held-out passages cannot show how often a suggestion is right."""
        finalists = context.in_context(shortlist, loose.logits(shortlist.features), self.runs, len(self.labels))
        # (passages, finalists), as is `judged`.
        right = values_at(self.passages.accepted, finalists.labels) > 0
        # In an unfinished text, a passage without a label may just not have been read.
        settled = self.complete[self.passages.owners] | _has_any(self.passages.accepted)
        judged = settled[:, None] | (values_at(self.passages.rejected, finalists.labels) > 0)
        judged &= ~self.on_documents[finalists.labels]
        # Labelled passages alone cannot show how often a suggestion for just any passage is right.
        representative = 2 * settled.sum() > len(settled) or judged[~settled].sum() >= FEWEST_REJECTIONS
        if not representative or judged.any(axis=1).sum() < FEWEST_EXAMPLES // 2 or not can_calibrate(right[judged]):
            return None
        return Combiner.fit(finalists.features[judged], right[judged], context.START)

    def baselines(self, fitted: Evidence, loose: Combiner) -> np.ndarray:
        """By how much each label's log-odds for a typical passage exceed those of no evidence at all.

        Without negative examples, the words that all passages share would speak for the commonest labels.
        """
        found = fitted.candidates(self.vectors[np.array(spread(self.background_rows, TYPICAL), int)], self.wordings)
        excess = np.maximum(loose.logits(found.features) - evidence.START_INTERCEPT, 0)
        common = np.flatnonzero(2 * np.bincount(found.labels.ravel(), minlength=len(self.labels)) > len(excess))
        baselines = np.zeros(len(self.labels), np.float32)
        if len(excess) >= FEWEST_TYPICAL:
            baselines[common] = np.quantile(
                scatter(found.labels, excess, len(self.labels))[:, common].toarray(), 0.3, axis=0
            )
        return baselines

    def _held_out_shortlists(self, rows: np.ndarray, progress: Progress) -> tuple[Shortlist, Shortlist]:
        """Shortlists for these examples and for the passages, each from evidence that has not seen its fold."""
        wanted = np.concatenate([rows, self.passage_rows])
        folds = np.concatenate([self.folds[rows], self.passage_folds])
        labels = np.empty((len(wanted), min(evidence.CANDIDATES, len(self.labels))), np.int32)
        features = np.empty((*labels.shape, len(evidence.START)), np.float32)
        for fold in np.unique(folds):
            progress(0.2 + 0.5 * fold / (folds.max() + 1))
            distinct, copies = np.unique(wanted[folds == fold], return_inverse=True)
            found = self.evidence(np.flatnonzero(self.folds != fold)).candidates(self.vectors[distinct], self.wordings)
            labels[folds == fold], features[folds == fold] = found.labels[copies], found.features[copies]
        cut = len(rows)
        return Shortlist(labels[:cut], features[:cut]), Shortlist(labels[cut:], features[cut:])
