"""What the operators of `${name…}` do to one value."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from commandmod.globs import patterns
from commandmod.globs.patterns import Tokens
from commandmod.model import values
from commandmod.model.values import Hole, Partial, Value


def trim(value: Value, operator: str, tokens: Tokens) -> Value:
    """`#`, `##`, `%` and `%%`."""
    if operator[0] == "%":
        return _mirrored(trim(_mirrored(value), "#" * len(operator), patterns.mirrored(tokens)))
    found = patterns.ends(tokens, values.prefix(value), {0})
    if isinstance(value, str):
        return value[(max if operator == "##" else min)(found, default=0) :]
    if found and (operator == "#" or patterns.literal(tokens) is not None):
        return values.drop_prefix(value, min(found))
    if operator == "##" and tokens == (None, "/") and not value.suffix.endswith("/"):
        return values.basename(value)
    return _blurred(value)


def replace(
    value: Value, operator: str, tokens: Tokens, new: Sequence[str], spend: Callable[[int], None], *, zsh: bool
) -> Value:
    """`/`, `//`, `/#` and `/%`. What was matched goes between the items of `new`. In zsh an empty match counts."""
    if not isinstance(value, str):
        return _blurred(values.concat(value, *new))
    if operator == "/#":
        end = max(patterns.ends(tokens, value, {0}), default=None)
        return value if end is None else value[:end].join(new) + value[end:]
    if operator == "/%":
        length = max(patterns.ends(patterns.mirrored(tokens), value[::-1], {0}), default=None)
        return value if length is None else value[: len(value) - length] + value[len(value) - length :].join(new)
    if (old := patterns.literal(tokens)) == "" and not zsh:
        return value
    if old:
        spend(value.count(old) * len(old.join(new)))
        return value.replace(old, old.join(new), -1 if operator == "//" else 1)
    result: list[str] = []
    start = 0
    while start < len(value) or not (value or result):
        found = patterns.ends(tokens, value, {start})
        spend((64 + (len(value) if None in tokens else 0)) * len(tokens) + sum(map(len, new)))
        end = max(found, default=start)
        if found and (end > start or zsh or not value):
            result.append(value[start:end].join(new))
            if operator == "/":
                return "".join(result) + value[end:]
        if end == start:
            result.append(value[start : start + 1])
        start = max(end, start + 1)
    return "".join(result)


def change_case(value: Value, operator: str, matches: Callable[[str], bool]) -> Value:
    """`^`, `,` and `~`, once or twice."""
    if not isinstance(value, str):
        return _blurred(value)
    change = {"^": str.upper, ",": str.lower, "~": str.swapcase}[operator[0]]
    length = len(value) if len(operator) == 2 else 1
    changed = (change(each) if matches(each) and len(change(each)) == 1 else each for each in value[:length])
    return "".join(changed) + value[length:]


def transform(value: Value, letter: Value) -> Value:
    """`@`."""
    if letter in ("U", "u", "L"):
        return change_case(value, {"U": "^^", "u": "^", "L": ",,"}[str(letter)], bool)
    if letter == "Q" and isinstance(value, str) and value.isprintable():
        return "'" + value.replace("'", "'\\''") + "'"
    return values.UNKNOWN


def _blurred(value: Value) -> Value:
    """Some text that has no slash if `value` has none."""
    parts = values.parts_of(value)
    slashes = any(part is Hole.ANY or (isinstance(part, str) and "/" in part) for part in parts)
    return values.UNKNOWN if slashes else values.UNKNOWN_NAME


def _mirrored(value: Value) -> Value:
    if isinstance(value, str):
        return value[::-1]
    return Partial(tuple(part[::-1] if isinstance(part, str) else part for part in reversed(value.parts)))
