"""`rpol rotate-keys`: new keys, and so new dice, for every game."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from rolls.ledger import LedgerError, rotate_all


class Command(BaseCommand):
    help = (
        "Give every game new keys. Run it after the secret changes, and after going back to a "
        "snapshot or failing over, or dice that players have seen will come up again."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--reason",
            default="keys changed by the site's admin",
            help="Shown to every reader of every game, for good.",
        )

    def handle(self, *, reason: str, **options: Any) -> None:
        if not (reason.strip() and reason.isprintable() and len(reason) <= 200):
            raise CommandError("The reason must be one line of 1 to 200 characters.", returncode=2)
        try:
            count = rotate_all(reason)
        except LedgerError as error:
            raise CommandError(str(error)) from error
        self.stdout.write(f"Games given new keys: {count}")
