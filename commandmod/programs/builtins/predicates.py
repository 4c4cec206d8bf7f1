"""The questions of `test`, `[` and `[[ ]]`."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from itertools import pairwise, product

from commandmod.expansion.store import Store, is_exact
from commandmod.model import content, values
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.access import Access
from commandmod.world.protocols import Kind

COMPARISONS = {f"-{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_BINARY = frozenset({"=", "==", "!=", "<", ">", "-nt", "-ot", "-ef", *COMPARISONS})
_UNARY = frozenset(f"-{letter}" for letter in "abcdefghknoprstuvwxzGLNORS")
_KINDS = {"-f": Kind.FILE, "-d": Kind.DIRECTORY, "-L": Kind.SYMLINK, "-h": Kind.SYMLINK}


class _Malformed(Exception):
    pass


def unary(access: Access, name: str, operand: Value) -> Outcome:
    if name in ("-n", "-z"):
        filled = operand in (values.UNKNOWN_NUMBER, values.FAILING_STATUS) or (
            isinstance(operand, Partial) and operand.every
        )
        empty = False if filled else values.may_equal(operand, "")
        return empty if name == "-z" else values.negate(empty)
    if name == "-v":
        store = Store(access.context, access.state)
        if not isinstance(operand, str):
            store.incomplete("the variable that is tested is not known, and its subscript may run commands")
        value = store.get(operand) if isinstance(operand, str) else values.UNKNOWN
        return None if value == values.UNKNOWN else value is not None
    return None if name in ("-t", "-o", "-R") else _file_test(access, name, operand)


def _file_test(access: Access, name: str, operand: Value) -> Outcome:
    info = access.stat(operand, follow=name not in ("-L", "-h"))
    if name in _KINDS:
        return info.is_a(_KINDS[name])
    if name in ("-e", "-a") or not info.exists:
        return info.exists
    if name == "-s" and info.kind is Kind.DIRECTORY:  # an empty one has no size on some file systems
        listing = access.listing(operand)
        return True if listing and any(entry.sure for entry in listing.entries) else None
    if name == "-s" and info.kind is Kind.FILE:
        size = access.peek(operand).size()
        return None if size is None else size > 0
    if name in ("-p", "-S", "-b", "-c") and info.kind is not Kind.SPECIAL and not info.edited:
        return False
    return None if info.mode is None else _permits(name, info.kind, info.mode)


def _permits(name: str, kind: Kind, mode: int) -> Outcome:
    """Who runs the line is not known, but it is taken to be the owner or root."""
    if mode & {"-r": 0o400, "-w": 0o200, "-x": 0o100}.get(name, 0):
        return True
    return False if name == "-x" and kind is Kind.FILE and not mode & 0o111 else None


def binary(access: Access, name: str, left: Value, right: Value) -> Outcome:
    if name in ("=", "==", "!="):
        equal = values.may_equal(left, right)
        return values.negate(equal) if name == "!=" else equal
    if name in ("<", ">"):
        if not isinstance(left, str) or not isinstance(right, str):
            return None
        return left < right if name == "<" else left > right
    first, second = access.stat(left), access.stat(right)
    if not first.sure or not second.sure:
        return None
    if first.exists and second.exists:
        return (name == "-ef") if first.physical == second.physical else None
    return name != "-ef" and (first if name == "-nt" else second).exists


def compare(name: str, left: Value, right: Value, number: Callable[[Value], int | None]) -> Outcome:
    """A failing status is tried with each value that it may have."""
    sides = [range(1, 256) if each == values.FAILING_STATUS else [number(each)] for each in (left, right)]
    return values.agreed(
        None if first is None or second is None else bool(COMPARISONS[name](first, second))
        for first, second in product(*sides)
    )


def _test(call: Call) -> Outcome:
    words = list(call.words)
    if _may_test_a_variable(words):
        call.incomplete("an unknown word may be -v, whose subscript may run commands")
    if call.name == "[" and (not words or words.pop() != "]"):
        return False if is_exact(call.words) else None
    try:
        outcome = _by_count(call, words) if is_exact(words) else None
    except _Malformed:
        return _fail_loudly(call) if _lacks_an_operator(words) else None
    return call.finish(None if outcome is None else int(not outcome))


def _may_test_a_variable(words: Sequence[Value]) -> bool:
    """As `[ $x ]` and `[ "$x" "$y" ]` may."""
    if any(isinstance(word, Partial) and word.repeats and not values.is_numbered(word) for word in words):
        return True
    return any(
        values.may_equal(word, "-v") is not False and (not isinstance(after, str) or "[" in after)
        for word, after in pairwise(words)
    )


def _fail_loudly(call: Call) -> Outcome:
    call.state.write(call.state.stream(2), content.UNKNOWN_CONTENT)
    return call.finish(2)


def _lacks_an_operator(words: Sequence[Value]) -> bool:
    """As in `[ -e *.txt ]`. With nothing to join them, the words surely make no expression."""
    operators = {*_BINARY, "-a", "-o", "!", "(", ")"}
    return all(isinstance(word, str) and word not in operators for word in words)


def _by_count(call: Call, words: Sequence[Value]) -> Outcome:
    """With up to four words, their number decides which is the operator."""
    match words:
        case []:
            return False
        case [word]:
            return unary(call, "-n", word)
        case [left, str(name), right] if name in _BINARY:
            if name in COMPARISONS:
                return compare(name, left, right, _integer)
            return binary(call, name, left, right)
        case [left, "-a" | "-o" as name, right]:
            return _combine(name, [unary(call, "-n", left), unary(call, "-n", right)])
        case ["!", *rest] if len(rest) < 4:
            return values.negate(_by_count(call, rest))
        case [str(name), word] if name in _UNARY:
            return unary(call, name, word)
        case ["(", *inside, ")"] if "(" not in inside and ")" not in inside:
            return _by_count(call, inside)
    for name in ("-o", "-a") if len(words) > 3 else ():
        depth = 0
        for index, word in enumerate(words):
            depth += (word == "(") - (word == ")")
            if word == name and not depth and 0 < index < len(words) - 1:
                return _combine(name, [_by_count(call, words[:index]), _by_count(call, words[index + 1 :])])
    raise _Malformed


def _combine(name: str, outcomes: list[Outcome]) -> Outcome:
    return values.all_succeed(outcomes) if name == "-a" else values.any_succeeds(outcomes)


def _integer(word: Value) -> int | None:
    if isinstance(word, str) and not re.fullmatch(r"\s*[-+]?[0-9]{1,18}\s*", word):
        raise _Malformed
    return int(word) if isinstance(word, str) else None


PROGRAMS = (
    Program(
        "test [", order="none", run=_test, inert=True, summary="Decided against the tree, but for times and owners."
    ),
)
