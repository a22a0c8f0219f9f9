"""What a running worker does now and then: clearing away what is no longer needed."""

import shutil
import time
from contextlib import suppress

from django.conf import settings
from filelock import FileLock, Timeout

from corpora.services import tidying


def prune_unfinished_backups() -> None:
    """Those that were being written when Glossator was stopped."""
    for path in settings.BACKUPS.glob("*.zip.*.part"):
        if time.time() - path.stat().st_mtime > tidying.GRACE.total_seconds():
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def keep_house() -> None:
    with suppress(Timeout), FileLock(settings.DATA / "housekeeping.lock", timeout=0):
        prune_unfinished_backups()
        tidying.tidy()
