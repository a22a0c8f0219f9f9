"""The jobs that keep a corpus's topics up to date: folding in at once, online LDA for a batch, then retraining."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.db.models import Exists, OuterRef, Sum

from corpora.access import Access
from corpora.errors import Refused
from corpora.models import Document
from corpora.models.topics import Mixture, TopicStudy
from corpora.services.topics import storing, study
from corpora.services.topics.storing import Overtaken
from corpora.services.topics.texts import Sections, language_and_ignored
from corpora.tasks.queue import enqueue
from models_engine.data import NotReady
from models_engine.progress import Progress, no_progress, part_of
from models_engine.topics.comparison import compare_strategies
from models_engine.topics.growth import step_due, update_online
from models_engine.topics.model import TopicModel
from models_engine.topics.vocabulary import TopicWords

# More new words than this would hold up the jobs that someone is waiting for.
QUICK_WORDS = 300_000
Strategy = Mixture.Strategy


def afresh_job(access: Access, *, progress: Progress, **settings: Any) -> None:
    """Nothing is stored, not even the settings, until the training is over and can no longer be cancelled."""
    study.check_may_start_afresh(access)
    while True:
        state = study.find(access) or TopicStudy(corpus=access.corpus)
        with suppress(Overtaken):
            _train(access, state, storing.load_model(state), "asked", progress, settings)
            break
    # Texts may have arrived meanwhile.
    fold_job(access, progress=no_progress)


def fold_job(access: Access, *, progress: Progress) -> None:
    """Gives new documents their topics, and leaves anything slower to the other job."""
    state = study.find(access)
    if not state:
        return
    model, new = storing.load_model(state), _new_documents(access, state)
    if model and sum(document.version.word_count for document in new) <= QUICK_WORDS:
        with suppress(Overtaken):
            _fold_in(state, model, new, progress)
            if not _reason_to_train(access, state, model) and _growth(state, model)[0] == "folded":
                return
    enqueue(access, "topics", title=study.TITLE)


def upkeep_job(access: Access, *, progress: Progress) -> None:
    """Takes one step after another until none is due, as texts may change while it works."""
    while state := study.find(access):
        with suppress(Overtaken):
            if not _take_step(access, state, progress):
                return


def _take_step(access: Access, state: TopicStudy, progress: Progress) -> bool:
    model = storing.load_model(state)
    reason = _reason_to_train(access, state, model)
    if not model or reason:
        return _train(access, state, model, reason, progress, {})
    if new := _new_documents(access, state):
        _fold_in(state, model, new, progress)
    else:
        step, waiting = _growth(state, model)
        if step == "folded":
            return False
        if step == "online":
            bags = model.vocabulary.read(waiting.texts)
            model = update_online(model, bags, part_of(progress, 0, 0.8))
            storing.store_some(state, model, waiting, model.count(bags, part_of(progress, 0.8, 1)), Strategy.ONLINE)
        else:
            return _train(access, state, model, step, progress, {})
    return True


def _new_documents(access: Access, state: TopicStudy) -> list[Document]:
    """Those that were added or corrected."""
    return list(
        access.documents().exclude(
            Exists(Mixture.objects.filter(version=OuterRef("version"), generation=state.generation))
        )
    )


def _reason_to_train(access: Access, state: TopicStudy, model: TopicModel | None) -> str:
    if not model:
        return "rebuilt" if state.file else "asked"
    if model.vocabulary.language != language_and_ignored(access)[0]:
        return "language"
    learned_from = state.mixtures_in_force().exclude(strategy=Strategy.FOLDED)
    return "deleted" if learned_from.exclude(document__deleted=None).exists() else ""


def _growth(state: TopicStudy, model: TopicModel) -> tuple[str, Sections]:
    mixtures = state.mixtures_in_force()
    folded = mixtures.filter(strategy=Strategy.FOLDED, document__deleted=None).select_related("document")
    waiting = Sections.of([mixture.document for mixture in folded.order_by("document")])
    trained = mixtures.filter(strategy=Strategy.TRAINED).aggregate(count=Sum("sections"))["count"] or 0
    if not waiting.documents:
        return "folded", waiting
    return step_due(model, model.vocabulary.read(waiting.texts), trained), waiting


def _fold_in(state: TopicStudy, model: TopicModel, documents: list[Document], progress: Progress) -> None:
    if documents:
        sections = Sections.of(documents)
        counts = model.count(model.vocabulary.read(sections.texts), progress)
        storing.store_some(state, model, sections, counts, Strategy.FOLDED)


def _train(
    access: Access, state: TopicStudy, old: TopicModel | None, reason: str, progress: Progress, settings: dict[str, Any]
) -> bool:
    """False if there is too little to train on. `settings` replace the study's own."""
    sections = Sections.of(list(access.documents()))
    progress(0.05)
    # Unless asked to start afresh, the topics that the scholar has come to know are the starting point.
    start = None if reason in ("asked", "language") else old
    count, step = settings.get("wanted_count", state.wanted_count), part_of(progress, 0.25, 0.95)
    try:
        vocabulary, bags = TopicWords.fit(sections.texts, *language_and_ignored(access, settings.get("ignored")))
        model, counts = TopicModel.train(vocabulary, bags, count, seed=state.revision + 1, progress=step, start=start)
    except NotReady as advice:
        storing.store_advice(state, str(advice), settings)
        return False
    progress(0.95)
    storing.store_all(state, old, model, sections, counts, reason, settings)
    return True


def compare_job(access: Access, *, progress: Progress) -> dict[str, Any]:
    language, ignored = language_and_ignored(access)
    texts, count = Sections.of(list(access.documents())).texts, study.topics(access).count()
    try:
        comparison = asdict(compare_strategies(texts, count, language=language, ignored=ignored, progress=progress))
    except NotReady as advice:
        raise Refused(str(advice)) from None
    TopicStudy.objects.filter(corpus=access.corpus).update(comparison=comparison)
    return comparison
