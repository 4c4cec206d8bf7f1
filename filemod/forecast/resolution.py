"""The ways into `filemod`: from a line, from a parsed line, and from ready-made targets."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from attrs import evolve

from commandmod.model import limits
from commandmod.model.event import CommandEvent, Failing, FileTarget, Found, ReadTarget, UnknownKind
from commandmod.model.faults import failure
from commandmod.model.flows import Flows, may_have_secrets
from commandmod.model.once import once
from commandmod.model.platform import DEFAULT, Platform
from commandmod.programs.declaration import Program
from filemod.forecast.before_and_after import TreeBeforeAndAfter
from filemod.forecast.world import TreeWorld
from filemod.model import Change, Forecast
from filemod.sources.budget import Budget
from filemod.sources.disk import DISK
from filemod.tree.ledger import Ledger
from filemod.tree.original import Original
from filemod.tree.overlay import Overlay

Path = str | os.PathLike[str]
if TYPE_CHECKING:
    from commandmod.walk.kept_shell import KeptShell
    from filemod.forecast.exposure import FileFlows

_BELIEVED = ("HOME", "TMPDIR", "USER")
_RAISING_RIGHTS = frozenset({"sudo", "doas", "su", "runuser"})


def resolve(
    event: CommandEvent, cwd: Path, *, root: Path | None = None, env: Mapping[str, str] | None = None
) -> Forecast:
    """What the line will do if it starts in `cwd`. Reads the tree, and never writes.

    Paths are reported from `root`: by default the git top level, or else `cwd`.
    Of `env`, by default this process's, only HOME, TMPDIR and USER are believed. PATH says where programs come from.
    """
    if not isinstance(event, CommandEvent):
        raise TypeError(f"resolve takes what commandmod.parse returns, not {type(event).__name__}")
    world = _world(cwd, root, env, strict=event.strict, withhold=None, seconds=None)
    found = _read(event.raw, world, event.programs, DEFAULT, strict=event.strict, cross_check=event.cross_check)
    world.overlay.original.finish()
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
    failing: Failing | None = None,
    platform: Platform = DEFAULT,
    kept: KeptShell | None = None,
    disturbed: bool = False,
) -> Forecast:
    """`resolve` in one pass, for the guard: the deadline also covers what is listed later.

    `root` must be physical. The bytes of a file whose location `withhold` accepts are unknown.
    `disturbed` supposes that the tree changes before the line starts, so that any test of it may go either way.
    """
    declared = tuple(programs)

    def on(platform: Platform, seconds: float | None) -> Forecast:
        world = _world(cwd, root, env, strict=strict, withhold=withhold, seconds=seconds, root_is_physical=True)
        world.overlay.disturbed |= disturbed
        found = _read(
            line, world, declared, platform, strict=strict, cross_check=cross_check, kept=kept, failing=failing
        )
        if kept:
            kept.forget_names([os.path.basename(path) for path in world.ledger.temporary])
        return _forecast(world, found, line, os.environ if env is None else env)

    if len(platform.shells) == 1:
        return on(platform, seconds)
    # Most lines do the same in either shell, and are then as certain as in one.
    whole = limits.SECONDS if seconds is None else seconds
    first, second = (on(platform._replace(shells=(shell,)), whole / 3) for shell in platform.shells)
    if not _agree(first, second):
        return on(platform, whole / 2)
    first.tree.extend(whole / 2)
    return first


def _agree(first: Forecast, second: Forecast) -> bool:
    if first != second or any(each.kind is UnknownKind.LIMIT for each in first.unknowns):
        return False
    try:
        return all(_written(one) == _written(other) for one, other in zip(first.steps, second.steps, strict=True))
    except Exception:  # content is lazy; the walk of both meets the limit or the fault again, and reports it
        return False


def _written(step: Change) -> bytes | None:
    return None if step.data is None else step.data.read()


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
    from filemod.forecast.targets import carry_out, well_formed

    steps: list[FileTarget | ReadTarget] = [*reads, *map(well_formed, targets)]
    world = _world(cwd, root, env, strict=False, withhold=withhold, seconds=None)
    unknowns = []
    try:
        for target in steps:
            carry_out(world, target)
    except Exception as error:  # what was found so far still counts
        unknowns.append(failure(error, ""))
    world.overlay.original.finish()
    return _forecast(world, Found(unknowns=tuple(unknowns)))


def _read(line: str, world: TreeWorld, programs: tuple[Program, ...], platform: Platform, **options: Any) -> Found:
    from commandmod.parsing import read  # a file tool's call needs no parser

    return read(line, world, programs, platform, **options)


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
    env = os.environ if env is None else env
    environment = {name: env.get(name) for name in _BELIEVED}
    return TreeWorld(overlay, ledger, start, logical, environment, strict=strict, inherited=env)


def _forecast(world: TreeWorld, found: Found, line: str = "", env: Collection[str] = ()) -> Forecast:
    invocations, unknowns, actions, omissions, left_out, flows, outcome = found
    if any(each.loss for each in actions):
        from filemod.forecast.elsewhere import weighed

        actions = tuple(map(weighed, actions))
    ledger = world.ledger
    steps = ledger.steps
    if ledger.temporary:
        from filemod.forecast import temporary_names

        steps, unknowns = [*temporary_names.honest_steps(ledger)], (*unknowns, *temporary_names.unknown_names(ledger))
    if unknowns and ledger.carried:
        from filemod.forecast.unknown_entries import carried

        unknowns = (*unknowns, *carried(unknowns, ledger))
    world.overlay.original.privileged = any(each.bin in _RAISING_RIGHTS and each.reached for each in invocations)
    tree = TreeBeforeAndAfter(world.overlay.original, ledger)
    if steps and any(each.kept_in for each in actions):
        from filemod.forecast.dropped_commits import with_removed_work

        actions = with_removed_work(actions, steps, invocations, tree, ledger.root)
    reads = tuple(ledger.reads.values())
    forecast = Forecast(
        invocations,
        tuple(steps),
        reads,
        (*unknowns, *ledger.unknowns),
        ledger.root,
        world.start,
        tree,
        actions,
        omissions,
        ledger.cut_short,
        left_out,
        ledger.listed,
        ledger.idle,
        flows,
        outcome=outcome,
    )
    return _with_secrets(forecast, flows, world.overlay.original.withhold, line, env) if flows else forecast


def _with_secrets(
    forecast: Forecast, flows: Flows, guards: Callable[[str], bool] | None, line: str, env: Collection[str]
) -> Forecast:
    """`guards` tells the files that hold secrets."""

    @once
    def followed() -> FileFlows:
        from filemod.forecast.exposure import FileFlows

        return FileFlows(forecast, flows)

    actions, unknowns = forecast.actions, forecast.unknowns
    try:
        files = guards and (flows.stagings or any(guards(each.location) for each in forecast.reads if not each.search))
        if files or may_have_secrets(flows, forecast.invocations):
            actions += (*dict.fromkeys(followed().secret_actions(guards, env)),)
    except Exception as error:
        unknowns += (failure(error, line),)
    return evolve(forecast, actions=actions, unknowns=unknowns, exposures=lambda *read: followed().exposures(*read))
