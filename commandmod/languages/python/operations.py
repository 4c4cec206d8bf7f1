"""Operators and the methods of strings and containers. None has an effect on files, and none can take long."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from typing import Any

from commandmod.languages import markers
from commandmod.languages.inline import HOLE, with_holes
from commandmod.languages.python import pure_paths
from commandmod.languages.python.objects import (
    ANYTHING,
    LONGEST_TEXT,
    MOST_ITEMS,
    PLAIN,
    Arguments,
    Items,
    NotKnown,
    Path,
    Regex,
    Table,
    from_native,
    is_exact,
    members_of,
    native,
    one_of,
    text_of,
)
from commandmod.model import values
from commandmod.model.values import Partial

_ARITHMETIC: dict[type, Callable[..., object]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitOr: operator.or_,
}
_COMPARISONS: dict[type, Callable[..., object]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, whole: item in whole,
    ast.NotIn: lambda item, whole: item not in whole,
}
_TEXT_METHODS = frozenset(
    """replace strip lstrip rstrip split rsplit splitlines partition rpartition startswith endswith find
    rfind index rindex count lower upper title capitalize removeprefix removesuffix encode decode isdigit
    zfill""".split()
)
_ENCODINGS = ("utf-8", "utf8", "ascii", "latin-1")
_WIDE = r"[0-9]{4}|\*|:[^}]{0,9}\{"  # a field whose width may be huge
_MATCH_SECONDS = 0.2


def attempt(function: Callable[..., object], *operands: object, **named: object) -> object:
    """Call a real function, which must be harmless, on operands that are fully known."""
    given, settings = [native(each) for each in operands], {name: native(each) for name, each in named.items()}
    try:
        return from_native(function(*given, **settings))
    except (TypeError, ValueError, LookupError, ArithmeticError, AttributeError):
        raise NotKnown from None


def binary(kind: type, left: object, right: object) -> object:
    if kind is ast.Div and (isinstance(left, Path) or isinstance(right, Path)):
        return pure_paths.make(left, right)
    if kind is ast.Add and isinstance(left, Items) and isinstance(right, Items):
        exact, ordered = left.exact and right.exact, left.ordered and right.ordered
        return Items(left.members + right.members, exact=exact, ordered=ordered, kind=left.kind)
    if kind is ast.Add and (isinstance(left, str | Partial) or isinstance(right, str | Partial)):
        if any(is_exact(each) and not isinstance(each, str) for each in (left, right)):
            raise NotKnown
        return concatenated([left, right])
    if kind is ast.Mod and isinstance(left, str | bytes):
        return _formatted(left, "%", Arguments([right], {}))
    return _arithmetic(kind, left, right)


def _arithmetic(kind: type, left: object, right: object) -> object:
    sizes = [abs(each) if isinstance(each, int) else _size(each) for each in (left, right)]
    repeats = kind is ast.Mult and not (isinstance(left, int | float) and isinstance(right, int | float))
    if kind not in _ARITHMETIC or (repeats and sizes[0] * sizes[1] > MOST_ITEMS):
        raise NotKnown
    return attempt(_ARITHMETIC[kind], left, right)


def _size(value: object) -> int:
    if isinstance(value, Items):
        return sum(1 + (len(each) if isinstance(each, str | bytes) else 0) for each in value.members)
    return len(value) if isinstance(value, str | bytes) else 1


def concatenated(pieces: list[object]) -> object:
    if sum(len(values.show(text_of(piece))) for piece in pieces) > LONGEST_TEXT:
        raise NotKnown
    return values.concat(*map(text_of, pieces))


def compare(kind: type, left: object, right: object) -> object:
    if kind in (ast.Is, ast.IsNot):
        if right is not None or not isinstance(left, (*PLAIN, Partial, Path, Items, Table)):
            raise NotKnown
        return (left is None) == (kind is ast.Is)
    if kind in (ast.In, ast.NotIn) and isinstance(right, Items | Table):
        whole = members_of(right)
        right = Items(whole.members, exact=whole.exact)
    if isinstance(left, Path) and isinstance(right, Path):
        left, right = left.text, right.text
    return attempt(_COMPARISONS[kind], left, right)


def format_field(value: object, layout: object) -> object:
    """One `{value:layout}` of an f-string."""
    if layout == "":
        return text_of(value)
    if not isinstance(layout, str) or re.search(_WIDE, layout):
        raise NotKnown
    return attempt(format, value, layout)


def item(whole: object, key: object) -> object:
    if isinstance(whole, Table):
        if not isinstance(key, PLAIN):
            return one_of([*whole.entries.values(), ANYTHING])
        found = whole.entries.get(key, ANYTHING)
        return found if whole.exact else one_of([found, ANYTHING])
    if isinstance(whole, Items):
        if isinstance(key, slice):
            if whole.exact and whole.ordered:
                return Items(whole.members[key], kind=whole.kind)
            return Items(whole.members, exact=False)
        if isinstance(key, int) and whole.exact and whole.ordered and -len(whole.members) <= key < len(whole.members):
            return whole.members[key]
        raise NotKnown
    return attempt(lambda text: text[key], whole) if isinstance(key, int | slice) else ANYTHING


def text_method(text: str | bytes, name: str, arguments: Arguments) -> object:
    given = list(arguments.given)
    if name == "format":
        return _formatted(text, name, arguments)
    if name == "join" and isinstance(text, str) and len(given) == 1 and isinstance(parts := given[0], Items):
        if not (parts.exact and parts.ordered) or any(isinstance(each, int | Path) for each in parts.members):
            raise NotKnown
        return concatenated([piece for member in parts.members for piece in (text, member)][1:])
    odd_codec = name in ("encode", "decode") and str(arguments.get(0, "encoding", "utf8")).lower() not in _ENCODINGS
    if name not in _TEXT_METHODS or odd_codec or _grows_too_long(text, name, given):
        raise NotKnown
    return attempt(lambda *words, **named: getattr(text, name)(*words, **named), *given, **arguments.named)


def _grows_too_long(text: str | bytes, name: str, given: list[object]) -> bool:
    if name == "replace" and len(given) > 1:
        count = attempt(text.count, given[0])
        return isinstance(count, int) and count * _size(given[1]) > LONGEST_TEXT
    return name == "zfill" and not (given and given[0] in range(100))


def _formatted(layout: str | bytes, how: str, arguments: Arguments) -> object:
    """`%` and `str.format`. A field that is not known leaves a hole."""
    given = list(arguments.given)
    if how == "%" and isinstance(given[0], Items) and given[0].kind == "tuple":
        given = given[0].members
    if not isinstance(layout, str) or any(
        _size(each) * (layout.count("%") + layout.count("{")) > LONGEST_TEXT
        for each in (*given, *arguments.named.values())
    ):
        raise NotKnown
    if any(re.search(_WIDE, field) for field in re.findall(r"%[^a-zA-Z%]*+|\{[^}]*+", layout)):
        raise NotKnown
    plain_fields = not re.search(r"%[^s%d]" if how == "%" else r"\{\w*[^\w}]", layout)
    if not plain_fields or all(isinstance(each, PLAIN) for each in (*given, *arguments.named.values())):
        return attempt((lambda *fields: layout % fields) if how == "%" else layout.format, *given, **arguments.named)

    def shown(value: object) -> str:
        return markers.filled(text_of(value), HOLE)

    apply = (lambda *fields: layout.replace("%d", "%s") % fields) if how == "%" else layout.format
    filled = attempt(apply, *map(shown, given), **{name: shown(each) for name, each in arguments.named.items()})
    return with_holes(filled) if isinstance(filled, str) else filled


def table_method(table: Table, name: str, arguments: Arguments) -> object:
    """A change that we don't follow makes it inexact."""
    if name == "get":
        key = arguments.get(0)
        missing = table.exact and isinstance(key, PLAIN) and key not in table.entries
        return arguments.get(1) if missing else item(table, key)
    if name == "items":
        return Items([Items(pair, kind="tuple") for pair in table.entries.items()], exact=table.exact)
    if name in ("keys", "values"):
        return Items(table.entries if name == "keys" else table.entries.values(), exact=table.exact)
    table.exact = False
    raise NotKnown


def list_method(whole: Items, name: str, arguments: Arguments, *, sure: bool) -> object:
    """A change that is not `sure` to happen just once, or that we don't follow, makes it inexact."""
    first = arguments.get(0)
    if name in ("append", "extend") or (name == "insert" and isinstance(first, int)):
        added = members_of(first) if name == "extend" else Items(arguments.given[-1:])
        place = first if name == "insert" and isinstance(first, int) else len(whole.members)
        if len(whole.members) < MOST_ITEMS:
            whole.members[place:place] = added.members
        whole.exact = whole.exact and sure and added.exact and added.ordered and len(whole.members) < MOST_ITEMS
        return None
    if name in ("index", "count"):
        return attempt(lambda members, *words: getattr(members, name)(*words), whole, *arguments.given)
    whole.exact = False
    raise NotKnown


def substitute(pattern: Regex, replacement: object, text: object, count: object) -> object:
    """`re.sub`, by the package that can be stopped when a pattern backtracks without end."""
    if not (isinstance(replacement, str) and isinstance(text, str) and isinstance(count, int)):
        raise NotKnown
    # These mean more to `regex` than to `re`, or may take long to compile.
    if (
        re.search(r"\[\[|\[:|\{[^0-9,]|[0-9]{3}|\\[pPXKmMGLRh]|\(\?[^:=!<Pimsx]", pattern.pattern)
        or len(pattern.pattern) > 2000
    ):
        raise NotKnown
    if pattern.pattern.count("{") > 3:
        raise NotKnown
    import regex

    size = len(text)

    def replaced(found: Any) -> str:
        nonlocal size
        new: str = found.expand(replacement)
        if (size := size + len(new)) > 2 * LONGEST_TEXT:
            raise NotKnown
        return new

    try:
        return from_native(
            regex.sub(pattern.pattern, replaced, text, count, flags=pattern.flags, timeout=_MATCH_SECONDS)
        )
    except (regex.error, TimeoutError, IndexError, ValueError, MemoryError):
        raise NotKnown from None
