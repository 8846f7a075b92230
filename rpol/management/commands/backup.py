"""`rpol backup`: the whole site in one file, without its secret."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from rpol.backup.saving import save_backup


class Command(BaseCommand):
    help = (
        "Save the site's data to one file, even while it is serving. "
        "The file holds every private line, but not the site's secret."
    )
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="a new file, or an old backup")

    def handle(self, *, file: Path, **options: Any) -> None:
        save_backup(file)
        self.stdout.write(f"Saved {file} ({file.stat().st_size:,} bytes).")
