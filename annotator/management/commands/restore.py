from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GlossatorCommand
from annotator.runtime.backups import packing, restoring


class Command(GlossatorCommand):
    help = "Restore a backup of the whole installation"

    def prepare(self) -> None:
        """The database may be lost, damaged or too new."""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="even if the installation is not empty")

    def handle(self, *args: Any, **options: Any) -> None:
        earlier, missing = restoring.restore(options["file"], replace=options["replace"])
        self.stdout.write(
            f"Restored {options['file']}." + (f" What was here before is in {earlier}." if earlier else "")
        )
        if missing:
            self.stderr.write(f"When this backup was made, the data folder had lost {packing.listing(missing)}.")
