"""A file whose name is not known goes along when its folder is copied or moved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from commandmod.model import values
from commandmod.model.event import Unknown, UnknownKind, UnknownTarget
from filemod.tree.ledger import Ledger


def carried(unknowns: Sequence[Unknown], ledger: Ledger) -> Iterator[Unknown]:
    """Whichever of the two steps is written first, since a loop may turn them round."""
    made = [each.target for each in unknowns if each.target and "create" in each.target.accesses]
    for source, landing, step in ledger.carried if made else ():
        if inside := [each for each in made if values.prefix(each.path).startswith(f"{source}/")]:
            below = values.generalize(values.drop_prefix(each.path, len(source)) for each in inside)
            recursive = any(each.recursive for each in inside)
            made.append(UnknownTarget(values.concat(landing, below), frozenset({"create"}), recursive))
            reason = f"brings files that are not known to {ledger.shown(landing)}"
            yield Unknown(UnknownKind.TARGET, reason, step.span, made[-1], cause=step.cause)
