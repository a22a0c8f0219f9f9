import time
import traceback

from django.conf import settings

from annotator.runtime.embedded import base
from tests.benchmarks.timed_database import LOG


def _service():
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
    return next((name for name in modules if name.startswith(("corpora.services", "corpora.archive"))), "-")


class DatabaseWrapper(base.DatabaseWrapper):
    began = None

    def _when_free(self, write):
        def timed():
            self.began = time.perf_counter(), time.thread_time()
            return write()

        result = super()._when_free(timed)
        if not self.connection.in_transaction:
            self._note()
        return result

    def _commit(self):
        super()._commit()
        self._note()

    def _rollback(self):
        super()._rollback()
        self._note()

    def _note(self):
        if began := self.began:
            self.began = None
            wall, cpu = time.perf_counter() - began[0], time.thread_time() - began[1]
            with (settings.DATA / LOG).open("a", encoding="ascii") as log:
                log.write(f"{wall:.4f} {cpu:.4f} {_service()}\n")
