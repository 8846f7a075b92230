"""Sends one request from a process of its own, and prints what it cost."""

import resource
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from multiprocessing import get_context
from typing import Any
from unittest.mock import patch

from django.db import connection, connections, transaction

from bench.costly.cases import Case, Send
from bench.costly.scene import Scene

MB = 1024 * 1024
MEMORY_CAP = 384 * MB
HEADING = (
    "| Input | Size | Status | Processor | Longest transaction | Queries | Answer | Memory |\n"
    "| --- | --- | --- | --- | --- | --- | --- | --- |"
)


class Watch:
    """On SQLite every transaction holds the one write lock, from its start."""

    def __init__(self) -> None:
        self.queries = 0
        self.longest = 0.0
        self._start: float | None = None

    def __call__(self, execute: Callable[..., Any], *arguments: Any) -> Any:
        self.queries += 1
        if connection.in_atomic_block and self._start is None:
            self._start = time.perf_counter()
            transaction.on_commit(self.end)
        elif not connection.in_atomic_block:
            self.end()
        return execute(*arguments)

    def ending_at_rollback(self) -> AbstractContextManager[object]:
        """Django has no hook for one, and a post lets go of the lock to take a fingerprint."""
        rollback = connection.rollback

        def roll_back_and_end() -> None:
            rollback()
            self.end()

        return patch.object(connections["default"], "rollback", roll_back_and_end)

    def end(self) -> None:
        if self._start is not None:
            self.longest = max(self.longest, time.perf_counter() - self._start)
        self._start = None


def report(case: Case, scale: int) -> None:
    """The filling is in a process of its own too, so that it leaves no memory behind."""
    _in_a_child(lambda: _fill_and_measure(case, case.size * scale))


def _fill_and_measure(case: Case, size: int) -> None:
    scene = Scene()
    send = case.prepare(scene, size)
    scene.gm.get("/")  # Loads the templates and the routes.
    _in_a_child(lambda: _measure(f"{case.title} | {size:,}", send))


def _measure(label: str, send: Send) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    watch, start = Watch(), time.process_time()
    with connection.execute_wrapper(watch), watch.ending_at_rollback():
        answer = send()
    watch.end()
    cells = (
        label,
        answer.status_code,
        f"{time.process_time() - start:.2f} s",
        f"{watch.longest:.2f} s",
        watch.queries,
        f"{len(answer.content) / 1000:,.0f} kB",
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB",
    )
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def _in_a_child(job: Callable[[], None]) -> None:
    connections.close_all()
    child = get_context("fork").Process(target=job)
    child.start()
    child.join()
    if child.exitcode:
        raise SystemExit(child.exitcode)
