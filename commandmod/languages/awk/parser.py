"""Splits an awk program into tokens, and finds how it reaches beyond its input and output."""

from __future__ import annotations

import re
from collections.abc import Iterator

from commandmod.languages.effort import GaveUp, check_length
from commandmod.languages.host import Reach, Way
from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Hole, Value

_SPACE = r"(?:[ \t\r]|\\\n|#[^\n]*)*+"
_TOKEN = (
    r'(?P<string>"(?:[^"\\\n]|\\.)*+")|(?P<number>[0-9.]+(?:[eE][-+]?[0-9]+)?)|(?P<name>[A-Za-z_]\w*)'
    r"|(?P<sign>\|[|&]|&&|>>|\+\+|--|!~|[-+*/%^<>=!]=|[^\"])"
)
_REGEX = r"(?P<regex>/(?:\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\n\\])*+\]|[^/\\\n\[]|\\.)*+/)"
_BEFORE_A_VALUE = ("print", "printf", "return", "else", "do", "in", "case", "exit")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
_ENDS = ("", "\n", ";", "}")
_STANDARD = ("/dev/stdout", "/dev/stderr", "/dev/null", "/dev/tty", "-")
_REDIRECTIONS: dict[str, Way] = {">": "write", ">>": "append", "<": "read"}
_LONGEST_EXPRESSION = 100  # tokens


class Token(NamedTuple):
    kind: str  # "string", "regex", "number", "name" or "sign"
    text: str  # as written

    @property
    def string(self) -> str | None:
        """The value of a string, unless it has escapes on which awks differ."""
        return unescaped(self.text[1:-1]) if self.kind == "string" else None


END = Token("sign", "")


def unescaped(text: str) -> str | None:
    pieces = re.split(r"(?s)\\(.?)", text)
    if not set(pieces[1::2]) <= _ESCAPES.keys():
        return None
    return "".join(_ESCAPES[piece] if index % 2 else piece for index, piece in enumerate(pieces))


def tokenize(program: str) -> list[Token]:
    """Raises `GaveUp` at a string or pattern that does not end."""
    check_length(program)
    plain, regex = (re.compile(rf"{_SPACE}(?:{each}|\Z)", re.DOTALL) for each in (_TOKEN, _REGEX))
    tokens: list[Token] = []
    conditions: list[bool] = []  # for each open parenthesis, whether a statement follows it
    index, divides = 0, False
    while found := plain.match(program, index):
        if found["sign"] in ("/", "/=") and not divides and not (found := regex.match(program, index)):
            break
        if found.lastgroup is None:
            return tokens
        token = Token(found.lastgroup, found[found.lastgroup])
        divides = token.text in ("]", "++", "--") or (token.kind != "sign" and token.text not in _BEFORE_A_VALUE)
        if token.text == "(":
            conditions.append(bool(tokens) and tokens[-1].text in ("if", "while", "for"))
        elif token.text == ")":
            divides = not (conditions and conditions.pop())
        tokens.append(token)
        index = found.end()
    raise GaveUp("a string or pattern does not end")


def reaches(tokens: list[Token]) -> Iterator[Reach]:
    """Its redirections, pipes and calls. Strings, patterns and comments are not taken for code."""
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
