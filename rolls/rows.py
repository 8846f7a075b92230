"""Plain INSERT and UPDATE for a post's rows, which are written under the game's lock.

A post touches ten tables, and Django's query builder would spend a third of the request on
them. These do no more than they say: no signals, no `auto_now`, no unsaved related objects.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

M = TypeVar("M", bound=models.Model)
Field = models.Field[Any, Any]

# Python's own values for these are what both databases take.
_PLAIN = (
    models.CharField,
    models.TextField,
    models.IntegerField,
    models.BooleanField,
    models.ForeignKey,
)


def insert(rows: Iterable[M]) -> list[M]:
    """Save new rows of one model in one statement, and give them their primary keys."""
    rows = list(rows)
    if not rows:
        return rows
    model = type(rows[0])
    fields, start, key = _insertion(model)
    places = f"({', '.join(['%s'] * len(fields))})"
    sql = f"{start} VALUES {', '.join([places] * len(rows))} RETURNING {key}"
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, _values(rows, fields))
        for row, (pk,) in zip(rows, cursor.fetchall(), strict=True):
            if model._meta.auto_field:
                row.pk = pk
            row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return rows


def update(row: models.Model, *names: str) -> None:
    """As `save(update_fields=names)`."""
    meta = row._meta
    fields = [field for field in meta.concrete_fields if field.name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    sql = f'UPDATE "{meta.db_table}" SET {changes} WHERE "{meta.pk.column}" = %s'
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, [*_values([row], fields), row.pk])


@cache
def _insertion(model: type[models.Model]) -> tuple[list[Field], str, str]:
    meta = model._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return fields, f'INSERT INTO "{meta.db_table}" ({columns})', f'"{meta.pk.column}"'


def _values(rows: Sequence[models.Model], fields: Sequence[Field]) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    return [
        value if isinstance(field, _PLAIN) else field.get_db_prep_save(value, connection)
        for row in rows
        for field in fields
        for value in [getattr(row, field.attname)]
    ]
