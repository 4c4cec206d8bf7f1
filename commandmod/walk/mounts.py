"""Maps what a container does in a mounted folder back to this machine's files.

All of it is only possible, since the image decides what a program's name means and where it starts.
"""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from commandmod.expansion import globbing
from commandmod.expansion.pieces import QUOTED, WRITTEN, ExpansionError
from commandmod.globs import patterns
from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.causes import Cause
from commandmod.model.event import Span, UnknownTarget
from commandmod.model.values import Value
from commandmod.shell.access import READ, WRITE, Access
from commandmod.shell.context import Context, Machine, Mount
from commandmod.shell.state import State
from commandmod.world.protocols import Kind


class Mounts:
    def __init__(self, mounts: Sequence[Mount]) -> None:
        self._mounts = sorted(mounts, key=lambda each: -len(each.inside))  # an inner one hides an outer one
        self._noted: list[tuple[ops.Step | UnknownTarget, Cause]] = []

    def place(self, machine: Machine, path: Value) -> Value | None:
        """As `machine:path`. None for a file of this machine, and for one that goes with a new container."""
        mount, rest = self._find(path)
        if mount is None:
            return None if machine.new else values.concat(machine.name, ":", path)
        return values.concat(mount.source, ":", rest or "/") if mount.is_volume and mount.writable else None

    def note_step(self, step: ops.Step) -> None:
        if self._mounts:
            self._noted.append((step, step.cause))

    def note_unknown(self, target: UnknownTarget, cause: Cause) -> None:
        if self._mounts:
            self._noted.append((target, cause))

    def carry_over(self, context: Context, here: State, span: Span) -> None:
        """Do here what was noted there."""
        for noted, cause in self._noted:
            access = Access(context, here, span)
            access.own_run, access.guessing = cause.run, True
            if isinstance(noted, ops.Step):
                for path in self._paths(access, noted, noted.path, writing=not isinstance(noted.operation, ops.Read)):
                    access.traces = {values.single(path): cause.word}
                    self._repeat(access, noted, path)
                if isinstance(noted.operation, ops.Move) and not self._paths(access, noted, noted.path):
                    self._move_out(access, noted, noted.operation)
            elif folder := self._folder(noted.path, writing=noted.accesses != READ):
                access.unknown_target(values.concat(*folder), noted.accesses, recursive=noted.recursive)

    def _repeat(self, access: Access, step: ops.Step, path: Value) -> None:
        match step.operation:
            case ops.Read(recursive=True, search=search):
                access.read_tree(path, search=search)
            case ops.Read():
                access.read(path)
            case ops.Write(append=append, create=create, existing=existing):
                access.write(path, None, append=append, create=create, existing=existing, discard=step.discard)
            case ops.Touch(create=create):
                access.touch(path, create=create)
            case ops.SetMetadata(recursive=recursive, mode=mode):
                access.change_metadata(path, recursive=recursive, mode=mode)
            case ops.Remove(recursive=recursive, empty_directory=empty):
                access.remove(path, recursive=recursive, missing_ok=True, empty_directory=empty, discard=step.discard)
            case ops.MakeDirectory(parents=parents):
                access.mkdir(path, parents=parents)
            case ops.Link(symbolic=True, sources=sources) as how:
                access.transfer(sources, path, how)
            case ops.Copy(sources=sources) | ops.Move(sources=sources) | ops.Link(sources=sources) as how:
                for source in sources:
                    if shared := self._paths(access, step, source, writing=isinstance(how, ops.Move)):
                        access.transfer(shared, path, how)
                    else:
                        _arrive(access, posixpath.basename(source), path, how)

    def _move_out(self, access: Access, step: ops.Step, move: ops.Move) -> None:
        for source in move.sources:
            for path in self._paths(access, step, source):
                access.remove(path, recursive=True)

    def _paths(self, access: Access, step: ops.Step, path: str, *, writing: bool = True) -> list[Value]:
        """What a path of the step is here."""
        found = self._folder(posixpath.normpath(posixpath.join(step.cwd or "", path)), writing=writing)
        if found is None or path.startswith("~"):
            return []
        if not step.unexpanded:
            return [values.concat(*found)]
        try:
            return globbing.expand([(found[0], QUOTED), (found[1], WRITTEN)], values.concat(*found), access.state)
        except ExpansionError:
            return []

    def _folder(self, path: Value, *, writing: bool) -> tuple[Value, Value] | None:
        """The folder here that a path lies in, and the rest of the path."""
        mount, rest = self._find(path)
        if mount is None or mount.is_volume or (writing and not mount.writable):
            return None
        return mount.source, rest

    def _find(self, path: Value) -> tuple[Mount | None, Value]:
        start = values.prefix(path)
        if not start.startswith("/"):  # an image mostly starts in the folder that it is meant to be given
            outermost = next((each for each in reversed(self._mounts) if not each.is_volume), None)
            return outermost, "" if path == "." else values.concat("/", path)
        for mount in self._mounts:
            if path == mount.inside or start.startswith(f"{mount.inside}/"):
                return mount, values.drop_prefix(path, len(mount.inside))
        return None, path


def _arrive(access: Access, name: str, path: Value, how: ops.Transfer) -> None:
    """One of the container's own files is copied or moved here."""
    if how.destination != "name" and access.stat(path).kind is Kind.DIRECTORY:
        path = values.concat(path, "/", patterns.name_shape(name))
    if isinstance(how, ops.Move) or how.recursive:
        access.unknown_target(path, WRITE, recursive=True)
    else:
        access.write(path, None, existing=how.existing)
