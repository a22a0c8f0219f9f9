from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.utils import timezone

from annotator.management.base import GlossatorCommand
from annotator.runtime import database
from annotator.runtime.backups import packing
from corpora.errors import Refused


class Command(GlossatorCommand):
    help = "Back up the whole installation, while people go on working"

    def prepare(self) -> None:
        """An embedded database is copied as it is: preparing it takes room on its disk, which may be full."""
        if not ((file := database.embedded_file()) and database.has_bytes(file)):
            super().prepare()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", nargs="?", type=Path, help="a file or a folder (default: the backups folder)")

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["path"]
        if not path:
            path = settings.BACKUPS
            path.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            path /= f"glossator-{timezone.now():%Y-%m-%d-%H%M%S}.zip"
        backup = packing.write(path)
        self.stdout.write(str(path))
        if backup.missing:
            raise Refused(backup.losses())
        if backup.recovered:
            self.stderr.write(backup.losses())
