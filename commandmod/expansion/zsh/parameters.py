"""Parameter expansion in zsh. Its result is neither split nor globbed, and an array gives all its items."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from commandmod.expansion import fields
from commandmod.expansion import parameters as common
from commandmod.expansion.pieces import BREAK, EXPANDED, QUOTED, ExpansionError, Piece, Required, as_text
from commandmod.expansion.store import count, is_exact
from commandmod.expansion.zsh import variables
from commandmod.globs import patterns
from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Partial, Value
from commandmod.shell.variables import Array
from commandmod.syntax.nodes import BadSubstitution, Literal, Parameter, Quoted

if TYPE_CHECKING:
    from commandmod.expansion.words import Expander

_FLAG = r"([sj])(.)(.*?)\2|(.)"
_MODELLED_FLAGS = frozenset("@UL=~fFsjkvu")


class _Subject(NamedTuple):
    items: list[Value]  # none, for an unset variable too
    array: bool = False
    spread: bool = False  # its items stay apart in double quotes


def expand(expander: Expander, node: Parameter | BadSubstitution, quoted: bool) -> list[Piece]:
    if isinstance(node, BadSubstitution):
        with expander.state.maybe():
            expander.pieces(node.parts, True)
        expander.context.may_exit(expander.state)
        return _unmodelled(expander, "a substitution", quoted)
    flags = {plain or letter: text for letter, _, text, plain in re.findall(_FLAG, node.flags, re.DOTALL)}
    result = _result(expander, node, flags, quoted)
    if "e" in flags or "%" in flags:
        expander.store.runs_unknown_code("a value is expanded a second time, which may run commands in it")
    if "P" in flags and "=" in node.operator:
        expander.store.forget_all()
    if not _MODELLED_FLAGS.issuperset(flags) or node.flags.count("=") > 1 or node.flags.count("~") > 1:
        return _unmodelled(expander, f"the flag in ({node.flags})", quoted)
    if not isinstance(result, _Subject):
        return _unmodelled(expander, "a flag on a default", quoted) if flags.keys() - {"@"} else result
    return _pieces(expander, _flagged(expander, result, flags, quoted), flags, quoted)


def _unmodelled(expander: Expander, what: str, quoted: bool) -> list[Piece]:
    expander.store.incomplete(f"{what} is zsh's own, and is not modelled")
    several = expander.splitting and not quoted
    return [(values.UNKNOWN_WORDS if several else values.UNKNOWN, QUOTED if quoted else EXPANDED)]


def _result(expander: Expander, node: Parameter, flags: dict[str, str], quoted: bool) -> _Subject | list[Piece]:
    """Pieces, if the word after an operator such as `:-` takes the parameter's place."""
    subject = _look_up(expander, node, flags, quoted)
    if node.prefix == "+":
        missing = common.is_missing(subject.items, colon=False) if not subject.array else False
        return _Subject([values.UNKNOWN_NUMBER if missing is None else str(int(not missing))])
    stays_apart = subject.spread or node.prefix or node.operator == ":" or "j" in flags or "F" in flags
    if quoted and subject.array and not stays_apart:
        subject = _Subject([_joined(expander, subject.items)])
    if node.operator in common.DEFAULTS or node.operator == "::=":
        if (pieces := _default(expander, node, subject, quoted)) is not None:
            return [(values.UNKNOWN_NUMBER, QUOTED)] if node.prefix else pieces
    else:
        _check_set(expander, node, subject)
        subject = subject._replace(items=_operated(expander, node, subject))
    if node.prefix == "#":
        text = subject.items[0] if subject.items else ""
        length = str(len(text)) if isinstance(text, str) else values.UNKNOWN_NUMBER
        return _Subject([count(subject.items) if subject.array else length])
    return subject


def _look_up(expander: Expander, node: Parameter, flags: dict[str, str], quoted: bool) -> _Subject:
    held = _inner(expander, node, quoted) if node.inner else expander.store.held(node.name) if node.name else None
    subscript = None if node.index is None else expander.text(node.index)
    spread = "@" in (node.name, subscript) or "@" in flags
    if subscript is not None and subscript not in ("@", "*"):
        chosen = variables.select(expander.store, held, subscript)
        held = Array(dict(enumerate(chosen))) if isinstance(chosen, list) else chosen
    elif held == values.UNKNOWN and (subscript or "k" in flags):
        return _Subject([values.UNKNOWN_WORDS], True, spread)
    if not isinstance(held, Array):
        return _Subject([] if held is None else [held], spread="@" in flags)
    items = _entries(held, flags) if held.associative else list(held.items.values())
    return _Subject(items, True, spread)


def _entries(table: Array, flags: dict[str, str]) -> list[Value]:
    """They come in the order of a hash table."""
    keys: list[Value] = [*map(str, table.items)] if table.exact else [values.UNKNOWN_WORDS]
    items = (keys if "k" in flags else []) + (list(table.items.values()) if "v" in flags or "k" not in flags else [])
    return items if len(table.items) < 2 else [*map(values.repeated, items)]


def _inner(expander: Expander, node: Parameter, quoted: bool) -> Value | Array:
    """The value of a nested expansion: an array if it gives several words."""
    inner = node.inner
    if isinstance(inner, Parameter) and not (inner.flags or inner.operator):
        result = _result(expander, inner, {}, quoted)
        if isinstance(result, _Subject) and result.array:
            return Array(dict(enumerate(result.items)))
        return as_text([(each, QUOTED) for each in result.items] if isinstance(result, _Subject) else result)
    pieces = expander.split_pieces([inner] if inner else [], quoted)
    if len(pieces) == 1 and (quoted or pieces[0][1] != EXPANDED):
        return as_text(pieces)
    found = fields.split(pieces, expander.store.item("IFS"), strict=False)
    items = [field[0][0] if len(field) == 1 else as_text(field) for field in found]
    return Array(dict(enumerate(items)))


def _check_set(expander: Expander, node: Parameter, subject: _Subject) -> None:
    nounset = expander.state.scope.option("nounset")
    if nounset is False or subject.array or not node.name:
        return
    if nounset and not subject.items:
        raise ExpansionError(fatal=True)
    if common.may_be_unset(expander.store, node.name, subject.items):
        expander.context.may_exit(expander.state)


def _default(expander: Expander, node: Parameter, subject: _Subject, quoted: bool) -> list[Piece] | None:
    """None if the parameter keeps its own value."""
    action, colon = node.operator[-1], node.operator[0] == ":"
    missing = common.is_missing(subject.items, colon=colon) if colon or not subject.array else False
    used = True if node.operator == "::=" else values.negate(missing) if action == "+" else missing

    def operand() -> list[Piece]:
        found = expander.pieces(node.operand.parts, quoted) if node.operand else []
        if action != "=":
            return found or _plain(expander, "", quoted)
        expander.store.assign(node.name, as_text(found), node.index and expander.text(node.index))
        return _plain(expander, as_text(found), quoted)

    if action == "?" and used:
        raise Required(fatal=True)
    if action == "?" and used is None:
        expander.context.may_exit(expander.state)
    if action == "?" or used is False:
        return _plain(expander, "", quoted) if action == "+" else None
    if used:
        return operand()
    with expander.state.maybe():
        operand()
    return [(values.UNKNOWN_WORDS if subject.spread else values.UNKNOWN, QUOTED if quoted else EXPANDED)]


def _operated(expander: Expander, node: Parameter, subject: _Subject) -> list[Value]:
    items = subject.items if subject.array else subject.items or [""]
    if node.operator == ":":
        return _slice(expander, node, subject._replace(items=items))
    if node.operator == ":#":
        kept = _without_matches(expander, node, items)
        return kept if subject.array else [as_text([(each, QUOTED) for each in kept])]
    if node.modifiers:
        from commandmod.expansion.zsh import modifiers

        return _each(partial(modifiers.apply, node.modifiers, state=expander.state), items)
    return _each(common.operation(expander, node), items) if node.operator else subject.items


def _each(change: Callable[[Value], Value], items: list[Value]) -> list[Value]:
    return [change(each) if is_exact([each]) else values.repeated(change(values.single(each))) for each in items]


def _without_matches(expander: Expander, node: Parameter, items: list[Value]) -> list[Value]:
    pattern = expander.pattern(node.operand) if node.operand else ""
    if pattern is None:
        return [*map(values.repeated, items)]
    matches = patterns.matcher(pattern, extglob=True)
    return [
        each if isinstance(each, str) else values.repeated(each)
        for each in items
        if not (isinstance(each, str) and matches(each))
    ]


def _slice(expander: Expander, node: Parameter, subject: _Subject) -> list[Value]:
    """`${name:offset:length}` counts from 0, as in bash."""
    offset = expander.number(node.operand) if node.operand else 0
    length = expander.number(node.second) if node.second else None
    whole = [expander.state.scope.name, *subject.items] if node.name in ("@", "*") else subject.items
    if not subject.array:
        whole = list(text) if isinstance(text := whole[0], str) else [values.UNKNOWN_WORDS]
    if offset is None or (length is None and node.second) or not is_exact(whole):
        return [*map(values.repeated, subject.items)] if subject.array else [values.UNKNOWN]
    start = offset if offset >= 0 else max(len(whole) + offset, 0)
    end = len(whole) if length is None else start + length if length >= 0 else len(whole) + length
    if end < start and length is not None:
        expander.context.may_exit(expander.state)
    chosen = whole[start : max(end, 0)]
    return chosen if subject.array else [values.concat(*chosen)]


def _joined(expander: Expander, items: list[Value]) -> Value:
    separators = expander.store.item("IFS")
    separator = " " if separators is None else values.known(separators)
    return values.UNKNOWN if separator is None else values.join(separator[:1], items)


def _flagged(expander: Expander, subject: _Subject, flags: dict[str, str], quoted: bool) -> _Subject:
    items, array, spread = subject
    glue, separator = "\n" if "F" in flags else flags.get("j"), "\n" if "f" in flags else flags.get("s")
    if glue is not None:
        items, array = [values.join(glue, items)], False
    if separator is not None and expander.splitting:
        texts = items if array and spread else [_joined(expander, items)]
        parts = [part for text in texts for part in _split(text, separator)]
        items, array, spread = parts if quoted and spread else _without_inner_blanks(parts), True, True
    if "U" in flags or "L" in flags:
        from commandmod.expansion.operators import transform

        items = _each(partial(transform, letter="U" if "U" in flags else "L"), items)
    if "u" in flags and expander.splitting:  # or the items are joined first
        known = all(isinstance(each, str) for each in items)
        items = [*dict.fromkeys(items if known or not array else map(values.repeated, items))]
    return _Subject(items, array, spread)


def _split(text: Value, separator: str) -> list[Value]:
    if isinstance(text, str):
        return [*text.split(separator)] if separator else [*text]
    return [*map(values.repeated, text.words)] if text.words and separator == "\n" else [values.UNKNOWN_WORDS]


def _without_inner_blanks(items: list[Value]) -> list[Value]:
    return [each for place, each in enumerate(items) if each or place in (0, len(items) - 1)]


def _pieces(expander: Expander, subject: _Subject, flags: dict[str, str], quoted: bool) -> list[Piece]:
    items = subject.items if subject.array else subject.items or [""]
    if "=" in flags and quoted:
        return _unmodelled(expander, "splitting in quotes", False)
    splits = "=" in flags or (
        not (quoted or "f" in flags or "s" in flags) and expander.state.scope.option("shwordsplit")
    )
    if splits and "~" not in flags:
        return [(_joined(expander, items) if subject.array else items[0], EXPANDED)]
    if quoted and subject.array and not subject.spread:
        items = [_joined(expander, items)]
    if "~" in flags and not quoted:
        words = [_as_pattern(expander, each) for item in items for each in _fields(expander, item, splits)]
    else:
        words = [_plain(expander, item, quoted) for item in items]
    between = _joined(expander, ["", ""])  # what joins them where only one word may result
    return [piece for word in words for piece in ((between, BREAK), *word)][1:]


def _fields(expander: Expander, value: Value, splits: Outcome) -> list[Value]:
    if splits is False or not expander.splitting:
        return [value]
    found = [*map(as_text, fields.split([(value, EXPANDED)], expander.store.item("IFS"), strict=False))]
    return found if splits or found == [value] else [values.UNKNOWN_WORDS]


def _as_pattern(expander: Expander, value: Value) -> list[Piece]:
    """Its wildcards and its tilde count, but not its braces."""
    if not isinstance(value, str):
        expander.matched = values.all_succeed((expander.matched, None))
    if not isinstance(value, str) or not value:
        return [(value, EXPANDED)]
    texts = re.split("([{}])", value)
    return expander.pieces([Quoted(text) if text in ("{", "}") else Literal(text) for text in texts], False)


def _plain(expander: Expander, value: Value, quoted: bool) -> list[Piece]:
    """Without quotes it is still one word, or none if it is empty."""
    if quoted:
        return [(value, QUOTED)]
    if expander.state.scope.option("shwordsplit") is None:
        return [(value if isinstance(value, str) and len(value.split()) == 1 else values.UNKNOWN, EXPANDED)]
    if isinstance(value, Partial) and value.words is not None:  # the name that they make together is left out
        expander.store.incomplete("zsh does not split a variable, so several lines in it are one word")
        return [(value._replace(every=False), EXPANDED)]
    may_be_empty = value == "" or (isinstance(value, Partial) and len(value.parts) == 1 and not value.repeats)
    return [(value, EXPANDED if may_be_empty else QUOTED)]
