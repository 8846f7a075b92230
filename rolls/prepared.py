"""Queries that are compiled once.

On the two hot paths, reading a thread and posting, Django spends several times longer turning a
queryset into SQL than the database spends answering it. Only the SQL is kept, never any rows.
"""

from collections.abc import Callable
from copy import copy
from functools import lru_cache, wraps
from itertools import count
from typing import Any, NamedTuple, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet

P = ParamSpec("P")
Row = TypeVar("Row")
# For each argument: int, str, or the length of a list of ints.
Shape = tuple[type | int, ...]

# Stand-ins for the arguments start here: within every integer column, and above any real constant.
_FIRST_STAND_IN = 2_000_000_000
_LARGEST_INTEGER = 2**63 - 1


class _Compiled(NamedTuple):
    queryset: QuerySet[Any, Any]
    compiler: Any
    sql: str
    parameters: tuple[Any, ...]
    stand_ins: dict[int | str, int]


def prepared(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """Turn a function that builds a queryset into one that returns its rows.

    Its arguments are positional: ints, strings or lists of ints. It is called just once, with
    stand-ins, so it must hand them to its filters untouched and depend on nothing else.
    """

    @lru_cache(128)
    def compile_for(shape: Shape) -> _Compiled:
        arguments = _stand_ins(shape)
        queryset = build(*arguments)  # type: ignore[call-arg]
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        # Which columns need converting is as fixed as the SQL, and as slow to work out.
        compiler.get_converters = _remembering(compiler.get_converters)
        places = {stand_in: place for place, stand_in in enumerate(_flat(arguments))}
        if not places.keys() <= set(parameters):
            raise TypeError(f"{build.__name__} must pass each argument to the database as it is.")
        return _Compiled(queryset, compiler, sql, tuple(parameters), places)

    @wraps(build)
    def run(*arguments: Any) -> list[Row]:
        values = _flat(arguments)
        if [] in arguments or any(isinstance(v, int) and abs(v) > _LARGEST_INTEGER for v in values):
            return []
        shape = tuple(len(each) if isinstance(each, list) else type(each) for each in arguments)
        return _fetch(compile_for(shape), values)

    return run  # type: ignore[return-value]


def _fetch(compiled: _Compiled, values: list[Any]) -> list[Any]:
    places = compiled.stand_ins
    parameters = [values[places[each]] if each in places else each for each in compiled.parameters]
    # Copies, because threads share the originals and each has its own connection.
    compiler, queryset = copy(compiled.compiler), compiled.queryset.all()
    compiler.connection = connections[DEFAULT_DB_ALIAS]
    compiler.as_sql = lambda: (compiled.sql, parameters)
    queryset.query.get_compiler = lambda *args, **kwargs: compiler  # type: ignore[method-assign]
    return list(queryset)


def _remembering(get_converters: Callable[[Any], Any]) -> Callable[[Any], Any]:
    found: list[Any] = []

    def remembered(columns: Any) -> Any:
        if not found:
            found.append(get_converters(columns))
        return found[0]

    return remembered


def _stand_ins(shape: Shape) -> list[Any]:
    numbers = count(_FIRST_STAND_IN)
    return [
        [next(numbers) for _ in range(kind)] if isinstance(kind, int) else kind(next(numbers))
        for kind in shape
    ]


def _flat(arguments: Any) -> list[Any]:
    return [each for given in arguments for each in (given if isinstance(given, list) else [given])]
