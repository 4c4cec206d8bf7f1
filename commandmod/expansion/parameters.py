"""Parameter expansion: `$name` and `${…}`."""

from __future__ import annotations

import re
from collections.abc import Callable

from commandmod.expansion.pieces import BREAK, EXPANDED, QUOTED, WRITTEN, Expands, ExpansionError, Piece, as_text
from commandmod.expansion.store import Store, count, is_exact, split_reference
from commandmod.globs import patterns
from commandmod.model import values
from commandmod.model.values import Outcome, Partial, Value
from commandmod.shell.variables import OUTER, Array
from commandmod.syntax.nodes import Literal, Parameter, Word

DEFAULTS = frozenset({"-", ":-", "=", ":=", "?", ":?", "+", ":+"})


class _Subject:
    """What a parameter names: one value, or with `spread` (@ or *) a list of them."""

    def __init__(self, store: Store, name: str, subscript: Value | None, *, any_order: bool = False) -> None:
        self.name, self.subscript = name, subscript
        selector = name if name in ("@", "*") else subscript
        self.spread = selector if selector in ("@", "*") else None
        self.keys: list[int | str] = []
        self.items: list[Value] = []
        self.shuffled = False
        if not self.spread:
            value = store.item(name, subscript)
            self.items = [] if value is None else [value]
        elif isinstance(held := store.held(name), Array):
            self.keys, self.items = list(held.items), list(held.items.values())
            if held.associative and len(self.items) > 1:  # they come in the order of a hash table
                self.shuffled = any_order and self.spread == "@"
                self.items = self.items if self.shuffled else [*map(values.repeated, self.items)]
        elif held is not None:
            self.keys, self.items = [0], [values.UNKNOWN_WORDS if held == values.UNKNOWN else held]


def expand(expander: Expands, node: Parameter, quoted: bool) -> list[Piece]:
    store = Store(expander.context, expander.state)
    subscript = None if node.index is None else expander.text(node.index)
    if node.prefix == "#":
        subject = _Subject(store, node.name, subscript and ("@" if subscript == "*" else subscript), any_order=True)
        return [(_length(subject), QUOTED if quoted else EXPANDED)]
    subject = _Subject(store, node.name, subscript, any_order=expander.any_order and not node.operator)
    expander.shuffled |= subject.shuffled
    if node.prefix == "!":
        subject = _indirect(store, subject, node)
    if node.operator in DEFAULTS:
        return _with_default(expander, store, subject, node, quoted)
    if (
        expander.state.scope.option("nounset") is not False
        and not subject.spread
        and may_be_unset(store, subject.name, subject.items)
    ):
        expander.context.may_exit(expander.state)
    if not subject.items and not subject.spread:
        if expander.state.scope.option("nounset"):
            raise ExpansionError(fatal=True)
    elif node.operator and node.operator != "*":
        subject.items = (_slice if node.operator == ":" else _changed)(expander, store, subject, node)
    return _pieces(store, subject, quoted)


def _changed(expander: Expands, store: Store, subject: _Subject, node: Parameter) -> list[Value]:
    if node.operator == "@" and node.operand and node.operand.constant == "P":
        for item in subject.items:
            store.may_run_code(item)
    change = operation(expander, node)
    return [
        change(each) if is_exact([each]) else values.repeated(change(values.single(each))) for each in subject.items
    ]


def may_be_unset(store: Store, name: str, items: list[Value]) -> bool:
    """One from the outer environment may be, and so may one that only some ways of the line have set."""
    scope = store.state.scope
    if name.isdecimal() and name != "0":
        return not is_exact(scope.arguments[: int(name[:9])])
    if not name.isidentifier() or name in ("PATH", "PWD", "_") or name.startswith("BASH"):
        return False
    if not items:
        return scope.option("nounset") is None
    variable = scope.variable(name)
    return items == [values.UNKNOWN] and (variable is OUTER or None in variable.options)


def _pieces(store: Store, subject: _Subject, quoted: bool) -> list[Piece]:
    kind = QUOTED if quoted else EXPANDED
    if not subject.spread:
        return [(subject.items[0] if subject.items else "", kind)]
    if subject.spread == "*" and quoted:
        separators = store.item("IFS")
        separator = " " if separators is None else values.known(separators)
        return [(values.UNKNOWN if separator is None else values.join(separator[:1], subject.items), kind)]
    marks = "" if quoted else values.prefix(store.item("IFS") or "")
    items = _rejoined(subject.items, marks[0]) if marks.strip() else subject.items
    return [each for item in items for each in ((" ", BREAK), (item, kind))][1:]


def _rejoined(items: list[Value], separator: str) -> list[Value]:
    """With a separator that is no blank, it shows that bash joins the items and then splits them."""
    # A blank item stays a field in some places.
    items = [values.UNKNOWN_WORDS if isinstance(item, str) and not item.strip() else item for item in items]
    return [values.join(separator, items)] if items and all(isinstance(item, str) for item in items) else items


def _length(subject: _Subject) -> Value:
    if subject.spread:
        return count(subject.items)
    value = subject.items[0] if subject.items else ""
    return str(len(value)) if isinstance(value, str) else values.UNKNOWN_NUMBER


def _indirect(store: Store, subject: _Subject, node: Parameter) -> _Subject:
    if node.operator == "*" or (node.operator == "@" and node.operand is None):  # the names with a prefix
        subject.items, subject.spread = [values.UNKNOWN_WORDS], "@"
    elif subject.spread and node.index:
        held = store.held(subject.name)
        keys: list[Value] = [*map(str, subject.keys)]
        if not is_exact(subject.items):
            named = isinstance(held, Array) and held.exact
            keys = [*map(values.repeated, keys)] if named else [values.UNKNOWN_WORDS]
        subject.items = keys
    elif not subject.items or subject.items[0] == "":
        raise ExpansionError
    elif isinstance(reference := subject.items[0], str):
        if not re.fullmatch(r"[A-Za-z_]\w*(\[.+\])?|[0-9]+|[-@*#?$!]", reference, re.ASCII | re.DOTALL):
            raise ExpansionError
        subject = _Subject(store, *split_reference(reference))
        store.note_use(subject.name)
    else:
        store.incomplete(f"what {subject.name} refers to is not known, and may run commands")
        subject.items = [values.UNKNOWN]
    return subject


def is_missing(items: list[Value], *, colon: bool) -> Outcome:
    if not items:
        return True
    if not is_exact(items):
        return None if not any(is_exact([item]) and values.prefix(item) for item in items) else False
    value = values.join(" ", items)
    if isinstance(value, str):
        return colon and not value
    return None if value.parts in (values.UNKNOWN.parts, values.UNKNOWN_NAME.parts) else False


def _with_default(expander: Expands, store: Store, subject: _Subject, node: Parameter, quoted: bool) -> list[Piece]:
    kind = QUOTED if quoted else EXPANDED
    action = node.operator[-1]
    missing = is_missing(subject.items, colon=node.operator[0] == ":")
    used = values.negate(missing) if action == "+" else missing

    def operand() -> list[Piece]:
        found = expander.pieces(node.operand.parts, quoted) if node.operand else []
        if action == "=":
            store.assign(subject.name, as_text(found), subject.subscript)
            return [(as_text(found), kind)]
        return [(value, EXPANDED if how == WRITTEN else how) for value, how in found] or [("", kind)]

    if used is None and action == "?":
        expander.context.may_exit(expander.state)
    if used is False or (used is None and action == "?"):
        if action != "+":
            return _pieces(store, subject, quoted)
        return [] if subject.spread == "@" else [("", kind)]
    if used and action == "?":
        raise ExpansionError(fatal=True)
    if used:
        return operand()
    with expander.state.maybe():
        other = operand()
    if action == "+" and all(how != BREAK for _, how in other):
        words = (as_text(other),) if all(how == EXPANDED for _, how in other) else None
        return [(Partial(values.UNKNOWN.parts, words=words), kind)]
    return [(values.UNKNOWN_WORDS if subject.spread else values.UNKNOWN, kind)]


def _slice(expander: Expands, store: Store, subject: _Subject, node: Parameter) -> list[Value]:
    offset = store.number(expander.text(node.operand)) if node.operand else 0
    length = store.number(expander.text(node.second)) if node.second else None
    if offset is None or (length is None and node.second):
        return [*map(values.repeated, subject.items)] if subject.spread else [values.UNKNOWN]
    if subject.spread:
        return _some_items(subject, expander.state.scope.name, offset, length)
    return [_substring(text, offset, length) if isinstance(text := subject.items[0], str) else values.UNKNOWN]


def _substring(text: str, offset: int, length: int | None) -> str:
    start, end = offset if offset >= 0 else len(text) + offset, len(text)
    if length is not None:
        end = start + length if length >= 0 else end + length
    if 0 <= start <= len(text) and end < start:
        raise ExpansionError
    return text[start:end] if start >= 0 else ""


def _some_items(subject: _Subject, shell_name: Value, offset: int, length: int | None) -> list[Value]:
    keys, items = subject.keys, subject.items
    if subject.name in ("@", "*"):
        keys, items = [0, *keys], [shell_name, *items]
    if not is_exact(items):
        return [*map(values.repeated, subject.items)]
    if length is not None and length < 0:
        raise ExpansionError
    numbers = [key if isinstance(key, int) else 0 for key in keys]
    start = offset if offset >= 0 else max(numbers, default=0) + 1 + offset
    return [item for number, item in zip(numbers, items, strict=True) if number >= start >= 0][:length]


def operation(expander: Expands, node: Parameter) -> Callable[[Value], Value]:
    from commandmod.expansion import operators

    operator, context = node.operator, expander.context
    if operator == "@":
        letter = expander.text(node.operand) if node.operand else ""
        return lambda value: operators.transform(value, letter)
    pattern = expander.pattern(node.operand) if node.operand else ""
    new = _replacement(expander, node.second)
    extglob = expander.zsh or expander.state.scope.option("extglob")
    if pattern is None or new is None or (extglob is None and "(" in pattern):
        return lambda _: values.UNKNOWN
    if operator[0] in "^,~":
        return lambda value: operators.change_case(value, operator, patterns.matcher(pattern or "?"))
    if operator[0] == "/" and expander.state.scope.option("nocasematch") is not False:
        return lambda _: values.UNKNOWN
    tokens = patterns.read(pattern, bool(extglob))

    def change(value: Value) -> Value:
        size = len(values.prefix(value)) + len(values.suffix(value))
        context.spend(size * len(tokens) * (size if extglob and "(" in pattern else 8))
        if operator[0] == "/":
            return operators.replace(value, operator, tokens, new, context.spend, zsh=expander.zsh)
        return operators.trim(value, operator, tokens)

    return change


def _replacement(expander: Expands, word: Word | None) -> list[str] | None:
    """The texts around each unquoted `&`, which in bash stands for what was matched."""
    texts = [""]
    parts = word.parts if word else (Literal(""),)
    for value, kind in expander.pieces(parts, False):
        if not isinstance(value, str):
            return None
        kind = QUOTED if expander.zsh else kind
        first, *others = (value,) if kind == QUOTED else re.split(r"(?<!\\)&", value)
        unescaped = [each if kind == QUOTED else each.replace("\\&", "&") for each in (first, *others)]
        texts[-1] += unescaped[0]
        texts += unescaped[1:]
    return texts
