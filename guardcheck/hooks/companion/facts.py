"""The project's facts, which follow the brief whole or not at all."""

from __future__ import annotations

import os

from guardcheck.guard import Guard, in_force
from guardcheck.messages.markers import marker
from guardcheck.messages.text import printable, printable_lines
from guardcheck.policy.errors import PolicyError
from guardcheck.policy.model import FACTS_BYTES
from guardcheck.policy.toml import decode


def files(guard: Guard) -> list[str]:
    return list(dict.fromkeys(policy.facts for policy in in_force(guard).policies if policy.facts))


def section(guard: Guard, path: str) -> str:
    """Empty if the file is absent or empty. Raises `PolicyError` if it can't be given whole."""
    data = _read(guard, path) or b""
    if len(data) > FACTS_BYTES:
        problem = f"the facts have {len(data)} bytes, and the cap is {FACTS_BYTES}. None are shown until they fit."
        raise PolicyError(problem, path)
    text = printable_lines(decode(data, path))
    heading = f"{marker('facts')} From {printable(os.path.relpath(path, guard.root))}:"
    return f"{heading}\n{text.removesuffix(chr(10))}" if text.strip() else ""


def problems(guard: Guard) -> list[str]:
    found = []
    for path in files(guard):
        try:
            if not section(guard, path) and _read(guard, path) is None:
                found.append(f"{path}: the policy names this file of facts, and it is absent.")
        except PolicyError as error:
            found.append(str(error))
    return found


def _read(guard: Guard, path: str) -> bytes | None:
    """From wherever the policy was read. None if the file is absent."""
    return in_force(guard).source.source_for(path).read(path)
