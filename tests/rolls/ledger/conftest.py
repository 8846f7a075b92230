"""A stored ledger with a little of everything in it."""

import pytest

from tests.rolls.ledger.play import played_ledger


@pytest.fixture
def ledger(db):
    return played_ledger()
