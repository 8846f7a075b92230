"""Noticing that a ledger table has lost its triggers, and putting them back."""

from collections.abc import Sequence
from typing import Any

from django.core import checks
from django.db import connections, transaction

from rolls.ledger import triggers


def check_triggers(
    *, databases: Sequence[str] | None = None, **kwargs: Any
) -> list[checks.CheckMessage]:
    return [
        checks.Error(
            f"The ledger is not protected from changes: the trigger {name} is missing.",
            hint=f"{triggers.REPAIR} Then run `rpol verify --all`.",
            id="rolls.E001",
        )
        for alias in databases or ()
        for name in triggers.missing(connections[alias])
    ]


def restore_triggers(*, using: str, **kwargs: Any) -> None:
    """SQLite silently drops a table's triggers when a migration rebuilds the table."""
    if triggers.missing(connections[using]):
        with transaction.atomic(using):
            triggers.install(connections[using])
