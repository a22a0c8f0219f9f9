"""The tasks that a job can run. Each is a function `(access, *, progress, **arguments) -> dict | None`."""

from typing import Literal, NamedTuple


class Task(NamedTuple):
    path: str
    # Someone is waiting for a quick task, so it must not queue behind slow ones.
    lane: Literal["quick", "slow"] = "slow"
    # It serves everyone in the layer, so it goes on whatever becomes of the person who set it off.
    for_team: bool = False


TASKS = {
    "upload": Task("corpora.services.uploads.take_uploads", "quick"),
    "suggest-open": Task("corpora.services.suggesting.suggest_job", "quick", for_team=True),
    "suggest": Task("corpora.services.suggesting.suggest_job", for_team=True),
    "evaluate": Task("corpora.services.evaluation.evaluate_job"),
    "export": Task("corpora.services.exports.export_job", "quick"),
    "correct": Task("corpora.services.corrections.draft_job", "quick"),
    "switch-version": Task("corpora.services.switching.switch_job", "quick"),
    # Vocabularies and keywords
    "upload-vocabulary": Task("corpora.services.uploads.take_uploads", "quick"),
    "export-vocabulary": Task("corpora.services.vocabularies.export_job", "quick"),
    "remove-vocabulary": Task("corpora.services.vocabularies.remove_job", "quick"),
    "relabel": Task("corpora.services.vocabularies.relabel_job", "quick"),
    "finish-decision": Task("corpora.services.plans.finish_job", "quick"),
    "adopt-namesakes": Task("corpora.services.concepts.adopt_job", "quick"),
    "gather-keywords": Task("corpora.services.keywords.gather_job", "quick"),
    "senses": Task("corpora.services.senses.senses_job", "quick"),
    # Topics and first descriptions
    "topics": Task("corpora.services.topics.upkeep.upkeep_job", for_team=True),
    "topics-afresh": Task("corpora.services.topics.upkeep.afresh_job"),
    "topics-fold": Task("corpora.services.topics.upkeep.fold_job", "quick", for_team=True),
    "topics-compare": Task("corpora.services.topics.upkeep.compare_job"),
    "name-network": Task("corpora.services.topics.linking.network_job"),
    "suggest-groups": Task("corpora.services.starters.proposing.groups_job", for_team=True),
    "suggest-triples": Task("corpora.services.starters.proposing.triples_job", for_team=True),
    # The corpus as context
    "check-texts": Task("corpora.services.context.checking.check_job", "quick"),
    "keep-text": Task("corpora.services.context.candidates.keep_job", "quick"),
    "borrow": Task("corpora.services.context.lending.borrow_job"),
    # Working together
    "agreement": Task("corpora.services.agreement.agreement_job", "quick"),
    # Archives, tokens and health
    "archive": Task("corpora.services.archiving.archive_job", "quick"),
    "unarchive": Task("corpora.services.archiving.restore_job", "quick"),
}
