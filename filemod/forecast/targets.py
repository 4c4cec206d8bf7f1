"""Carries out ready-made targets, such as a file tool's, as the operations that they stand for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import TypeVar

from attrs import evolve

from commandmod.model import content, values
from commandmod.model import operations as ops
from commandmod.model.event import Effect, FileTarget, PayloadKind, ReadTarget, Unknown, UnknownKind, UnknownTarget
from filemod.forecast.world import TreeWorld

_Operation = TypeVar("_Operation", bound=ops.Operation)


def well_formed(target: FileTarget) -> FileTarget:
    """A caller may write "remove" for `Effect.REMOVE`, which must not pass for a write, or give path objects."""
    payload = target.payload
    return evolve(
        target,
        path=os.fspath(target.path),
        cwd=None if target.cwd is None else os.fspath(target.cwd),
        effect=Effect(target.effect),
        payload=evolve(payload, kind=PayloadKind(payload.kind), sources=_paths(payload.sources)),
        into=_paths(target.into),
    )


def _paths(paths: Iterable[str | os.PathLike[str]]) -> tuple[str, ...]:
    return (paths,) if isinstance(paths, str) else tuple(os.fspath(each) for each in paths)


def carry_out(world: TreeWorld, target: FileTarget | ReadTarget) -> None:
    if unknown := _unplaced(world, target):
        world.ledger.unknowns.append(unknown)
    elif isinstance(target, ReadTarget):
        read = ops.Read(target.recursive, target.search, target.takes, target.follows)
        world.apply(ops.Step(read, target.path, target.cwd, target.span, target.cause))
    elif operation := _operation(world, target):
        step = (target.step or ops.Step(operation, ""))._replace(operation=operation, path=target.path, cwd=target.cwd)
        world.apply(step._replace(span=target.span, certain=target.certain, grounded=target.grounded))


def _operation(world: TreeWorld, target: FileTarget) -> ops.Operation | None:
    """The public fields decide, and the line that it came from gives the other options.

    A caller's own target is taken to work, as a file tool's does.
    """

    def parsed_or(default: _Operation) -> _Operation:
        return parsed if isinstance(parsed, type(default)) else default

    parsed = target.step.operation if target.step else None
    if target.effect is Effect.REMOVE:  # the source of a move has gone with the move
        return None if isinstance(parsed, ops.Move) else parsed_or(ops.Remove())._replace(recursive=target.recursive)
    if target.effect is Effect.MKDIR:
        return parsed_or(ops.MakeDirectory(parents=True))
    if target.effect is Effect.METADATA:
        return parsed_or(ops.SetMetadata())._replace(recursive=target.recursive)
    if target.into:
        transfer = parsed if isinstance(parsed, ops.Transfer) else ops.Copy(parents=True, recursive=True)
        return transfer._replace(sources=target.into)
    if target.mtime_only:
        return parsed_or(ops.Touch(parents=True))
    write = parsed_or(ops.Write())
    return write._replace(
        data=_data(world, target), append=target.payload.kind is PayloadKind.APPEND, parents=write.create
    )


def _data(world: TreeWorld, target: FileTarget) -> content.Content:
    payload = target.payload
    if payload.content is not None:
        return payload.content
    if payload.sources and payload.kind is not PayloadKind.NONE:
        return content.concatenate(*(world.content(world.absolute(path, target.cwd)) for path in payload.sources))
    return content.of(None if payload.kind is PayloadKind.NONE else payload.text)


def _unplaced(world: TreeWorld, target: FileTarget | ReadTarget) -> Unknown | None:
    """The unknown for a target whose directory is lost, or whose path is still a pattern."""
    path: values.Value = target.path
    if isinstance(target, FileTarget) and target.step and target.step.unexpanded:
        start = re.split(r"[*?\[(]", target.path)[0]
        path = values.UNKNOWN if start.startswith("~") else values.concat(start, values.Hole.ANY)
    elif target.cwd is not None or target.path.startswith("/"):
        return None
    from commandmod.shell.access import DELETE, METADATA, READ, WRITE  # it brings the parser with it

    accesses = READ
    if isinstance(target, FileTarget):
        accesses = {Effect.REMOVE: DELETE, Effect.METADATA: METADATA}.get(target.effect, WRITE)
    whole = values.below(values.UNKNOWN if target.cwd is None else world.absolute(target.cwd), path)
    unknown = UnknownTarget(world.anchor(whole), accesses, recursive=True)
    return Unknown(UnknownKind.TARGET, f"where {target.path} lies is not known", target.span, unknown)
