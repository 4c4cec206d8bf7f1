"""zsh's filename generation: groups, `**/`, qualifiers, and the error when nothing matches."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from commandmod.expansion import globbing
from commandmod.expansion.pieces import QUOTED, WRITTEN, Piece, as_pattern
from commandmod.expansion.store import is_exact
from commandmod.expansion.zsh import qualifiers
from commandmod.model import values
from commandmod.model.values import Hole, Outcome, Partial, Value
from commandmod.world.protocols import Kind

if TYPE_CHECKING:
    from commandmod.expansion.words import Expander

_SPECIAL = r"[*?\[(]|<\d*-\d*>"
_EXTENDED = r"[\^#]|(?<=.)~"  # only with `setopt extended_glob`
_UNMODELLED = r"\*\*\*/|<\d+-\d*>|<-\d+>|\([^)]*/"  # following links, ranges of numbers, and groups of paths


class _Search(globbing.Search):
    """`**` descends only before a slash, and passes links by."""

    def descend(self, path: str, rest: list[str], sure: bool, *, top: bool) -> Iterator[tuple[str, bool]]:
        yield from self.matches(path, rest or ["*"], sure)
        for entry in self.entries(path, self.matcher("*")) if rest else ():
            if entry.kind is Kind.DIRECTORY:
                yield from self.descend(f"{path}{entry.name}/", rest, sure and entry.sure, top=False)


def _is_pattern(field: Sequence[Piece], extended: Outcome) -> bool:
    written = _written(field)
    return written != "[" and bool(re.search(_SPECIAL if extended is False else f"{_SPECIAL}|{_EXTENDED}", written))


def as_extglob(field: Sequence[Piece], extended: Outcome) -> list[Piece] | None:
    """The same pattern as bash would write it. None if it has no such form."""
    if re.search(_UNMODELLED if extended is False else f"{_UNMODELLED}|{_EXTENDED}", _written(field)):
        return None
    return [
        (value.replace("(", "@(").replace("<->", "+([0-9])"), kind)
        if kind == WRITTEN and isinstance(value, str)
        else (value, kind)
        for value, kind in field
    ]


def expand(expander: Expander, field: list[Piece], text: Value) -> list[Value]:
    """Notes in `expander.matched` whether zsh goes on."""
    scope, blind = expander.state.scope, expander.state.world.blind
    if not _is_pattern(field, scope.option("extendedglob")) or scope.option("noglob"):
        return [text]
    field, chosen = qualifiers.split_off(field, scope.option("nobareglobqual"))
    pattern = as_extglob(field, scope.option("extendedglob"))
    if pattern is None or chosen is None:
        expander.store.incomplete(f"zsh's pattern {values.show(text)} is not modelled")
        if chosen is None and qualifiers.may_run_code(values.show(text)):
            expander.store.runs_unknown_code("a glob qualifier runs code")
        return _unknown_matches(expander, _shape_of(field) if chosen is not None else _renamed(field, text))
    options = {name: scope.option(name) for name in globbing.OPTIONS}
    options |= {"extglob": True, "globstar": True, "failglob": False, "nullglob": True}
    options["dotglob"] = "D" in chosen.switches or options["dotglob"]
    found = globbing.search(pattern, text, expander.state, options, _Search)
    found = qualifiers.apply(chosen, found, expander.state)
    if blind or any(is_exact([each]) for each in found):
        return found
    optional = "N" in chosen.switches or scope.option("nullglob")
    if optional and (found or not _is_malformed(pattern)):
        return found
    if found:
        return _unknown_matches(expander, *found)
    lenient = values.any_succeeds((optional, scope.option("nonomatch")))
    expander.matched = values.all_succeed((expander.matched, False if _is_malformed(pattern) else lenient))
    return [text]


def _unknown_matches(expander: Expander, *shapes: Value) -> list[Value]:
    if not expander.state.scope.option("nullglob"):
        expander.matched = values.all_succeed((expander.matched, None))
    return [*map(values.repeated, shapes)]


def _written(field: Sequence[Piece]) -> str:
    return "".join(values.show(value) if kind == WRITTEN else "_" for value, kind in field)


def _is_malformed(pattern: Sequence[Piece]) -> bool:
    return re.search(r"\[[^]]*$", _written(pattern)) is not None


def _shape_of(field: Sequence[Piece]) -> Value:
    """Any path below the folder that the pattern starts with."""
    start = re.split(r"(?<!\\)[*?\[(<^#~]", as_pattern(_known_start(field)) or "")[0]
    return values.concat(re.sub(r"\\(.)", r"\1", "".join(start.rpartition("/")[:2])), Hole.ANY)


def _known_start(field: Sequence[Piece]) -> list[Piece]:
    found: list[Piece] = []
    for value, kind in field:
        found.append((values.prefix(value), kind))
        if isinstance(value, Partial):
            return [*found, ("", QUOTED)]
    return found


def _renamed(field: Sequence[Piece], text: Value) -> Value:
    """Qualifiers that we don't model only choose among the matches, unless they have modifiers or code."""
    return values.UNKNOWN if qualifiers.may_rename(values.show(text)) else _shape_of(field)
