"""What a monitor or a container's health check asks. It tells nothing about any corpus or person."""

import shutil
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from corpora.models import Job
from corpora.tasks.catalogue import LANES
from corpora.tasks.recovery import in_lane

LEAST_FREE_BYTES = 200 << 20


def _workers_keep_up() -> bool:
    """A job may wait long behind another, but not in a lane where nothing shows life."""
    a_while_ago = timezone.now() - timedelta(seconds=2 * settings.WORKER_TIMEOUT)
    return not any(
        jobs.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING], due__lt=a_while_ago).exists()
        and not jobs.filter(heartbeat__gte=a_while_ago).exists()
        for jobs in map(in_lane, LANES)
    )


def _broker_answers() -> bool:
    if settings.EMBEDDED_BROKER:
        return True
    from corpora.tasks.app import app

    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except Exception:
        return False
    return True


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """Only a missing database is a 503: restarting or avoiding this process would cure none of the rest."""
    try:
        parts = {"database": True, "workers": _workers_keep_up()}
    except Error:
        return JsonResponse({"status": "down", "database": False}, status=503)
    parts |= {"broker": _broker_answers(), "disk": shutil.disk_usage(settings.DATA).free > LEAST_FREE_BYTES}
    return JsonResponse({"status": "ok" if all(parts.values()) else "degraded", **parts})
