"""Work that is done at most once, and only if it is asked for."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def once(compute: Callable[[], T]) -> Callable[[], T]:
    """As `functools.cache`, which takes longer to set up than most commands take to walk."""
    results: list[T] = []

    def result() -> T:
        if not results:
            results.append(compute())
        return results[0]

    return result
