from typing import Any

from django.core.management import CommandParser

from annotator.management.base import CorpusCommand, progress_bar
from corpora.services.context import borrowing
from corpora.services.suggestions.catalogue import BORROWED, SUGGESTERS


class Command(CorpusCommand):
    help = "Suggest the descriptions of another corpus for this one"

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("source", help="the short name of the corpus to borrow from")
        parser.add_argument("--method", choices=SUGGESTERS[BORROWED].methods, default="default")

    def handle(self, *args: Any, **options: Any) -> None:
        from corpora.suggesters.running import borrow_job

        access = self.open(options)
        source = borrowing.source_named(access, options["source"])
        with progress_bar("Borrowing") as progress:
            result = borrow_job(access, progress=progress, source=source.pk, method=options["method"])
        self.stdout.write(f"Borrowed descriptions: {result['suggestions']} open suggestions.")
