"""Bash's arithmetic on 64-bit integers. None is a number that we don't know."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Protocol

from commandmod.expansion.pieces import ExpansionError
from commandmod.model import limits, values
from commandmod.model.values import Outcome, Value

_TOKEN = (
    r"[0-9][\w@#]*|[A-Za-z_]\w*(?:\[(?:[^\[\]]|\[[^\[\]]*\])*\])?|<<=|>>=|\*\*|<<|>>|\+\+|--|&&|\|\||[-+*/%&|^<>=!]=|\S"
)
_UNKNOWN_NAME = "__unknown"
_ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="})
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@_"


def _divide(left: int, right: int) -> int:
    if right == 0:
        raise ExpansionError
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ExpansionError
    return pow(base, exponent, 1 << 64)


_LEVELS: tuple[dict[str, Callable[[int, int], int]], ...] = (
    {"||": lambda left, right: bool(left or right)},
    {"&&": lambda left, right: bool(left and right)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"<<": lambda left, right: left << (right & 63), ">>": lambda left, right: left >> (right & 63)},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": _divide, "%": lambda left, right: left - right * _divide(left, right)},
    {"**": _power},
)
_BINARY = {symbol: (level, apply) for level, table in enumerate(_LEVELS) for symbol, apply in table.items()}
# In zsh the operators on bits bind tightest.
_ZSH_ORDER = ("||", "&&", "==", "<", "+", "*", "**", "|", "^", "&", "<<")
_ZSH_BINARY = {
    symbol: (level, apply)
    for level, first in enumerate(_ZSH_ORDER)
    for symbol, apply in _LEVELS[_BINARY[first][0]].items()
}
# What we don't follow in zsh: fractions, and numbers so long that it may cut them.
_INEXACT = r"(?<![\w#])(?:\d{19,}|\d+\.\d*|\.\d+|\d+(?=[eE][-+]?\d))(?:[eE][-+]?\d+)?"


class Variables(Protocol):
    """A reference is a name, perhaps with a subscript."""

    @property
    def zsh(self) -> bool: ...

    def operand(self, reference: str) -> Value | None: ...

    def put(self, reference: str, value: Value) -> None: ...

    def spend(self, characters: int) -> None: ...

    def incomplete(self, reason: str) -> None: ...


def evaluate(expression: Value, variables: Variables, depth: int = 0) -> int | None:
    """Raises `ExpansionError` where bash reports an error."""
    if depth > limits.NESTING // 4:
        raise limits.LimitExceeded("variables that name each other", limits.NESTING // 4)
    if _UNKNOWN_NAME in values.show(expression):
        variables.incomplete(f"arithmetic on {_UNKNOWN_NAME} is not followed")
    if isinstance(expression, str):
        if expression.isascii() and expression.isdecimal() and expression[0] != "0" and len(expression) < 19:
            return int(expression)
        return _Evaluation(expression, variables, depth).whole()
    if not values.is_numbered(expression):  # `a[$(command)]` is a number too
        variables.incomplete("arithmetic on text that is not known may run commands in it")
    text = "".join(part if isinstance(part, str) else _UNKNOWN_NAME for part in expression.parts)
    try:
        _Evaluation(text, variables, depth).whole()  # for what it assigns
    except ExpansionError:
        variables.incomplete("arithmetic that is partly unknown is not followed to its end")
    return None


def as_value(number: int | None) -> Value:
    return values.UNKNOWN_NUMBER if number is None else str(number)


def _wrapped(number: int) -> int:
    return (number + (1 << 63)) % (1 << 64) - (1 << 63)


def _constant(token: str, *, octal: bool) -> int:
    base_text, hash_sign, digits = token.rpartition("#")
    if hash_sign:
        base = int(base_text) if base_text.isdecimal() and len(base_text) < 3 else 0
    elif token[:2] in ("0x", "0X"):
        base, digits = 16, token[2:]
    else:
        base = 8 if token[0] == "0" and octal else 10
    number = 0
    for digit in digits.lower() if base <= 36 else digits:
        if not 2 <= base <= 64 or not 0 <= (worth := _DIGITS.find(digit)) < base:
            raise ExpansionError
        number = _wrapped(number * base + worth)
    return number


class _Evaluation:
    """Evaluates as it parses. `live` says whether the part being read takes effect."""

    def __init__(self, text: str, variables: Variables, depth: int) -> None:
        variables.spend(100 * len(text))
        self.operators = _ZSH_BINARY if variables.zsh else _BINARY
        text = re.sub(_INEXACT, _UNKNOWN_NAME, text) if variables.zsh else text
        self.pending: list[str] = ["", "", *reversed(re.findall(_TOKEN, text, re.ASCII))]
        self.variables, self.depth = variables, depth
        self.live: Outcome = True

    def whole(self) -> int | None:
        result = self._list() if self.pending[-1] else 0
        self._expect("")
        return result

    def _take(self, symbol: str) -> bool:
        return self.pending[-1] == symbol and self.pending.pop() == symbol

    def _expect(self, symbol: str) -> None:
        if not self._take(symbol):
            raise ExpansionError

    def _list(self) -> int | None:
        result = self._assignment()
        while self._take(","):
            result = self._assignment()
        return result

    def _assignment(self) -> int | None:
        if _is_reference(self.pending[-1]) and self.pending[-2] in _ASSIGNMENTS:
            name, symbol = self.pending.pop(), self.pending.pop()[:-1]
            old = self._load(name) if symbol else None
            new = self._assignment()
            old = self._load(name) if symbol and self.variables.zsh else old  # zsh looks only now
            return self._store(name, self._apply(symbol, old, new) if symbol else new)
        condition = self._binary(0)
        if not self._take("?"):
            return condition
        chosen = None if condition is None else bool(condition)
        first = self._only_if(chosen, self._list)
        self._expect(":")
        second = self._only_if(values.negate(chosen), self._assignment)
        if chosen or first == second:
            return first
        return None if chosen is None else second

    def _binary(self, lowest: int) -> int | None:
        late = self._late_variable()
        left = self._unary()
        while True:
            if self.pending[-1] in ("++", "--"):  # `1++2` adds
                self.pending += self.pending.pop()
            if self.pending[-1] not in _BINARY or (level := self.operators[self.pending[-1]][0]) < lowest:
                return left
            symbol = self.pending.pop()
            if symbol in ("&&", "||"):
                needed = None if left is None else bool(left) == (symbol == "&&")
                right = self._only_if(needed, lambda: self._binary(level + 1))
                left = int(bool(left)) if needed is False else self._apply(symbol, left, right)
            else:
                right = self._binary(level + (symbol != "**"))
                left = self._apply(symbol, self._load(late) if late else left, right)
            late = None

    def _late_variable(self) -> str | None:
        """zsh looks at the first `i` of `i + i++` only when it adds. A value that assigns must not be read twice."""
        token = self.pending[-1]
        if not (self.variables.zsh and token.isidentifier()) or self.pending[-2] in ("++", "--"):
            return None
        return None if re.search(r"=|\+\+|--", values.show(self.variables.operand(token) or "")) else token

    def _unary(self) -> int | None:
        if not self.pending[-1]:
            raise ExpansionError
        token = self.pending.pop()
        if token in ("++", "--") and _is_reference(self.pending[-1]):
            name = self.pending.pop()
            return self._store(name, self._apply(token[0], self._load(name), 1))
        if token in ("-", "+", "!", "~", "++", "--"):
            number = self._unary()
            if number is None:
                return None
            return _wrapped({"-": -number, "!": int(not number), "~": ~number}.get(token, number))
        if token == "(":
            number = self._list()
            self._expect(")")
            return number
        if token[0].isdecimal():
            return _constant(token, octal=not self.variables.zsh)
        if not _is_reference(token):
            raise ExpansionError
        number = self._load(token)
        if self.pending[-1] in ("++", "--"):
            self._store(token, self._apply(self.pending.pop()[0], number, 1))
        return number

    def _only_if(self, condition: Outcome, read: Callable[[], int | None]) -> int | None:
        outer, self.live = self.live, values.all_succeed((self.live, condition))
        result = read()
        self.live = outer
        return result

    def _apply(self, symbol: str, left: int | None, right: int | None) -> int | None:
        if left is None or right is None or (not self.live and symbol in ("/", "%", "**")):
            return None
        return _wrapped(_BINARY[symbol][1](left, right))

    def _load(self, reference: str) -> int | None:
        if _UNKNOWN_NAME in reference and not re.fullmatch(rf"(?:\w+\[)?{_UNKNOWN_NAME}\]?", reference):
            self.variables.incomplete("arithmetic on a variable that is not known may run commands in it")
        if self.live is False or _UNKNOWN_NAME in reference:
            return None
        value = self.variables.operand(reference)
        return evaluate(value, self.variables, self.depth + 1) if value else 0

    def _store(self, reference: str, number: int | None) -> int | None:
        if self.live is not False and not reference.startswith(_UNKNOWN_NAME):
            self.variables.put(reference, as_value(number if self.live else None))
        return number


def _is_reference(token: str) -> bool:
    return token[:1].isalpha() or token[:1] == "_"
