"""Writes to one game take turns, on its ledger's lock."""

from games.access.games import reader_of
from games.access.readers import Reader
from rolls.ledger import writing


def lock(reader: Reader) -> Reader:
    """Wait for the game, and return the reader as they stand now: a role may just have changed."""
    with writing(reader.game.ledger_id):
        return reader_of(reader.game.pk, reader.account_id)
