"""Code that runs on another machine or in a container. It is walked as any other, in a new shell that has no tree."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from attrs import evolve

from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.actions import Action, ActionKind, Does
from commandmod.model.causes import Cause, Origin
from commandmod.model.event import Span, UnknownTarget
from commandmod.model.flows import Spot
from commandmod.model.values import Outcome, Value
from commandmod.shell.context import Context, Machine
from commandmod.shell.directory import Directory
from commandmod.shell.scope import Scope, Source
from commandmod.shell.state import State
from commandmod.shell.streams import Pipe
from commandmod.shell.variables import Variable
from commandmod.walk.mounts import Mounts
from commandmod.world.blind import BlindWorld
from commandmod.world.protocols import Handle

_ACCESSES = {"delete": Does.DELETE, "modify": Does.MODIFY, "create": Does.CREATE, "metadata": Does.MODIFY}
_DISCARDING = frozenset("reset clean restore checkout switch checkout-index read-tree".split())
# What these remove lives on under another name, or in their input.
_KEEPING = frozenset("mv patch gzip gunzip bzip2 bunzip2 xz unxz zstd tar zip".split())
_DISK = re.compile(r"/dev/(?:[shv]d|xvd|nvme|mmcblk|md|dm-|r?disk|mapper/)")


def run_elsewhere(context: Context, machine: Machine, command: Value | list[Value], here: State, span: Span) -> None:
    world = RemoteWorld(context, machine)
    there = State(Scope(Directory(machine.cwd, machine.cwd), {}), world, certain=here.certain)
    there.scope.variables.update({key: Variable((value,), "x") for key, value in machine.env.items()})
    pipe = there.scope.descriptors[0] = Pipe()
    there.pipes[pipe], pipe.writer = machine.stdin, context.frame.run.feeder
    output = there.scope.descriptors[1] = Pipe()
    context.flows.add([output], Spot("output", context.frame.run))
    source = Source(span, machine=values.show(machine.name))
    with context.entering(
        source=source, piped=range(0), divided=True, contained=machine.contained, shell="bash", tools="gnu"
    ):
        if isinstance(command, list):
            context.execute(command, there, span, builtins=False)
        else:
            context.run_shell(command, there, source, ("sh",), {})
    world.mounts.carry_over(context, here, span)


class RemoteWorld(BlindWorld):
    """Reports each step as an action, unless it is on a file that this machine shares."""

    def __init__(self, context: Context, machine: Machine) -> None:
        super().__init__()
        self._context, self._machine = context, machine
        self.mounts = Mounts(machine.mounts)

    def open(self, step: ops.Step) -> tuple[Outcome, Handle]:
        if step.cwd or step.path.startswith("~"):  # with no directory it comes to `unknown_file`
            self.mounts.note_step(step)
            self._report(step)
        return super().open(step)

    def unknown_file(self, target: UnknownTarget, span: Span, cause: Cause) -> None:
        """What is known of a file there whose path is partly unknown."""
        self.mounts.note_unknown(target, cause)
        does = next((does for access, does in _ACCESSES.items() if access in target.accesses), Does.READ)
        path = posixpath.normpath(target.path) if isinstance(target.path, str) else target.path
        path = values.drop_prefix(path, 2) if values.prefix(path).startswith("./") else path
        sweep = target.recursive or (cause.word.origin in (Origin.GLOB, Origin.LISTING) and path != values.UNKNOWN)
        action = Action(ActionKind.REMOTE_FILE, does, path, False, span, cause=cause, sweep=sweep)
        self._act(action, self._lost(action))

    def _report(self, step: ops.Step) -> None:
        operation = step.operation
        recursive = isinstance(operation, ops.Remove | ops.SetMetadata) and operation.recursive
        for does, path in _touched(step):
            path = posixpath.normpath(path if path.startswith("~") else posixpath.join(step.cwd or "", path))
            sweep = recursive or step.discard or (step.unexpanded and any(each in path for each in "*?["))
            action = Action(ActionKind.REMOTE_FILE, does, path, step.certain, step.span, "", step.cause, sweep)
            erases = isinstance(operation, ops.Write | ops.Copy) and _DISK.match(path)
            self._act(action, "the data" if erases else self._lost(action))

    def _lost(self, action: Action) -> str:
        if not (action.sweep and action.does is Does.DELETE):
            return ""
        for doer in self._context.producers([action.cause.run])[:1]:
            if doer.bin == "git":
                return "the uncommitted work" if _DISCARDING & set(doer.argv) and "stash" not in doer.argv else ""
            if doer.bin in _KEEPING:
                return ""
        return "the files"

    def _act(self, on_path: Action, lost: str) -> None:
        subject = self.mounts.place(self._machine, on_path.subject)
        if subject is not None:
            loss = f"{lost} at {values.show(subject)}" if lost else ""
            self._context.act(evolve(on_path, subject=subject, loss=loss))


def _touched(step: ops.Step) -> Iterator[tuple[Does, str]]:
    """With no tree we can't tell whether a file is new, so a write is a `modify`."""
    match step.operation:
        case ops.Read():
            yield Does.READ, step.path
        case ops.Remove():
            yield Does.DELETE, step.path
        case ops.MakeDirectory() | ops.Link():
            yield Does.CREATE, step.path
        case ops.Move(sources=sources):
            yield from ((Does.MODIFY, path) for path in (*sources, step.path))
        case _:
            yield Does.MODIFY, step.path
