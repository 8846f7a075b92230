"""`rpol token`: an API token, and nothing else, for a script to capture."""

from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from rpol.accounts.actions.own_account import create_token
from rpol.accounts.models import User


class Command(BaseCommand):
    help = "Print a new API token for an account."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")

    def handle(self, *, name: str, **options: Any) -> None:
        user = User.named(name)
        if user is None:
            raise CommandError(f"No account is named {name!r}. See rpol adduser.", returncode=2)
        if not user.is_active:
            raise CommandError(f"{user.username} is suspended.", returncode=2)
        self.stdout.write(create_token(user=user))
