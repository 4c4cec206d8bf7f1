"""What the resident process loads before its first call."""

from __future__ import annotations

import importlib
import pkgutil
from contextlib import suppress

import commandmod
import filemod
import grounding
import guardcheck

PACKAGES = (commandmod, filemod, grounding, guardcheck)
_UNNEEDED = ("guardcheck.cli", "guardcheck.frameworks", "guardcheck.resident", "__main__", "cross_check")
_LARGE = ("databases.sql",)  # few calls need its library, which is as large as all the rest
_NOWHERE = "/dev/null/nowhere"
_SAMPLES = ("git status && ls | head", 'cd a; for f in *; do sed -i s/a/b/ "$f"; done', "cat x > y; rm -r z; make")


def warm_up() -> None:
    """Import what calls may need, and compile the built-in rules by using them in a folder that can't exist."""
    for package in PACKAGES:
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not any(part in module.name for part in (*_UNNEEDED, *_LARGE)):
                with suppress(Exception):  # the call that needs it will report that
                    importlib.import_module(module.name)
    with suppress(Exception):
        guard = guardcheck.Guard.load(_NOWHERE, env={"HOME": _NOWHERE})
        for line in _SAMPLES:
            guard.check(line)
