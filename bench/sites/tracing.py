"""Calls the WSGI application with no server between, to see its queries and its functions."""

import cProfile
import io
import pstats
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from statistics import median
from time import perf_counter
from typing import Any
from unittest.mock import patch
from wsgiref.util import setup_testing_defaults

from django.core.handlers.wsgi import WSGIHandler
from django.db import connection

from bench.cases import CASES, Visit, last_page, thread_page
from bench.layout import Layout

WARM_UP = 20


@dataclass
class Profile:
    seconds: float
    # Each statement, its runs for each request, and its seconds for each request.
    queries: list[tuple[str, float, float]]
    functions: str


def count_queries(layout: Layout) -> list[int]:
    """For a second look at the first, a middle and the last page."""
    application = WSGIHandler()
    counts = []
    for page in (1, last_page(layout) // 2, last_page(layout)):
        _send(application, thread_page(layout, page))
        with _recording() as statements:
            _send(application, thread_page(layout, page))
        counts.append(sum(not sql.startswith(("BEGIN", "COMMIT")) for sql, _ in statements))
    return counts


def profile(layout: Layout, case: str, requests: int, order: str, lines: int) -> Profile:
    """Three passes, so that neither the recording nor the profiler is in the time."""
    application = WSGIHandler()
    visits = CASES[case].visits(layout)
    for visit in islice(visits, WARM_UP):
        _send(application, visit)
    seconds = median(_send(application, visit) for visit in islice(visits, requests))
    if not lines:
        return Profile(seconds, [], "")
    queries = _queries(application, list(islice(visits, requests)))
    return Profile(
        seconds, queries, _functions(application, islice(visits, requests), order, lines)
    )


def _queries(application: WSGIHandler, visits: list[Visit]) -> list[tuple[str, float, float]]:
    with _recording() as statements:
        for visit in visits:
            _send(application, visit)
    times = defaultdict(list)
    for sql, seconds in statements:
        # Every savepoint has a name of its own.
        times[sql.partition(' "')[0] if "SAVEPOINT" in sql else sql].append(seconds)
    total = len(visits)
    return [(sql, len(each) / total, sum(each) / total) for sql, each in times.items()]


def _functions(application: WSGIHandler, visits: Iterable[Visit], order: str, lines: int) -> str:
    profiler = cProfile.Profile()
    for visit in visits:
        visit.check(*profiler.runcall(_call, application, _environ(visit)))
    text = io.StringIO()
    pstats.Stats(profiler, stream=text).sort_stats(order).print_stats(lines)
    return text.getvalue()


@contextmanager
def _recording() -> Iterator[list[tuple[str, float]]]:
    statements = []

    def timed(sql: str, run: Callable[..., Any], *arguments: Any) -> Any:
        start = perf_counter()
        try:
            return run(*arguments)
        finally:
            statements.append((sql, perf_counter() - start))

    def record(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        return timed(sql, execute, sql, *rest)

    # A commit waits for the disk, but Django's hook for queries does not see it.
    commit = connection.commit
    with (
        connection.execute_wrapper(record),
        patch.object(connection, "commit", lambda: timed("COMMIT", commit)),
    ):
        yield statements


def _send(application: WSGIHandler, visit: Visit) -> float:
    environ = _environ(visit)
    start = perf_counter()
    status, body = _call(application, environ)
    seconds = perf_counter() - start
    visit.check(status, body)
    return seconds


def _call(application: WSGIHandler, environ: dict[str, Any]) -> tuple[int, bytes]:
    with closing(application(environ, lambda *_: None)) as response:
        return response.status_code, b"".join(response)


def _environ(visit: Visit) -> dict[str, Any]:
    path, _, query = visit.path.partition("?")
    environ: dict[str, Any] = {
        "REQUEST_METHOD": visit.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": path,
        "QUERY_STRING": query,
        "REMOTE_ADDR": "127.0.0.1",
        "CONTENT_TYPE": visit.headers.get("Content-Type", ""),
        "CONTENT_LENGTH": str(len(visit.body or b"")),
        "wsgi.input": io.BytesIO(visit.body or b""),
    }
    for name, value in visit.headers.items():
        environ[f"HTTP_{name.upper().replace('-', '_')}"] = value
    setup_testing_defaults(environ)
    return environ
