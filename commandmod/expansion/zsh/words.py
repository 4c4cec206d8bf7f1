"""A command's word, in zsh's order: parameters and commands, fields, braces, `=name`, globs."""

from __future__ import annotations

import re

from commandmod.expansion import fields
from commandmod.expansion.pieces import EXPANDED, QUOTED, WRITTEN, Piece
from commandmod.expansion.words import Expander, check_count
from commandmod.model import values
from commandmod.model.values import Hole, Value
from commandmod.syntax.nodes import Literal, Parameter, Part

# A range that bash reads otherwise: with a step that is negative or between letters, or between other characters.
_OTHER_RANGE = r"\{(?:[^{}]+\.\.[^{}]+\.\.[-0]|[A-Za-z]\.\.[A-Za-z]\.\.|(?!\d\.\.\d|[A-Za-z]\.\.[A-Za-z]).\.\..\})"


def expand(expander: Expander, pieces: list[Piece]) -> list[Value]:
    found: list[Value] = []
    for field in fields.split(pieces, expander.store.item("IFS"), strict=expander.context.strict):
        if not expander.any_count and fields.may_split(field):
            expander.store.incomplete("an unquoted value that is not known may split into more words")
        text = [(value, QUOTED if kind == EXPANDED else kind) for value, kind in field]  # no result is a pattern
        for variant in _braces(expander, text):
            found += expander.globbed(_program_path(expander, variant))
            check_count(found)
    return found


def _braces(expander: Expander, field: list[Piece]) -> list[list[Piece]]:
    """They come after the parameters, so `{1..$n}` counts."""
    written = "".join(values.show(value) for value, kind in field if kind == WRITTEN)
    if "{" not in written or expander.state.scope.option("nobraceexpand"):
        return [field]
    from commandmod.expansion import braces

    parts: list[Part] = []  # a `Parameter` stands for the piece at the place that it names
    outline = ""
    for place, (value, kind) in enumerate(field):
        plain = isinstance(value, str) and (kind == WRITTEN or re.fullmatch(r"[-\w.]+", value, re.ASCII))
        parts.append(Literal(str(value)) if plain else Parameter(str(place), braced=True))
        outline += str(value) if plain else "\0" if isinstance(value, values.Partial) else "_"
    if re.search(_OTHER_RANGE, outline) or any("\0" in each for each in re.findall(r"\{[^{},]*\.\.[^{},]*\}", outline)):
        start = values.prefix(values.concat(*(value for value, _ in field))).partition("{")[0]
        return [[(values.repeated(values.concat(start, Hole.ANY)), QUOTED)]]
    return [_pieces_of(expander, variant, field) for variant in braces.expand(parts, expander.context.spend)]


def _pieces_of(expander: Expander, parts: tuple[Part, ...], field: list[Piece]) -> list[Piece]:
    found: list[Piece] = []
    for part in parts:
        if isinstance(part, Parameter):
            found.append(field[int(part.name)])
        elif isinstance(part, Literal):
            found += [(part.text, WRITTEN)] if found else expander.pieces([part], False)  # for its tilde
    return found or [("", QUOTED)]


def _program_path(expander: Expander, field: list[Piece]) -> list[Piece]:
    """`=name` is the path of that program. With no such program, as in `echo ===`, the line ends."""
    start, kind = field[0]
    off = expander.state.scope.option("noequals")
    if kind != WRITTEN or not values.prefix(start).startswith("=") or off or (start == "=" and not field[1:]):
        return field
    expander.context.may_exit(expander.state)
    name = values.drop_prefix(values.concat(*(value for value, _ in field)), 1)
    if not values.prefix(name)[:1].isalnum():  # the line goes on only where the user has turned this off
        return field
    return [(values.concat(Hole.ANY, "/" if off is False else "", name), QUOTED)]
