"""Making an edit go by the state that its author saw."""

import hashlib
import json
from typing import Any

from corpora.errors import Conflict
from models_engine.text.shortening import shorten

LONGEST_QUOTED = 1000


def revision_of(*values: Any) -> str:
    """Names a state by its values, so that a form is good again once a change to them has been undone."""
    return hashlib.sha256(json.dumps(values, default=repr).encode()).hexdigest()[:16]


def check_seen(seen: str | None, present: str, what: str, reads: str) -> None:
    """Whoever names no revision takes the present one."""
    if seen and seen != present:
        now = f"It now reads: “{shorten(reads, LONGEST_QUOTED)}”" if reads else "It is now empty."
        raise Conflict(f"Not saved: {what} has been changed since you opened it. Reload the page to go on. {now}")
