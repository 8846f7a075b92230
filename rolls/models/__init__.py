"""The tables of the rolls app."""

from rolls.models.ledger import Entry, Ledger, Roll

__all__ = ["Entry", "Ledger", "Roll"]
