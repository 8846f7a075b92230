"""The error that stops a ledger from being appended to."""


class LedgerError(Exception):
    """The ledger cannot safely be used. The message is fit to show a player or an admin."""
