"""Cross-validating the suggesters on a layer's annotations."""

from dataclasses import asdict
from typing import Any

from corpora.access import Access
from corpora.services.suggestions.catalogue import LEARNERS
from corpora.suggesters.base import Context, suggester
from models_engine.data import NotReady
from models_engine.progress import Progress, no_progress, part_of


def evaluate(access: Access, name: str, *, thorough: bool = False, progress: Progress = no_progress) -> dict[str, Any]:
    """The suggester's names, with the fields of an `Evaluation` or else the advice."""
    kind = suggester(name)
    report = {"suggester": name, "kind": kind.kind.value, "label": LEARNERS[name].label}
    try:
        return report | asdict(kind.evaluate(Context(access, progress=progress), thorough=thorough))
    except NotReady as advice:
        return report | {"advice": str(advice)}


def evaluate_job(access: Access, *, progress: Progress, thorough: bool) -> dict[str, Any]:
    steps = len(LEARNERS)
    reports = [
        evaluate(access, name, thorough=thorough, progress=part_of(progress, step / steps, (step + 1) / steps))
        for step, name in enumerate(LEARNERS)
    ]
    return {"reports": reports}
