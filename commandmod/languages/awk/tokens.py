"""Splits an awk program into tokens, so that strings, patterns and comments are not taken for code."""

from __future__ import annotations

import re

from commandmod.languages.effort import GaveUp, check_length
from commandmod.model.tuples import NamedTuple

_SPACE = r"(?:[ \t\r]|\\\n|#[^\n]*)*+"
_TOKEN = (
    r'(?P<string>"(?:[^"\\\n]|\\.)*+")|(?P<number>[0-9.]+(?:[eE][-+]?[0-9]+)?)|(?P<name>[A-Za-z_]\w*)'
    r"|(?P<sign>\|[|&]|&&|>>|\+\+|--|!~|[-+*/%^<>=!]=|[^\"])"
)
_REGEX = r"(?P<regex>/(?:\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\n\\])*+\]|[^/\\\n\[]|\\.)*+/)"
_BEFORE_A_VALUE = ("print", "printf", "return", "else", "do", "in", "case", "exit")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}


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
