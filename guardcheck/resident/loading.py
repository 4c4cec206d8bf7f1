"""What the resident process loads before its first call, and how it notices an upgrade."""

from __future__ import annotations

import importlib
import os
import pkgutil
from collections.abc import Iterable, Iterator
from contextlib import suppress

import commandmod
import filemod
import grounding
import guardcheck

_PACKAGES = (commandmod, filemod, grounding, guardcheck)
# No call needs these, and each fork costs more with all that is loaded.
_UNNEEDED = ("guardcheck.cli", "guardcheck.frameworks", "guardcheck.resident", "__main__", "cross_check")
_NOWHERE = "/dev/null/nowhere"
_SAMPLES = ("git status && ls | head", 'cd a; for f in *; do sed -i s/a/b/ "$f"; done', "cat x > y; rm -r z; make")


class Installation:
    """Our own files, as they were when this process started."""

    def __init__(self) -> None:
        self._paths = [path for package in _PACKAGES for path in _sources(package.__path__[0])]
        self._stamps = self._read_stamps()

    def is_unchanged(self) -> bool:
        try:
            return self._read_stamps() == self._stamps
        except OSError:
            return False

    def _read_stamps(self) -> list[int]:
        return [os.stat(path).st_ctime_ns for path in self._paths]


def _sources(top: str) -> Iterator[str]:
    for folder, _, names in os.walk(top):
        yield from (os.path.join(folder, name) for name in names if name.endswith((".py", ".toml")))


def warm_up() -> None:
    """Import what calls may need, and compile the built-in rules by using them."""
    for package in _PACKAGES:
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not any(part in module.name for part in _UNNEEDED):
                with suppress(Exception):  # the call that needs it will report that
                    importlib.import_module(module.name)
    rehearse(_SAMPLES)


def rehearse(lines: Iterable[str] = ("git status | head > x",)) -> None:
    """Judge lines in a folder that can't exist. In a new fork, this also copies the memory that a call will write."""
    with suppress(Exception):
        guard = guardcheck.Guard.load(_NOWHERE, env={"HOME": _NOWHERE})
        for line in lines:
            guard.check(line)
