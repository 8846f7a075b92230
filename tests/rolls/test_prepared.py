"""A prepared query answers as the queryset that it was made from does."""

import pytest

from games.models import Character
from rolls.prepared import prepared


def named(game, name, numbers):
    cast = Character.objects.filter(game=game, number__in=numbers).exclude(name=name)
    return cast.select_related("game").filter(hidden=False)


@pytest.mark.parametrize("name", ["Ann", "Bob", "100% '; --"])
@pytest.mark.parametrize("numbers", [[], [2], [3, 2], [1, 2, 3, 4]])
def test_it_gives_the_same_rows_for_each_new_set_of_arguments(table, name, numbers):
    query = prepared(named)
    query(table.game["id"], "GM", [9] * len(numbers))

    for game in (table.game["id"], 0):
        rows, expected = query(game, name, numbers), named(game, name, numbers)
        assert [(c.name, c.game.created) for c in rows] == [
            (c.name, c.game.created) for c in expected
        ]


def test_a_number_too_large_for_the_database_finds_nothing(table):
    assert prepared(named)(10**30, "Ann", [1]) == []


def test_it_never_remembers_rows(table):
    query = prepared(lambda number: Character.objects.filter(number=number).values_list("name"))
    assert query(2) == [("Ann",)]

    table.gm.ok("patch", f"characters/{table.ann.character}/", {"name": "Anne"})

    assert query(2) == [("Anne",)]


def test_a_builder_that_changes_an_argument_is_refused(db):
    with pytest.raises(TypeError, match="as it is"):
        prepared(lambda number: Character.objects.filter(number=number + 1))(1)
