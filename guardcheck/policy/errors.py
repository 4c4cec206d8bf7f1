"""How a mistake in a policy is reported."""

from __future__ import annotations

from collections.abc import Iterable


class PolicyError(ValueError):
    """A policy can't be used. The message gives the file, the line or key, and what to do."""

    def __init__(self, problem: str, file: str | None = None, line: int | None = None) -> None:
        place = f"{file}:{line}" if line else file
        super().__init__(f"{place}: {problem}" if file else problem)
        self.file, self.line = file, line


def suggest(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of the choices, or else all of them."""
    from difflib import get_close_matches

    known = list(choices)
    if nearest := get_close_matches(str(word).lower(), known, n=1):
        return f'Did you mean "{nearest[0]}"?'
    return f"Use one of: {', '.join(known)}." if known else "Remove it."
