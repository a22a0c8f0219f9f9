import json
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import CorpusCommand, progress_bar, read_file
from corpora.errors import Refused


class Command(CorpusCommand):
    help = "Say whether texts are similar to a corpus, extend or revise a document of it, or are unrelated"

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="each is checked as one text")
        parser.add_argument("--optimise", action="store_true", help="move the windows by Alg. 4, which is slower")

    def handle(self, *args: Any, **options: Any) -> None:
        from corpora.services.context.checking import check_files

        access, failures = self.open(options), []
        with progress_bar("Checking") as progress:
            findings = check_files(access, options["files"], read_file, progress, options["optimise"])
            for path, finding in zip(options["files"], findings, strict=True):
                if finding.report:
                    closest = finding.closest and finding.closest.identifier
                    line = {"file": str(path), "closest": closest, **finding.report}
                    self.stdout.write(json.dumps(line, ensure_ascii=False))
                else:
                    failures.append(f"{path}: {finding.error}")
        if failures:
            raise Refused("\n".join(failures))
