import sys
from typing import Any

from django.core.management import CommandParser
from django.urls import reverse

from annotator import signin
from annotator.management.base import GlossatorCommand
from corpora.services.accounts import accounts, reset_keys


class Command(GlossatorCommand):
    help = "Make an administrator, and print a link to choose their password"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", help="a new account, or one that exists")
        parser.add_argument("--password-stdin", action="store_true", help="read the password instead, for scripts")

    def handle(self, *args: Any, **options: Any) -> None:
        password = sys.stdin.readline().rstrip("\r\n") if options["password_stdin"] else None
        user = accounts.make_administrator(options["username"], password)
        self.stdout.write(f"{user.username} is an administrator.")
        if password is None:
            link = signin.address() + reverse("reset-password", args=[reset_keys.key_for(user)])
            self.stdout.write(f"This link sets the password. It works once, within three days:\n\n{link}")
