"""File modes as `chmod` spells them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from commandmod.model.values import Value

_WHO = {"u": 0o700, "g": 0o070, "o": 0o007, "a": 0o777}
_WHAT = {"r": 0o444, "w": 0o222, "x": 0o111}
_UMASK = 0o022


def mode_change(text: Value) -> Callable[[int, bool], int | None]:
    """From a file's permission bits and whether it is a directory to its new ones, or None if we can't tell."""
    return partial(_changed, text)


def _changed(text: Value, mode: int, directory: bool) -> int | None:
    if not isinstance(text, str):
        return None
    if re.fullmatch("[0-7]{1,5}", text):
        return int(text, 8) & 0o777
    for clause in text.split(","):
        match = re.fullmatch("([ugoa]*)((?:[-+=][rwxXst]*)+)", clause)
        if match is None:
            return None
        who = sum({_WHO[letter] for letter in match[1].replace("a", "ugo")})
        for action, letters in re.findall("([-+=])([rwxXst]*)", match[2]):
            letters = letters.replace("X", "x" if directory or mode & 0o111 else "")
            bits = sum({_WHAT.get(letter, 0) for letter in letters}) & (who or ~_UMASK)
            if action == "=":
                mode &= ~(who or 0o777)
            mode = mode & ~bits if action == "-" else mode | bits
    return mode
