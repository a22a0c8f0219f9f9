"""Keeping a worker's processes alive."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

SECONDS_BETWEEN_RESTARTS = 1
logger = logging.getLogger(__name__)


def _supervise(lane: str, delay: float, stopping: threading.Event) -> None:
    # -P keeps the user's present folder, with whatever it holds, off the import path.
    command = [sys.executable, "-P", "-m", "annotator.runtime.worker", lane]
    paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}
    # A group of its own keeps Ctrl-C from it, so that it ends in one way only.
    apart: dict[str, Any] = {"process_group": 0}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS}
    while not stopping.wait(delay):
        # Leaving the block closes the process's standard input, which ends it.
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, **apart) as process:
            while process.poll() is None and not stopping.wait(0.2):
                pass
        if not stopping.is_set():
            logger.warning("The %s lane's process ended with status %s; starting another", lane, process.returncode)
        delay = SECONDS_BETWEEN_RESTARTS


def _exit_on_signals() -> None:
    """So that being stopped, or closing the terminal, ends things in the same orderly way as Ctrl-C."""

    def leave(number: int, frame: object) -> None:
        # A terminal that closes says so twice.
        signal.signal(number, signal.SIG_IGN)
        sys.exit()

    signal.signal(signal.SIGTERM, leave)
    # Under `nohup` it is ignored, and stays so.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, leave)


@contextmanager
def supervising(lanes: Sequence[str]) -> Iterator[None]:
    """One process for each entry. They start one by one, so that the first page has a core to itself."""
    _exit_on_signals()
    stopping = threading.Event()
    threads = [
        threading.Thread(target=_supervise, args=[lane, 0.3 * place, stopping], daemon=True)
        for place, lane in enumerate(lanes)
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join(10)
