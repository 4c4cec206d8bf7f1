"""The formats of `printf`, and its escapes, which differ from those of `echo -e` only in their octal numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from commandmod.model import values
from commandmod.model.values import Value
from commandmod.syntax.escapes import decode_ansi_c

Dialect = Literal["echo", "argument", "format", "dash", "zsh"]
_COMMON = r"[abeEfnrtv\\]|x[0-9A-Fa-f]{1,2}|u[0-9A-Fa-f]{1,4}|U[0-9A-Fa-f]{1,8}"
_ESCAPES = {
    "echo": rf"{_COMMON}|c|0[0-7]{{0,3}}",
    "argument": rf"{_COMMON}|c|0?[0-7]{{1,3}}",
    "format": rf"{_COMMON}|['\"?]|[0-7]{{1,3}}",
    "zsh": rf"(?!E)(?:{_COMMON})|c|0[0-7]{{0,3}}",
    "dash": r"[abcefnrtv\\]|0?[0-7]{1,3}",
}
_DIRECTIVE = r"(%[-+ #0']*(?:\*|[0-9]+)?(?:\.(?:\*|[0-9]*))?[hlLjzt]*.?)"
_PARTS = r"%([-+ #0']*)(\*|[0-9]+)?(?:\.(\*|[0-9]*))?[hlLjzt]*(.?)"


def unescape(text: str, dialect: Dialect) -> tuple[str, bool]:
    """The text, and whether a `\\c` in it ends all output."""
    if "\\" not in text:
        return text, False
    pieces = re.split(rf"\\({_ESCAPES[dialect]})", text)
    for index in range(1, len(pieces), 2):
        escape = pieces[index]
        if escape == "c":
            return "".join(pieces[:index]), True
        if escape[0].isdecimal():
            pieces[index] = values.decode(bytes([int(escape, 8) & 0xFF]))
        else:
            pieces[index] = decode_ansi_c("\\" + escape) or "\0"
    return "".join(pieces), False


class NotExact(Exception):
    """The output is not known, or `printf` reports an error."""


def render(template: str, arguments: Sequence[Value], spend: Callable[[int], None]) -> Value:
    """The format is used again for as long as it leaves arguments."""
    pending = list(reversed(arguments))
    output: list[Value] = []
    pieces = re.split(_DIRECTIVE, template, flags=re.DOTALL)
    while True:
        count = len(pending)
        for piece, stop in _once(pieces, pending, spend):
            spend(16 + len(values.prefix(piece)))
            output.append(piece)
            if stop:
                return values.concat(*output)
        if not pending or len(pending) == count:
            return values.concat(*output)


def _once(pieces: list[str], pending: list[Value], spend: Callable[[int], None]) -> Iterator[tuple[Value, bool]]:
    def take() -> Value:
        return pending.pop() if pending else ""

    for index, piece in enumerate(pieces):
        if index % 2 == 0 or piece == "%%":
            yield unescape(piece, "format")[0] if index % 2 == 0 else "%", False
            continue
        flags, width_text, precision_text, letter = re.findall(_PARTS, piece, re.DOTALL)[0]
        width = _integer(take() if width_text == "*" else width_text.lstrip("0"))
        precision = None
        if "." in piece:
            precision = _integer(take() if precision_text == "*" else precision_text.lstrip("0"))
        spend(abs(width) + abs(precision or 0))
        yield _directive(letter, flags + "-" * (width < 0), abs(width), precision, take())


def _directive(letter: str, flags: str, width: int, precision: int | None, argument: Value) -> tuple[Value, bool]:
    if not letter or letter not in "sbcqdiuoxXfeEgG" or "'" in flags or (precision or 0) < 0:
        raise NotExact
    if not isinstance(argument, str):
        plain = not width and precision is None
        return (argument if plain and (letter == "s" or argument == values.UNKNOWN_NUMBER) else values.UNKNOWN), False
    if letter not in "sbcq":
        return _number(letter, flags, width, precision, argument), False
    text, stop = unescape(argument, "argument") if letter == "b" else (argument, False)
    text = _quoted(text) if letter == "q" else text
    data = (values.encode(text)[:1] or b"\0") if letter == "c" else values.encode(text)[:precision]
    return values.decode(data.ljust(width) if "-" in flags else data.rjust(width)), stop


def _quoted(text: str) -> str:
    if not (text.isascii() and text.isprintable()) or "~" in text:
        raise NotExact
    return re.sub(r"^#|[^\w./:=@%+#-]", r"\\\g<0>", text) or "''"


def _number(letter: str, flags: str, width: int, precision: int | None, argument: str) -> str:
    template = f"%{flags}{width or ''}{'' if precision is None else f'.{precision}'}{letter}"
    if letter in "feEgG":
        if not re.fullmatch(r"[-+]?([0-9]{1,12}\.?[0-9]{0,12}|\.[0-9]{1,12})|", argument):
            raise NotExact
        # Bash has more digits than Python, so claim only what a tiny error can't change.
        number = float(argument or 0)
        results = {template % (number * scale) for scale in (1 - 1e-15, 1, 1 + 1e-15)}
        if len(results) > 1:
            raise NotExact
        return results.pop()
    whole = _integer(argument)
    if "#" in flags or (precision is not None and ("0" in flags or not whole)):
        raise NotExact
    if letter in "di":
        return template % whole
    return re.sub("[+ ]", "", template) % (whole % (1 << 64))


def _integer(value: Value) -> int:
    if not isinstance(value, str):
        raise NotExact
    if value[:1] in ("'", '"'):
        return ord(value[1:2] or "\0")
    if not re.fullmatch(r"\s*[-+]?(0[xX][0-9A-Fa-f]{1,15}|0[0-7]{0,20}|[1-9][0-9]{0,17})|", value):
        raise NotExact
    if "x" in value.lower():
        return int(value, 16)
    return int(value or "0", 8 if value.strip().lstrip("+-").startswith("0") else 10)
