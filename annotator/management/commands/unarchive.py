from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.core.validators import slug_unicode_re

from annotator.management.base import GlossatorCommand, progress_bar, read_file, user_named
from corpora.archive import archiving
from corpora.archive.reading import read_manifest
from corpora.archive.restoring import restore
from corpora.errors import Refused


class Command(GlossatorCommand):
    help = "Restore a corpus archive as a new corpus"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--corpus", default="", help="the new corpus's short name (default: from its name)")
        parser.add_argument("--owner", help="default: the local owner")
        parser.add_argument("--any-size", action="store_true", help="lift the ZIP limits, for an archive you trust")

    def handle(self, *args: Any, **options: Any) -> None:
        path, slug, any_size = options["file"], options["corpus"], options["any_size"]
        if slug and (not slug_unicode_re.match(slug) or len(slug) > 80):
            raise Refused(f"“{slug}” cannot name a corpus. Use up to 80 letters, digits, hyphens and underscores.")
        data = path.read_bytes() if any_size else read_file(path).data
        with archiving.opened(str(path), data, any_size=any_size) as archive, progress_bar("Restoring") as progress:
            access = archiving.start_corpus(user_named(options["owner"]), read_manifest(archive), slug)
            try:
                restore(access, archive, progress)
            except BaseException:
                access.corpus.delete()
                raise
        self.stdout.write(f"Restored “{access.corpus}” as the corpus {access.corpus.slug}.")
