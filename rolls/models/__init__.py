"""The tables of the rolls app."""

from rolls.models.lab import Release, SignOff, TrialReport
from rolls.models.ledger import Entry, Ledger, Roll

__all__ = ["Entry", "Ledger", "Release", "Roll", "SignOff", "TrialReport"]
