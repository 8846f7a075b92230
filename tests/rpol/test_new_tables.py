"""A first start makes its tables directly, and the suite's own were made by the migrations."""

import json

from django.db import connection

from rolls.ledger import triggers
from rpol.database import STAMP_TABLE

SHOW = f"import json; from {__name__} import layout; print(json.dumps(layout()))"


def layout():
    with connection.cursor() as cursor:
        names = set(connection.introspection.table_names()) - {STAMP_TABLE}
        tables = {name: describe(cursor, name) for name in names}
    return tables | {"missing triggers": triggers.missing(connection)}


def describe(cursor, table):
    columns = connection.introspection.get_table_description(cursor, table)
    constraints = connection.introspection.get_constraints(cursor, table)
    cursor.execute(f'SELECT count(*) FROM "{table}"')
    return {
        "rows": cursor.fetchone()[0],
        "columns": sorted(map(repr, columns)),
        "constraints": {name: repr(facts) for name, facts in constraints.items()},
    }


def test_a_new_site_has_all_that_the_migrations_make(db, empty_site):
    made = json.loads(empty_site.ok("shell", "--no-imports", "--command", SHOW))

    assert made == layout()
    assert "roll_turn_once" in made["rolls_roll"]["constraints"]
