from typing import Any

from django.core.management import CommandParser

from annotator.management.base import CorpusCommand, progress_bar
from corpora.services.suggestions import worklist
from corpora.services.suggestions.catalogue import LEARNERS
from corpora.suggesters import running


class Command(CorpusCommand):
    help = "Make suggestions for every document that is not complete"

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--kind", choices=LEARNERS, help="default: every kind")
        parser.add_argument("--method", default="default", help="“paper” is the published algorithm")

    def handle(self, *args: Any, **options: Any) -> None:
        access, method = self.open(options), options["method"]
        offering = [name for name in LEARNERS if not options["kind"] and method in LEARNERS[name].methods]
        for name in offering or [options["kind"] or "inline"]:
            with progress_bar(LEARNERS[name].label) as progress:
                advice = running.suggest(access, name, method=method, progress=progress)
            count = worklist.waiting(access, name).count()
            self.stdout.write(f"{LEARNERS[name].label}: {count} open suggestions. {advice}".strip())
