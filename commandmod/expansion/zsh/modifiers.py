"""Modifiers, as in `$file:h` and `${file:t:r}`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from commandmod.expansion import operators
from commandmod.model import values
from commandmod.model.values import Value
from commandmod.shell.state import State


def apply(modifiers: Sequence[str], value: Value, state: State) -> Value:
    for modifier in modifiers:
        if modifier == "t":
            value = values.basename(value)
        elif modifier in ("u", "l"):
            value = operators.transform(value, modifier.upper())
        elif not isinstance(value, str):
            value = _of_partial(modifier, value)
        elif modifier in ("a", "A", "P"):
            value = _absolute(modifier, value, state)
        else:
            value = _of_text(modifier, value)
    return value


def _of_text(modifier: str, text: str) -> Value:
    extension = re.search(r"\.([^./]*)\Z", text)
    if modifier == "h":
        folder = text.rstrip("/").rpartition("/")[0].rstrip("/")
        return folder or ("/" if text.startswith("/") else ".")
    if modifier == "r":
        return text[: extension.start()] if extension else text
    if modifier == "e":
        return extension[1] if extension else ""
    if substitution := re.fullmatch(r"(g?)s(.)(.+?)\2([^&]*?)\2?", modifier):
        return text.replace(substitution[3], substitution[4], -1 if substitution[1] else 1)
    return values.UNKNOWN


def _of_partial(modifier: str, value: values.Partial) -> Value:
    """Only where what the modifier looks at lies in the known end."""
    mark = {"h": r"[^/]/+[^/]", "r": r"\.[^./]*\Z", "e": r"\.[^./]*\Z"}.get(modifier)
    if mark is None or not re.search(mark, value.suffix):
        return values.UNKNOWN
    end = _of_text(modifier, value.suffix)
    return end if modifier == "e" else values.concat(*value.parts[:-1], end)


def _absolute(modifier: str, path: str, state: State) -> Value:
    """`:a` strikes out `..` by name, `:P` resolves links, and `:A` does the one and then the other."""
    whole = values.below(state.scope.directory.current(state.world).physical, path)
    if not isinstance(whole, str) or not whole.startswith("/") or not path:
        return values.UNKNOWN
    whole = whole if modifier == "P" else posixpath.normpath(whole)
    if modifier == "a":
        return whole
    info = state.world.stat(whole)
    return info.physical if info.exists and info.physical else values.UNKNOWN
