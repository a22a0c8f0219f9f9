from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GlossatorCommand, user_named
from corpora.services.accounts import api_tokens


class Command(GlossatorCommand):
    help = "Print a new API token"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", nargs="?", help="default: the local owner")
        parser.add_argument("--name", default="Made on the command line", help="what it is for")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(api_tokens.create(user_named(options["user"]), options["name"][:100])[1])
