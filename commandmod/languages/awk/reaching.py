"""Finds the redirections, pipes and calls by which an awk program reaches beyond its input and output."""

from __future__ import annotations

from collections.abc import Iterator

from commandmod.languages.awk.tokens import END, Token
from commandmod.languages.reach import Reach, Way
from commandmod.model import values
from commandmod.model.values import Hole, Value

_ENDS = ("", "\n", ";", "}")
_STANDARD = ("/dev/stdout", "/dev/stderr", "/dev/null", "/dev/tty", "-")
_REDIRECTIONS: dict[str, Way] = {">": "write", ">>": "append", "<": "read"}
_LONGEST_EXPRESSION = 100  # tokens


def reaches(tokens: list[Token]) -> Iterator[Reach]:
    depth = 0
    printing: int | None = None  # the depth of parentheses at which `>` redirects
    getting: int | None = None  # the same for `<`
    for index, token in enumerate(tokens):
        text, before = token.text, tokens[index - 1] if index else END
        depth += (text in ("(", "[")) - (text in (")", "]"))
        if text in ("print", "printf"):
            printing = depth
        elif text == "getline":
            getting = depth
        elif text in _ENDS and not (text == "\n" and before.text in (",", "&&", "||", "\n", "?", ":")):
            printing = getting = None
        elif text in _REDIRECTIONS and depth == (getting if text == "<" else printing):
            if (path := _expression(tokens, index + 1)) not in _STANDARD:
                yield Reach(_REDIRECTIONS[text], path)
        elif text in ("|", "|&"):
            yield Reach("run", _expression(tokens, index + 1) if depth == printing else _feeder(tokens, index))
        elif text == "system":
            yield Reach("run", _expression(tokens, index + 2))
        elif text in ("@", "ARGV"):  # loads code, calls by name, or may choose other files to read
            yield Reach("other")
        getting = None if getting is not None and depth < getting else getting


def _feeder(tokens: list[Token], pipe: int) -> Value:
    """The command before the pipe in `"date" | getline`."""
    alone = pipe == 1 or (pipe > 1 and tokens[pipe - 2].text in (*_ENDS, "{", "("))
    return (tokens[pipe - 1].string if alone else None) or values.UNKNOWN


def _expression(tokens: list[Token], start: int) -> Value:
    """What is known of the expression that starts here: the strings in a plain concatenation."""
    rest = [*tokens[start : start + _LONGEST_EXPRESSION + 1], END][:_LONGEST_EXPRESSION]
    pieces: list[Value | Hole] = []
    calls: list[bool] = []  # for each open parenthesis, whether it holds arguments
    for before, token in zip([END, *rest], rest, strict=False):
        if token.text in _ENDS or (token.text == ")" and not calls):
            return values.concat(*pieces)
        if token.text in ("(", "["):
            calls.append(before.kind == "name" or before.text == "$")
        elif token.text in (")", "]") and calls:
            calls.pop()
        elif token.kind == "sign" and token.text != "$" and not any(calls):
            break
        elif not any(calls):
            pieces.append(Hole.ANY if token.string is None else token.string)
    return values.UNKNOWN
