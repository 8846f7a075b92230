"""A game that real servers can see."""

import pytest

from tests.cast import Table
from tests.faults.play import Player


@pytest.fixture
def table(transactional_db):
    return Table.lay()


@pytest.fixture
def players(table):
    return [Player(person, table.thread) for person in (table.gm, table.ann, table.bob)]
