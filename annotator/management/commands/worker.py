import os
import time
from contextlib import suppress
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GlossatorCommand
from annotator.runtime.backups import automatic
from annotator.runtime.supervisor import supervising
from corpora.tasks.catalogue import LANES


class Command(GlossatorCommand):
    help = "Run background jobs for a server; start as many as you have cores to spare"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--lane",
            choices=LANES,
            action="append",
            help="quick: uploads and exports; open: the documents being read; slow: the rest (default: all three)",
        )
        parser.add_argument("--nice", type=int, choices=range(20), default=10, metavar="0-19", help="default: 10")

    def handle(self, *args: Any, **options: Any) -> None:
        # Each query to PostgreSQL gives up the web process's core, which it must get back from training at once.
        if hasattr(os, "nice"):
            os.nice(options["nice"])
        lanes = options["lane"] or LANES
        with supervising(lanes), suppress(KeyboardInterrupt, SystemExit):
            self.stdout.write(f"Working on these lanes until Ctrl-C: {', '.join(lanes)}")
            self.stdout.flush()
            while True:
                time.sleep(1)
        automatic.at_shutdown()
