"""The system check that notices when a ledger table has lost its triggers."""

from collections.abc import Sequence
from typing import Any

from django.core import checks
from django.db import connections


def check_triggers(
    *, databases: Sequence[str] | None = None, **kwargs: Any
) -> list[checks.CheckMessage]:
    """SQLite silently drops a table's triggers when a migration rebuilds the table."""
    from rolls.ledger import triggers  # Its package needs the models, which load after this module.

    return [
        checks.Error(
            f"The ledger is not protected from changes: {name} is missing.",
            hint="Run `rpol migrate --skip-checks` to put it back, then `rpol verify --all`.",
            id="rolls.E001",
        )
        for alias in databases or ()
        for name in triggers.missing(connections[alias])
    ]
