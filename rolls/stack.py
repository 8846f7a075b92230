"""Room for deep calls.

CPython keeps its frames in blocks of 16 kB, and gives a block back to the system as soon as it is
empty. Code that loops across the edge of one maps and frees memory on every call, which can make it
ten times slower, and Django's calls are deep enough to cross several.
"""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def with_stack_room(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    return work(*args, **kwargs)


# A frame of half a megabyte gets a block of twice that, and the calls under it share the rest.
with_stack_room.__code__ = with_stack_room.__code__.replace(co_stacksize=2**16)
