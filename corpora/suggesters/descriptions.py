from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from corpora.models import Annotation, Description, Document, Kind, Layer
from corpora.services import descriptions
from corpora.suggesters.base import Row, Suggester
from corpora.suggesters.overlap import Offered
from corpora.suggesters.texts import set_aside_commentary, with_sample
from models_engine.data import Evaluation, NotReady, Text
from models_engine.progress import Progress

RECENT = 200


def _describes_commentary(layer: Layer) -> bool:
    """Most scholars describe the poem and not its commentator. One description on a comment says otherwise."""
    standing = Annotation.objects.standing(layer)
    recent = list(standing.filter(kind=Kind.SCD).order_by("-id").values_list("pk", flat=True)[:RECENT])
    around = Annotation.objects.filter(layer=layer, active=True).filter(
        kind=Kind.INLINE, version=OuterRef("version"), start__lte=OuterRef("start"), end__gte=OuterRef("end")
    )
    return Annotation.objects.filter(Exists(around), pk__in=recent).exists()


def _on_whole_documents(layer: Layer) -> tuple[set[int], set[int]]:
    """The descriptions that enrichment suggests for whole documents, and those of them that no passage has."""
    used = Annotation.objects.standing(layer).filter(kind=Kind.SCD).values_list("description", flat=True)
    whole = set(used.filter(start=None).distinct())
    return whole, whole and whole - set(used.exclude(start=None).distinct())


def _known(layer: Layer) -> QuerySet[Description]:
    """Concepts count only once they are used: a vocabulary may have tens of thousands."""
    used = Exists(Annotation.objects.still_standing(layer).filter(description=OuterRef("pk")))
    return descriptions.visible(layer).filter(Q(~descriptions.is_concept(), listed=True) | used)


def _with_own_suggester(layer: Layer) -> set[int]:
    """Concepts and keyword classes are ranked for a selection, but queued as subjects and windows.

    A description that was listed, or given to a passage without a keyword, is more than its class and stays ours.
    """
    by_hand = Annotation.objects.still_standing(layer).filter(description=OuterRef("pk"), keyword__isnull=True)
    only_a_class = descriptions.is_class() & Q(~Exists(by_hand), listed=False)
    return set(_known(layer).filter(descriptions.is_concept() | only_a_class).values_list("pk", flat=True))


class Descriptions(Suggester):
    kind = Kind.SCD
    methods = {
        "default": "models_engine.ranking.descriptions.DescriptionRanker",
        "paper": "models_engine.ranking.published.PublishedDescriptionRanker",
        "windows": "models_engine.refinements.WindowRanker",
        "cluster": "models_engine.refinements.ClusterRanker",
    }

    def _training(self, layer: Layer) -> tuple[list[Text], dict[int, str]]:
        texts = self.texts(layer, with_sample(layer, self.kind)) if _known(layer).exists() else []
        # Read second, and the labels narrowed to it, because people go on deciding while we load.
        wordings = dict(_known(layer).values_list("pk", "label"))
        for text in texts:
            text.labelled = [item for item in text.labelled if item.label in wordings]
            text.rejected_labels = [item for item in text.rejected_labels if item.label in wordings]
        if not wordings:
            raise NotReady("Describe a passage or two: select its words, and press “Describe”.")
        return texts, wordings

    def fit(self, layer: Layer, method: str, progress: Progress) -> Any:
        training = self._training(layer)
        return self.model_class(method).fit(*training, progress=progress)

    def targets(self, layer: Layer, documents: QuerySet[Document]) -> list[Text]:
        texts = self.texts(layer, documents)
        if not _describes_commentary(layer):
            set_aside_commentary(layer, texts, accepted_too=True)
        self.offered = Offered(layer, self.name, [text.key for text in texts])
        self.for_documents, only_for_documents = _on_whole_documents(layer)
        self.left_to_others = only_for_documents | _with_own_suggester(layer)
        return texts

    def propose(
        self, model: Any, method: str, documents: Sequence[Document], texts: Sequence[Text]
    ) -> Iterator[tuple[str, bool, list[Row]]]:
        for text, (used, calibrated, rows) in zip(texts, super().propose(model, method, documents, texts), strict=True):
            yield used, calibrated, self.offered.fresh(text.key, [row for row in rows if self._is_ours(text, row)])

    def _is_ours(self, text: Text, row: Row) -> bool:
        if (row["start"], row["end"]) == (0, len(text.text)) and row["description_id"] in self.for_documents:
            return False
        return row["description_id"] not in self.left_to_others

    def evaluate(self, layer: Layer, progress: Progress, *, thorough: bool = False) -> Evaluation:
        from models_engine.ranking.evaluation import evaluate_descriptions

        return evaluate_descriptions(*self._training(layer), progress=progress)
