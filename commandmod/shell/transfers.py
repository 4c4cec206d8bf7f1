"""Copies, moves and links, any side of which may be partly unknown."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.event import Effect, Payload, PayloadKind, ReadTarget
from commandmod.model.manner import PLAIN, Manner
from commandmod.model.values import Outcome, Partial, Value
from commandmod.shell import streams
from commandmod.shell.access import CREATE, DELETE, READ, WRITE, Access
from commandmod.world.protocols import Kind


class Transfers(Access):
    __slots__ = ()

    def symlink(self, path: Value, points_to: Value, *, manner: Manner = PLAIN) -> Outcome:
        """Make a link at just this path, in place of any file there."""
        return self.transfer([points_to], path, manner._replace(transfer="symlink", destination="name"))

    def transfer(self, sources: Sequence[Value], destination: Value, manner: Manner = PLAIN) -> Outcome:
        """Copy, move or link, as the manner says; the destination may be a directory that they land in."""
        if manner.transfer == "copy" and streams.named(destination, self.state.scope.descriptors):
            return values.all_succeed(self.write(destination, self.read(source)) for source in sources)
        several = sum(not (isinstance(each, Partial) and each.repeats) for each in sources) > 1
        manner = manner._replace(destination="directory" if several else manner.destination)
        if not self._is_known(destination):
            for source in sources:
                self._from_known_or_not(source, manner)
                self._to_unknown(source, destination, manner)
            return None
        known = [source for source in sources if self._is_known(source, link_text=manner.transfer == "symlink")]
        outcomes = [self._between_known(known, destination, manner)] if known else []
        taken = set(known)
        outcomes += (self._from_unknown(source, destination, manner) for source in sources if source not in taken)
        return values.all_succeed(outcomes)

    def _is_known(self, path: Value, *, link_text: bool = False) -> bool:
        text = path if isinstance(path, str) else path.written
        if text is None or link_text:
            return text is not None
        if text in ("/dev/null", "/dev/stdin") or text.startswith("/dev/fd/"):
            return False
        return self.world.blind or isinstance(self.cwd.physical, str) or text.startswith("/")

    def _between_known(self, sources: Sequence[Value], destination: Value, manner: Manner) -> Outcome:
        names = tuple(map(values.show, sources))
        if manner.transfer == "copy":
            for source in sources:
                if (name := self._text(source, READ, recursive=manner.directories)) is not None:
                    cwd, follows = values.known(self.cwd.physical), manner.dereference == "always"
                    self.world.read(
                        ReadTarget(name, cwd, manner.directories, self.span, follows=follows, cause=self.cause(source))
                    )
        text = self._text(destination, WRITE, recursive=True)
        if text is None:
            return None
        if any(isinstance(source, Partial) for source in sources):
            manner = manner._replace(unexpanded=True)
        carried = manner.transfer in ("copy", "move")
        payload = Payload(PayloadKind.COPY_OF, sources=names) if carried and len(names) == 1 else Payload()
        effect = Effect.WRITE if carried else Effect.LINK
        outcome = self.world.apply(self._target(destination, text, effect, manner, payload, into=names))
        for source in sources if manner.transfer == "move" else ():
            self.remove(source, recursive=True, manner=Manner(moved=True, optional=manner.optional))
        return outcome

    def _from_known_or_not(self, source: Value, manner: Manner) -> None:
        if manner.transfer == "move":
            self.keep(source)
            self.remove(source, recursive=True, manner=Manner(optional=True))
        elif manner.transfer == "copy" and manner.directories:
            self.read_tree(source)
        elif manner.transfer == "copy":
            self.read(source)

    def _from_unknown(self, source: Value, destination: Value, manner: Manner) -> Outcome:
        there = self.stat(destination)
        into = manner.destination != "name" and there.kind is Kind.DIRECTORY and not there.disputed
        if manner.transfer == "copy" and not there.disputed and streams.named(source, self.state.scope.descriptors):
            path = values.below(destination, values.basename(source)) if into else destination
            dangling = self.stat(path, follow=False).is_a(Kind.SYMLINK) and self.stat(path).exists is False
            if dangling and not (manner.replace or manner.backup):  # cp does not write through such a link
                return False
            return self.write(path, self.read(source), manner=manner)
        if manner.transfer == "move":
            self.unknown_target(source, DELETE, recursive=True)
        elif manner.transfer == "copy":
            self.unknown_target(source, READ, recursive=manner.directories)
        if not into and manner.destination != "directory":
            replace = manner.transfer != "copy"
            self.write(destination, None, manner=manner._replace(optional=True, replace=replace))
        if into or manner.transfer != "copy" or manner.directories or not there.sure:
            self._to_unknown(source, destination, manner, itself=not into)
        return None

    def _to_unknown(self, source: Value, destination: Value, manner: Manner, *, itself: bool = True) -> None:
        accesses = WRITE if manner.existing in ("overwrite", "maybe") else CREATE
        info = self.stat(source)
        plain = info.kind is Kind.FILE
        recursive = not plain and (manner.directories or manner.transfer != "copy")
        data = self.peek(source) if plain and manner.transfer in ("copy", "move") else None
        if itself and manner.destination != "directory" and not (values.suffix(destination).endswith("/") and plain):
            self.unknown_target(destination, accesses, recursive=recursive, data=data)
        if manner.destination != "name":
            name = values.single(source) if manner.full_path else values.basename(source)
            folder = values.single(destination)
            landing = values.concat(folder, "" if values.suffix(folder).endswith("/") else "/", name)
            self.unknown_target(landing, accesses, recursive=recursive, data=data)
