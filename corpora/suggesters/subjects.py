from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from corpora.bulk import batches
from corpora.models import Annotation, Corpus, Description, Document, Kind, Layer, Layout, Rejection
from corpora.models.vocabularies import SubjectSettings
from corpora.services import descriptions, subjects, vocabularies
from corpora.suggesters.base import Row, Suggester
from corpora.suggesters.overlap import Offered
from corpora.suggesters.texts import documents_of
from models_engine.data import Evaluation, NotReady, Text
from models_engine.progress import Progress

REASONS_SHOWN = 2
LEARNED_ONLY = "None of its terms occurs here, but the passage is like others that you gave this concept."


class Subjects(Suggester):
    kind = Kind.SCD
    methods = dict.fromkeys(("default", "paper"), "models_engine.subjects.model.SubjectModel")

    def _published(self, corpus: Corpus, method: str) -> Any:
        if not corpus.vocabularies.exists():
            raise NotReady(subjects.NO_VOCABULARY)
        unit, language = subjects.settings_of(corpus).unit, vocabularies.main_language(corpus)
        unit = SubjectSettings.Unit.PASSAGE if unit == SubjectSettings.Unit.NOTHING else unit
        return self.model_class(method)(subjects.thesaurus_of(corpus), subjects.weights_of(corpus), str(unit), language)

    def _training(self, layer: Layer) -> list[Text]:
        """A text without any concept was finished before the vocabulary came, and says nothing of it."""
        here = {"version": OuterRef("version"), "layer": layer, "active": True, "description__concept__active": True}
        decided = Exists(Annotation.objects.filter(**here)) | Exists(Rejection.objects.filter(**here))
        return self.texts(layer, documents_of(layer).filter(decided))

    def fit(self, layer: Layer, method: str, progress: Progress) -> Any:
        model = self._published(layer.corpus, method)
        return model if method == "paper" else model.learn(self._training(layer), progress)

    def targets(self, layer: Layer, documents: QuerySet[Document]) -> list[Text]:
        # A suggester is made anew for each run, and `propose` is not told the layer.
        self.layer = layer
        return super().targets(layer, documents)

    def propose(
        self, model: Any, method: str, documents: Sequence[Document], texts: Sequence[Text]
    ) -> Iterator[tuple[str, bool, list[Row]]]:
        corpus = self.layer.corpus
        if not model or subjects.settings_of(corpus).unit == SubjectSettings.Unit.NOTHING:
            yield from super().propose(None, method, documents, texts)
            return
        self.whole_documents = model.unit == SubjectSettings.Unit.DOCUMENT
        found = model.propose(texts, _section_starts(documents) if model.unit == SubjectSettings.Unit.SECTION else {})
        flat = [proposal for own in found for proposal in own]
        wanted = _to_be_suggested({proposal.label for proposal in flat})
        names = subjects.names_for(corpus.pk, (), (r for p in flat for r in p.reasons[:REASONS_SHOWN]))
        offered = Offered(self.layer, self.name, [text.key for text in texts])
        for text, proposals in zip(texts, found, strict=True):
            rows = [self._explained(text, proposal, names) for proposal in proposals if proposal.label in wanted]
            yield method, model.calibrated, offered.fresh(text.key, rows)

    def _explained(self, text: Text, proposal: Any, names: dict[int, str]) -> Row:
        row = self.row(text, proposal)
        paths = dict.fromkeys(
            subjects.in_words(reason, text.text, names) for reason in proposal.reasons[:REASONS_SHOWN]
        )
        row["evidence"]["reason"] = "; ".join(paths) + "." if paths else LEARNED_ONLY
        if len(proposal.words) <= len(paths):
            row["evidence"].pop("words", None)
        return row

    def evaluate(self, layer: Layer, progress: Progress, *, thorough: bool = False) -> Evaluation:
        model = self._published(layer.corpus, "default")
        from models_engine.subjects.evaluation import evaluate

        return evaluate(model, self._training(layer), progress)


def _section_starts(documents: Sequence[Document]) -> dict[int, list[int]]:
    layouts = Layout.objects.filter(version__in=[document.version_id for document in documents])
    return {key: [row[0] for row in rows] for key, rows in layouts.values_list("version__document", "sections")}


def _to_be_suggested(concept_ids: set[int]) -> set[int]:
    """Not those that were merged away, nor those that get keyword windows instead."""
    rows = Description.objects.filter(~descriptions.is_class(), listed=True).values_list("pk", flat=True)
    return {pk for batch in batches(concept_ids) for pk in rows.filter(pk__in=batch)}
