"""Glob qualifiers: the parentheses at the end of `*.log(.N)`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.expansion.pieces import WRITTEN, Piece
from commandmod.expansion.zsh import modifiers
from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value
from commandmod.shell.state import State
from commandmod.world.protocols import Kind

_KINDS = {".": Kind.FILE, "/": Kind.DIRECTORY, "@": Kind.SYMLINK}
# Times, sizes, owners, permissions, orders and places in the list. Each only narrows or reorders the matches.
_NARROWING = r"[amc][Mwhmsd]?[-+]?\d+|L[kKmMpP]?[-+]?\d+|[oO][nLlamcdN]|\[-?\d+(?:,-?\d+)?\]|Y\d+|[*=pFUGrwxRWXAIEsStn]"
_QUALIFIER = rf"[./@^ND-]|{_NARROWING}"


class Qualifiers(NamedTuple):
    switches: tuple[str, ...] = ()
    modifiers: tuple[str, ...] = ()


def split_off(field: list[Piece], off: Outcome) -> tuple[list[Piece], Qualifiers | None]:
    """The pattern and its qualifiers: None if we don't model them."""
    outline = "".join(values.show(value) if kind == WRITTEN else "\0" for value, kind in field)
    found = re.search(r"(?<=.)\(([^()|~]*)\)$", outline, re.DOTALL)
    if found is None or off:
        return field, Qualifiers()
    last = str(field[-1][0])
    read = re.fullmatch(rf"((?:{_QUALIFIER})*+)((?::[htrelu])*+)", found[1])
    if read is None or off is None or not last.endswith(found[0]):
        return field, None
    pattern = [*field[:-1], (last.removesuffix(found[0]), WRITTEN)]
    return pattern, Qualifiers(tuple(re.findall(_QUALIFIER, read[1])), tuple(read[2].split(":")[1:]))


def may_run_code(word: str) -> bool:
    """As `*(e:'rm $REPLY':)`, `*(+name)` and `*(oe:…:)` do."""
    return re.search(r"\((?:.*e[^\w\s)]|.*\+[A-Za-z_]|.*…)", word, re.DOTALL) is not None


def may_rename(word: str) -> bool:
    return may_run_code(word) or re.search(r"\(.*[:P]", word, re.DOTALL) is not None


def apply(chosen: Qualifiers, words: Sequence[Value], state: State) -> list[Value]:
    if chosen == Qualifiers():
        return list(words)
    found: list[Value] = []
    for word in words:
        if (kept := _passes(chosen.switches, values.single(word), state)) is not False:
            name = modifiers.apply(chosen.modifiers, values.single(word), state)
            found.append(name if kept and isinstance(word, str) else values.repeated(name))
    return sorted(found, key=lambda each: values.encode(values.show(each))) if chosen.modifiers else found


def _passes(switches: Sequence[str], path: Value, state: State) -> Outcome:
    located = values.known(values.below(state.scope.directory.current(state.world).physical, path))
    outcomes: list[Outcome] = []
    negated = follow = False
    for switch in switches:
        if switch == "^":
            negated = not negated
        elif switch == "-":
            follow = not follow
        elif switch in _KINDS and located:
            info = state.world.stat(located, follow)
            info = state.world.stat(located, False) if info.kind is Kind.ABSENT else info  # a broken link is a link
            outcome = info.is_a(_KINDS[switch])
            outcomes.append(values.negate(outcome) if negated else outcome)
        elif negated or switch not in "ND":
            outcomes.append(None)
    return values.all_succeed(outcomes)
