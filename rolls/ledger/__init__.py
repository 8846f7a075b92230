"""Each game's append-only ledger in the database: writing, exporting and checking it."""

from rolls.ledger.errors import LedgerError
from rolls.ledger.lifecycle import create_ledger, purge, rotate_all
from rolls.ledger.writer import Writer, new_id, post_digest, writing

__all__ = [
    "LedgerError",
    "Writer",
    "create_ledger",
    "new_id",
    "post_digest",
    "purge",
    "rotate_all",
    "writing",
]
