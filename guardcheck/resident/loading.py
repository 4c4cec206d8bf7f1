"""What the resident process loads before its first call. A worker loads a rarer program when it meets it."""

from __future__ import annotations

import importlib
import pkgutil
from contextlib import suppress

import commandmod
import filemod
import grounding
import guardcheck

PACKAGES = (commandmod, filemod, grounding, guardcheck)
_AROUND_CALLS = ("guardcheck.hooks", "guardcheck.undo", "guardcheck.approval", "filemod.git")
_NOWHERE = "/dev/null/nowhere"
_SAMPLES = (
    "git status && git diff | head; git log; git show; git add .; git commit -m a",
    'cd a; for f in *; do sed -i s/a/b/ "$f"; done',
    "cat x > y; rm -r z; mkdir b; make; npm test; python -c 'print(1)'",
    "ls; find . -name a | xargs grep b | sort | wc -l; rg a; echo $(pwd)",
)


def warm_up() -> None:
    """Import what most calls need, and compile the built-in rules by using them in a folder that can't exist."""
    with suppress(Exception):  # a call that needs what failed will report that
        for package in map(importlib.import_module, _AROUND_CALLS):
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                importlib.import_module(module.name)
        guard = guardcheck.Guard.load(_NOWHERE, env={"HOME": _NOWHERE})
        for line in _SAMPLES:
            guard.check(line)
