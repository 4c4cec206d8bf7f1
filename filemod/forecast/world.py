"""The world that is backed by the tree. Each step is applied to the overlay, so later steps see earlier ones."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self, cast

from attrs import evolve

from commandmod.model import content, values
from commandmod.model import operations as ops
from commandmod.model.once import once
from commandmod.model.paths import child, within
from commandmod.model.platform import Tools
from commandmod.model.values import Outcome, Value
from commandmod.world.protocols import Handle, Kind
from filemod.edits import reads
from filemod.model import Attempt
from filemod.sources.disk import is_there, temporary_folders
from filemod.tree.ledger import Kept, Ledger, Returned, Way, Write
from filemod.tree.overlay import Overlay
from filemod.tree.view import TreeView

if TYPE_CHECKING:
    from filemod.git.repository import GitRepository


class TreeWorld(TreeView):
    blind = False

    def __init__(
        self,
        overlay: Overlay,
        ledger: Ledger,
        start: str,
        logical_start: str,
        environment: Mapping[str, str | None],
        *,
        strict: bool,
        inherited: Mapping[str, str],
    ) -> None:
        super().__init__(overlay, ledger, start, strict=strict)
        self.logical_start, self.environment = logical_start, environment
        self.inherited, self._search_path = inherited, inherited.get("PATH", os.defpath).split(":")
        # Shared by all forks.
        self._makers: dict[tuple[str, ...], tuple[Tools, ...]] = {}
        self._repositories: dict[str, GitRepository | None] = {}
        self._vetted: dict[str, bool] = {}
        self._temporary = once(
            lambda: tuple(f"{each}/" for each in temporary_folders(environment.get("TMPDIR"), environment.get("HOME")))
        )

    # Effects

    def apply(self, step: ops.Step) -> Outcome:
        operation = step.operation
        if isinstance(operation, ops.Read):
            return reads.read(self, step, operation)[0]
        with self._attempting(step):
            return self._change(step, operation)

    def _change(self, step: ops.Step, operation: ops.Edit) -> Outcome:
        from filemod.edits import base, folders, removal  # most lines only read

        self.tick()
        edit = base.Edit(self, step)
        match operation:
            case ops.Remove():
                return removal.remove(edit, operation)
            case ops.MakeDirectory():
                return folders.make_directory(edit, operation)
            case ops.SetMetadata():
                return folders.change_metadata(edit, operation)
            case ops.Write():
                return self.open(step)[0]
            case ops.Touch():
                from filemod.edits.writing import touch

                return touch(edit, operation)
            case ops.Copy() | ops.Move() | ops.Link():
                from filemod.edits.transfers import transfer

                return transfer(edit, operation)

    def open(self, step: ops.Step) -> tuple[Outcome, Handle]:
        if isinstance(step.operation, ops.Read):
            return reads.read(self, step, step.operation)
        from filemod.edits import base, writing

        edit = base.Edit(self, step)
        with self._attempting(step):
            return writing.open_file(edit, cast(ops.Write, step.operation), edit.path)

    @contextmanager
    def _attempting(self, step: ops.Step) -> Iterator[None]:
        count = len(self.ledger.steps)
        yield
        if len(self.ledger.steps) == count:
            paths = (step.path, *(step.operation.sources if isinstance(step.operation, ops.Move) else ()))
            self.ledger.idle += (Attempt(self.absolute(path, step.cwd), step.span, step.cause) for path in paths)

    def keep(self, path: str, takes: Callable[[str], bool] | None = None) -> None:
        location = self.overlay.find(self.absolute(path), follow=False).guess
        self.ledger.kept.append(Kept(len(self.ledger.steps), location, takes, self.current_way()))

    def take_back(self, path: str) -> None:
        ledger, location = self.ledger, self.overlay.find(self.absolute(path), follow=False).guess
        ledger.returned.append(Returned(len(ledger.steps), location, len(ledger.kept), self.current_way()))

    def disturb(self) -> None:
        self.overlay.disturbed, self.overlay.settled = True, frozenset()

    # Questions

    def anchor(self, path: Value) -> Value:
        if isinstance(path, str):
            return self.overlay.find(self.absolute(path), follow=True).guess
        folder, slash, _ = path.prefix.rpartition("/")
        if not path.prefix.startswith("/"):
            return path
        physical = self.overlay.find(folder + slash, follow=True).guess
        return values.concat(physical.rstrip("/"), values.drop_prefix(path, len(folder)))

    def presume(self, outcome: Outcome) -> Outcome:
        return outcome

    def temporary(self, directory: str, template: str) -> str | None:
        folder = self.overlay.find(self.absolute(directory), follow=True).guess
        if not self._is_temporary(folder):
            return None
        random = re.search("X{3,}(?=[^X]*$)", template)
        while random:
            name = str(len(self.ledger.temporary)).rjust(len(random[0]), "X")
            path = child(folder, template[: random.start()] + name + template[random.end() :])
            self.ledger.temporary.append(path)
            if self.overlay.at(path) is None:
                return path
        return None

    def repository(self, directory: str) -> GitRepository | None:
        from filemod.git import find_top_level, open_repository

        top = directory if directory in self._repositories else find_top_level(directory)
        if top is not None and top not in self._repositories:
            self._repositories[top] = open_repository(top, self.tick)
        return self._repositories[top] if top is not None else None

    def vetted(self, path: str) -> bool:
        if path not in self._vetted:
            if within(path, self.ledger.root):
                repository = self.repository(os.path.dirname(path))
                self._vetted[path] = repository is not None and repository.is_pristine(path)
            else:
                self._vetted[path] = not self._is_temporary(path)
        return self._vetted[path]

    def local_program(self, name: str, directory: str | None) -> str | None:
        as_on_disk = self.overlay.root is self.overlay.original.root  # then the system can follow a path, far faster
        for entry in self._search_path:
            if directory is None and not entry.startswith("/"):
                return os.path.join(entry, name)
            folder = entry if entry.startswith("/") else os.path.join(directory or "/", entry)
            if as_on_disk and not is_there(f"{folder}/{name}"):
                continue
            info = self.stat(path := child(folder, name))
            if info.kind is Kind.ABSENT:
                continue
            places = [os.path.normpath(folder)]
            if info.physical != path:
                places += (self.stat(folder).physical or folder, info.physical or folder)
            if info.edited or any(within(place, self.ledger.root) or self._is_temporary(place) for place in places):
                return self.ledger.shown(child(places[0], name))
            if (info.mode or 0) & 0o111 and info.kind is Kind.FILE:
                break
        return None

    def program_name(self, name: str) -> str:
        found = (self.stat(child(self.absolute(folder or "."), name), follow=False) for folder in self._search_path)
        return next((os.path.basename(each.physical or name) for each in found if each.kind is not Kind.ABSENT), name)

    def makers(self, name: str, folders: Sequence[str]) -> tuple[Tools, ...]:
        from filemod.sources import installed

        if (key := (name, *folders)) not in self._makers:
            self._makers[key] = installed.makers(name, map(self.absolute, (*folders, *self._search_path)))
        return self._makers[key]

    def _is_temporary(self, location: str) -> bool:
        return f"{location}/".startswith(self._temporary()) and not within(location, self.ledger.root)

    def tick(self) -> None:
        self.overlay.original.budget.tick()

    # Ways of the line

    def read_count(self) -> int:
        return self.ledger.read_count

    def mark(self) -> int:
        return len(self.ledger.writes)

    def forget_order(self, mark: int) -> None:
        steps = self.ledger.steps
        writes: defaultdict[str, list[tuple[int, Write]]] = defaultdict(list)
        for write in self.ledger.writes[mark:]:
            if write.step is not None:
                writes[steps[write.step].location].append((write.step, write))
        for same in writes.values():
            if len({step for step, _ in same}) > 1 or (len(same) > 1 and same[0][1].opened < mark):
                for step, (_, file, _) in same:
                    blurred = content.blur(self.overlay.original.bytes_of(file), steps[step].data or content.EMPTY)
                    steps[step] = evolve(steps[step], data=blurred)
                    self.overlay.store(file, blurred, self.overlay.mode(file))

    def fork(self) -> Self:
        self.way = self.way._replace(own=0) if self.way.own else self.way
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__)
        other.overlay = self.overlay.fork()
        return other

    def join(self, other: Self) -> None:
        self.tick()
        self.overlay.join(other.overlay)
        if self.way is not other.way:
            self.way = Way(0, self.way.surely & other.way.surely, self.way.maybe | other.way.maybe)
        if self.renames != other.renames:
            pairs = zip((*self.renames, None), (*other.renames, None), strict=False)
            shared = next(index for index, (mine, theirs) in enumerate(pairs) if mine != theirs)
            disputed = dict.fromkeys(old for old, _ in self.renames[shared:] + other.renames[shared:])
            self.renames = (*self.renames[:shared], *disputed.items())

    def widen(self, before: Self) -> bool:
        return self.overlay.widen(before.overlay)
