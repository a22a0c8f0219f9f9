"""A request that is sent twice with one Idempotency-Key has the effect of one."""

import hashlib
import time
from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone

from annotator.middleware import Handler, explained
from corpora.errors import Conflict
from corpora.models.operations import Receipt
from corpora.transactions import without_syncing

KEPT = timedelta(days=1)
SECONDS_WAITED = 10


def only_once(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        if not (key := _key_of(request)):
            return get_response(request)
        try:
            if earlier := _earlier_answer(key):
                return earlier
        except (Conflict, DatabaseError) as error:
            if response := explained(request, error):
                return response
            raise
        response = get_response(request)
        # The work is done, and its answer must not be lost over its receipt.
        with suppress(DatabaseError), without_syncing():
            if response.status_code >= 400:
                Receipt.objects.filter(key=key).delete()
            else:
                Receipt.objects.filter(key=key).update(done=True, location=response.get("Location", ""))
        return response

    return respond


def _key_of(request: HttpRequest) -> str:
    chosen, sender = request.headers.get("Idempotency-Key"), request.headers.get("Authorization")
    if not chosen or request.method in ("GET", "HEAD") or not (sender := sender or request.user.pk):  # type: ignore[assignment]
        return ""
    return hashlib.sha256(repr([sender, request.method, request.path, chosen]).encode()).hexdigest()


def _earlier_answer(key: str) -> HttpResponse | None:
    """Without one, the key is now this request's."""
    deadline = time.monotonic() + SECONDS_WAITED
    while True:
        with without_syncing(), transaction.atomic():
            Receipt.objects.filter(created__lt=timezone.now() - KEPT).delete()
            receipt, is_new = Receipt.objects.get_or_create(key=key)
        if is_new:
            return None
        if receipt.location:
            return HttpResponseRedirect(receipt.location)
        if receipt.done:
            raise Conflict("That has been done already.")
        if time.monotonic() > deadline:
            raise Conflict("That has been sent already. Reload the page to see what came of it.")
        time.sleep(0.1)
