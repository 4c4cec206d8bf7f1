"""How much undo may keep."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

from commandmod.model.tuples import NamedTuple

if TYPE_CHECKING:
    from guardcheck.rulebook.discovery import PolicySet

SECONDS = 3.0  # for saving before a call, and again for looking after it
_MIB = 1024 * 1024
PATHS_IN_A_CALL = 50_000
CALLS = 1000
_PROJECT_FACTOR = 4  # a cloned project is not to fill the disk


class Limits(NamedTuple):
    """The keys of a policy's `[undo]`."""

    enabled: bool = True
    max_file_bytes: int = 32 * _MIB
    max_call_bytes: int = 256 * _MIB
    max_total_bytes: int = 1024 * _MIB
    max_days: int = 7


def time_limit(at_most: float = float("inf")) -> float:
    return time.monotonic() + min(SECONDS, at_most)


def limits_of(found: PolicySet) -> Limits:
    """The lowest that any policy gives. Where the user gives none, a project may pass the default, but not far."""
    users = [dict(each.undo) for each in found.policies if each.source in found.user_files]
    projects = [dict(each.undo) for each in found.policies if each.source not in found.user_files]
    chosen: dict[str, Any] = {}
    for key, default in Limits()._asdict().items():
        own, theirs = ([table[key] for table in tables if key in table] for tables in (users, projects))
        ceiling = own or [default if key == "enabled" else default * _PROJECT_FACTOR]
        chosen[key] = min(ceiling + theirs) if own or theirs else default
    limits = Limits(**chosen)
    return limits._replace(max_call_bytes=min(limits.max_call_bytes, limits.max_total_bytes))
