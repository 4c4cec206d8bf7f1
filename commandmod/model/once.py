"""Work that is done at most once, and only if it is asked for."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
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


class Deferred:
    """Stands in for a package or module that only mypy imports: `commands.stash.push` is loaded when it is called."""

    def __init__(self, path: str) -> None:
        module, _, name = path.rpartition(".")
        self._path, self._load = path, once(lambda: getattr(import_module(module), name))

    def __getattr__(self, name: str) -> Deferred:
        return Deferred(f"{self._path}.{name}")

    def __call__(self, *arguments: object) -> object:
        return self._load()(*arguments)
