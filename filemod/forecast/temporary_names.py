"""The names that stand in for `mktemp`'s random ones. A forecast must not pass them off as real."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from commandmod.model import content, values
from commandmod.model.event import Unknown, UnknownKind, UnknownTarget
from commandmod.model.paths import within
from filemod.model import Change, ChangeKind
from filemod.tree.ledger import Ledger


def honest_steps(ledger: Ledger) -> Iterator[Change]:
    """A path with such a name is not certain if it stays, and bytes with one are not known."""
    last_steps = (ledger.steps[ledger.last_step[path]] for path in ledger.temporary if path in ledger.last_step)
    left = [step.location for step in last_steps if step.kind is not ChangeKind.DELETE]
    names = [values.encode(str(values.basename(path))) for path in ledger.temporary]
    for step in ledger.steps:
        if any(within(step.location, each) for each in left) or _borrowed_name(step, ledger):
            step = evolve(step, certain=False)
        if step.data is not None and _mentions(step.data, names):
            step = evolve(step, data=content.blur(step.data))
        yield step


def unknown_names(ledger: Ledger) -> Iterator[Unknown]:
    """For each file that takes such a name elsewhere, as in `mv "$(mktemp)" docs/`."""
    for step in ledger.steps:
        if step.kind is ChangeKind.CREATE and (name := _borrowed_name(step, ledger)):
            start, _, end = step.location.partition(name)
            path = values.concat(start, values.Hole.NAME, end)
            target = UnknownTarget(path, frozenset({"create"}), step.subtree is not None, content=step.data)
            yield Unknown(
                UnknownKind.TARGET,
                "creates a file that is named after a temporary one",
                step.span,
                target,
                cause=step.cause,
            )


def _borrowed_name(step: Change, ledger: Ledger) -> str | None:
    elsewhere = (path for path in ledger.temporary if not step.location.startswith(path))
    return next((name for path in elsewhere if (name := str(values.basename(path))) in step.location), None)


def _mentions(data: content.Content, names: list[bytes]) -> bool:
    """Bytes that come from files are left unread."""
    made_up = (piece.read() or b"" for piece in data.pieces() if not piece.origins())
    return any(name in text for text in made_up for name in names)
