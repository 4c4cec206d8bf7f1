"""The ways into `filemod`: from a line, from a parsed line, and from ready-made targets."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping

from attrs import evolve

from commandmod.model import limits, values
from commandmod.model.event import (
    CommandEvent,
    Effect,
    FileTarget,
    Found,
    PayloadKind,
    ReadTarget,
    Unknown,
    UnknownKind,
    UnknownTarget,
)
from commandmod.model.faults import failure
from commandmod.model.manner import PLAIN, Manner
from commandmod.programs.declaration import Program
from filemod.forecast.aftermath import TreeAftermath
from filemod.forecast.world import TreeWorld
from filemod.model import Forecast
from filemod.sources.budget import Budget
from filemod.sources.disk import DISK
from filemod.tree.ledger import Ledger
from filemod.tree.original import Original
from filemod.tree.overlay import Overlay

Path = str | os.PathLike[str]
_BELIEVED = ("HOME", "TMPDIR", "USER")
_RAISING_RIGHTS = frozenset({"sudo", "doas", "su", "runuser"})
# A target that comes without a manner is taken to work, as a file tool's does.
_READY_MADE = Manner(parents=True, directories=True)


def resolve(
    event: CommandEvent, cwd: Path, *, root: Path | None = None, env: Mapping[str, str] | None = None
) -> Forecast:
    """What the line will do if it starts in `cwd`. Reads the tree, and never writes.

    Paths are reported from `root`: by default the git top level, or else `cwd`.
    Of `env`, by default this process's, only HOME, TMPDIR and USER are believed.
    """
    if not isinstance(event, CommandEvent):
        raise TypeError(f"resolve takes what commandmod.parse returns, not {type(event).__name__}")
    world = _world(cwd, root, env, strict=event.strict, withhold=None, seconds=None)
    found = _read(event.raw, world, event.programs, strict=event.strict, cross_check=event.cross_check)
    world.overlay.disk.finish()
    return _forecast(world, found)


def forecast(
    line: str,
    cwd: Path,
    *,
    root: Path | None = None,
    env: Mapping[str, str] | None = None,
    programs: Iterable[Program] = (),
    strict: bool = False,
    cross_check: bool = False,
    withhold: Callable[[str], bool] | None = None,
    seconds: float | None = None,
) -> Forecast:
    """`resolve` in one pass, for the guard: the deadline also covers what is listed later.

    `root` must be physical. The bytes of a file whose location `withhold` accepts are unknown.
    """
    world = _world(cwd, root, env, strict=strict, withhold=withhold, seconds=seconds, root_is_physical=True)
    return _forecast(world, _read(line, world, tuple(programs), strict=strict, cross_check=cross_check))


def resolve_targets(
    targets: Iterable[FileTarget],
    cwd: Path,
    *,
    root: Path | None = None,
    env: Mapping[str, str] | None = None,
    reads: Iterable[ReadTarget] = (),
    withhold: Callable[[str], bool] | None = None,
) -> Forecast:
    """`resolve` for targets that come from no line, such as a file tool's. Missing directories are made."""
    steps: list[FileTarget | ReadTarget] = [*reads, *map(_well_formed, targets)]
    world = _world(cwd, root, env, strict=False, withhold=withhold, seconds=None)
    unknowns = []
    try:
        for target in steps:
            if unknown := _unplaced(world, target):
                unknowns.append(unknown)
            elif isinstance(target, ReadTarget):
                world.read(target)
            else:
                world.apply(evolve(target, manner=_READY_MADE) if target.manner is PLAIN else target)
    except Exception as error:  # what was found so far still counts
        unknowns.append(failure(error, ""))
    world.overlay.disk.finish()
    return _forecast(world, Found(unknowns=tuple(unknowns)))


def _read(line: str, world: TreeWorld, programs: tuple[Program, ...], *, strict: bool, cross_check: bool) -> Found:
    from commandmod.parsing import read  # a file tool's call needs no parser

    return read(line, world, programs, strict=strict, cross_check=cross_check)


def _well_formed(target: FileTarget) -> FileTarget:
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


def _paths(paths: Iterable[Path]) -> tuple[str, ...]:
    return (paths,) if isinstance(paths, str) else tuple(os.fspath(each) for each in paths)


def _unplaced(world: TreeWorld, target: FileTarget | ReadTarget) -> Unknown | None:
    """The unknown for a target whose directory is lost, or whose path is still a pattern."""
    path: values.Value = target.path
    unexpanded = isinstance(target, FileTarget) and target.manner.unexpanded
    if unexpanded:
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


def _world(
    cwd: Path,
    root: Path | None,
    env: Mapping[str, str] | None,
    *,
    strict: bool,
    withhold: Callable[[str], bool] | None,
    seconds: float | None,
    root_is_physical: bool = False,
) -> TreeWorld:
    logical = os.path.abspath(cwd)
    start = logical if root_is_physical and logical == root else os.path.realpath(cwd)
    if logical != start and os.path.realpath(logical) != start:
        logical = start
    if root is None:
        from filemod.git import find_top_level

        root = find_top_level(start) or start
    ledger = Ledger(os.fspath(root) if root_is_physical or root == start else os.path.realpath(root))
    present = os.path.isdir(start)
    budget = Budget(limits.SECONDS if seconds is None else seconds)
    overlay = Overlay(Original(DISK, budget, withhold, start if present else ""))
    overlay.disturbed = not present  # the line does run somewhere, so its steps must not all just fail
    environment = {name: (os.environ if env is None else env).get(name) for name in _BELIEVED}
    return TreeWorld(overlay, ledger, start, logical, environment, strict=strict)


def _forecast(world: TreeWorld, found: Found) -> Forecast:
    invocations, unknowns, actions, omissions = found
    ledger = world.ledger
    steps = ledger.steps
    if ledger.temporary:
        from filemod.forecast import stand_ins

        steps, unknowns = [*stand_ins.honest_steps(ledger)], (*unknowns, *stand_ins.unknown_names(ledger))
    world.overlay.disk.outranked = any(each.bin in _RAISING_RIGHTS and each.reached for each in invocations)
    aftermath = TreeAftermath(world.overlay.disk, ledger)
    reads = tuple(ledger.reads.values())
    return Forecast(
        invocations,
        tuple(steps),
        reads,
        (*unknowns, *ledger.unknowns),
        ledger.root,
        world.start,
        aftermath,
        actions,
        omissions,
        ledger.cut_short,
    )
