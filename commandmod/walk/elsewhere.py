"""Code that runs on another machine or in a container. It is walked as any other, in a new shell that has no tree."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.actions import Action, ActionKind, Does
from commandmod.model.causes import Cause
from commandmod.model.event import Span, UnknownTarget
from commandmod.model.values import Outcome, Value
from commandmod.shell.context import Context, Machine
from commandmod.shell.directory import Directory
from commandmod.shell.scope import Scope, Source
from commandmod.shell.state import State
from commandmod.shell.streams import Pipe
from commandmod.shell.variables import Variable
from commandmod.world.blind import BlindWorld
from commandmod.world.protocols import Handle

_ACCESSES = {"delete": Does.DELETE, "modify": Does.MODIFY, "create": Does.CREATE, "metadata": Does.MODIFY}


def run_elsewhere(context: Context, machine: Machine, command: Value | list[Value], here: State, span: Span) -> None:
    name = values.show(machine.name)
    there = State(Scope(Directory(machine.cwd, machine.cwd), {}), _RemoteWorld(context, name), certain=here.certain)
    there.scope.variables.update({key: Variable((value,), "x") for key, value in machine.env.items()})
    pipe = there.scope.descriptors[0] = Pipe()
    there.pipes[pipe], pipe.writer = machine.stdin, context.frame.run.feeder
    source = Source(span, machine=name)
    with context.entering(source=source, piped=range(0), divided=True, shell="bash", tools="gnu"):
        if isinstance(command, list):
            context.execute(command, there, span, builtins=False)
        else:
            context.run_shell(command, there, source, ("sh",), {})


def unknown_file(machine: str, target: UnknownTarget, span: Span, cause: Cause) -> Action:
    """What is known of a file there whose path is partly unknown."""
    does = next((does for access, does in _ACCESSES.items() if access in target.accesses), Does.READ)
    path = values.drop_prefix(target.path, 2) if values.prefix(target.path).startswith("./") else target.path
    subject = values.concat(machine, ":", path)
    return Action(ActionKind.REMOTE_FILE, does, subject, False, span, cause=cause, sweep=target.recursive)


class _RemoteWorld(BlindWorld):
    """Reports each step as an action."""

    def __init__(self, context: Context, machine: str) -> None:
        super().__init__()
        self._context, self._machine = context, machine

    def open(self, step: ops.Step) -> tuple[Outcome, Handle]:
        recursive = isinstance(step.operation, ops.Remove | ops.SetMetadata) and step.operation.recursive
        for does, path in _touched(step) if step.cwd else ():  # with no directory it is an `unknown_file`
            if not path.startswith("~"):
                path = posixpath.normpath(posixpath.join(step.cwd or "", path))
            sweep = recursive or step.discard or (step.unexpanded and any(each in path for each in "*?["))
            subject = f"{self._machine}:{path}"
            action = Action(ActionKind.REMOTE_FILE, does, subject, step.certain, step.span, "", step.cause, sweep)
            self._context.act(action)
        return super().open(step)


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
