"""Changes the work tree as git does: a file is replaced, never written through, and empty directories go."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Mapping

from commandmod.model import content, values
from commandmod.model.causes import LITERAL
from commandmod.model.content import Content
from commandmod.model.paths import lineage, within
from commandmod.programs.call import Call
from commandmod.programs.git.common import is_off
from commandmod.programs.git.state.git_call import GitCall, git_calls
from commandmod.programs.git.state.ledger import constant
from commandmod.programs.git.state.pathspec import above
from commandmod.programs.git.state.place import locate
from commandmod.programs.git.state.steps import REWRITE
from commandmod.programs.git.state.untracked import Found
from commandmod.shell.directory import Directory
from commandmod.world.protocols import Kind
from commandmod.world.repository import EXECUTABLE, SUBMODULE, SYMLINK, Stored


class Writer:
    """Paths are relative to `top`. Unless it `discards`, what it replaces is safe in git, so it sweeps nothing away."""

    def __init__(self, call: Call, top: str, *, certain: bool, discards: bool) -> None:
        self._call, self._top, self._certain, self._discards = call, top, certain, discards
        self._start = call.state.scope.directory.current(call.world)  # before any `-C`

    def remove(self, path: str, *, sure: bool = True, recursive: bool = False) -> None:
        location = posixpath.join(self._top, path)
        if not self._discards:
            self._call.traces = {location: LITERAL}
        optional = not (sure and self._certain)
        self._call.remove(location, recursive=recursive, missing_ok=True, optional=optional, discard=self._discards)

    def sweep(self, found: Iterable[Found]) -> None:
        for path, is_directory, sure in found:
            location = posixpath.join(self._top, path)
            if not any(_lies_in(cwd, location) for cwd in (self._start, self._call.cwd)):
                self.remove(path, sure=sure, recursive=is_directory)
            elif listing := self._call.listing(location):  # git spares its working directory
                inside = listing.entries
                self.sweep(
                    Found(f"{path}/{name}", kind is Kind.DIRECTORY, sure and real) for name, kind, real in inside
                )

    def prune(self, removed: Iterable[str]) -> None:
        """Remove the directories that are left empty above these paths."""
        for directory in sorted({each for path in removed for each in above(path)}, reverse=True):
            location = posixpath.join(self._top, directory)
            listing = None if _lies_in(self._start, location) else self._call.listing(location)
            if listing and not any(entry.sure for entry in listing.entries) and self._is_directory(location):
                self._call.remove(location, optional=not self._certain, empty_directory="only")

    def write(self, path: str, mode: int, data: Content | None, *, sure: bool = True) -> None:
        location = posixpath.join(self._top, path)
        self._clear_the_way(path, sure)
        call, optional, discard = self._call, not (sure and self._certain), self._discards
        if mode == SYMLINK:
            text = values.UNKNOWN if data is None else data.text()
            call.link(text, location, symbolic=True, parents=True, optional=optional, discard=discard)
        else:
            bits = 0o755 if mode == EXECUTABLE else 0o644
            call.write(
                location, data, replace=True, parents=True, mode=lambda *_: bits, optional=optional, discard=discard
            )

    def _clear_the_way(self, path: str, sure: bool) -> None:
        for step in reversed(list(lineage(path))):
            kind = self._call.stat(posixpath.join(self._top, step), follow=False).kind
            if kind is Kind.DIRECTORY if step == path else kind in (Kind.FILE, Kind.SYMLINK):
                self.remove(step, sure=sure, recursive=step == path)
                return

    def _is_directory(self, location: str) -> bool:
        info = self._call.stat(location, follow=False)
        return info.kind is Kind.DIRECTORY and info.physical == location


def _lies_in(directory: Directory, location: str) -> bool:
    return within(values.prefix(directory.physical), location)


def writer(git: GitCall, *, discards: bool) -> Writer:
    return Writer(git.call, git.repository.root, certain=git.certain, discards=discards)


def check_out(git: GitCall, wanted: Mapping[str, Stored | None], *, discards: bool, in_part: bool = False) -> None:
    """Bring these paths to these versions, or `in_part` so, where they differ. None removes a file."""
    removals, writes = _plan(git, wanted, discards)
    paths = [*removals, *writes]
    if discards:
        _note_discards(git, paths)
    files, work = writer(git, discards=discards), git.work
    vague = git.stale or in_part or any(f"/{path}".endswith("/.gitattributes") for path in paths)
    for path, sure in removals.items():
        files.remove(path, sure=sure)
    files.prune(removals)
    for path, (version, sure) in writes.items():
        data = content.UNKNOWN_CONTENT if vague else work.bytes_of(version, path)
        if not (discards or git.certain):  # if it happens at all, what is there has been saved: it is like an edit
            data = content.Lazy(constant(data), git.call.peek(work.absolute(path)))
        files.write(path, version.mode, data, sure=sure)


def _plan(
    git: GitCall, wanted: Mapping[str, Stored | None], discards: bool
) -> tuple[dict[str, bool], dict[str, tuple[Stored, bool]]]:
    """The paths to remove and the versions to write, each with whether that is sure."""
    work, skip_worktree = git.work, git.index().skip_worktree
    removals, writes = {}, {}
    for path, version in sorted(wanted.items()):
        git.call.world.tick()
        present = work.version(path)
        if any(each and each.mode == SUBMODULE for each in (version, present)):
            _enter_submodule(git, path, discards)
        elif path not in skip_worktree and not (same := work.same(path, present, version)):
            if version is None or (present and not version.sure):
                removals[path] = version is None
            if version is not None:
                writes[path] = version, same is False
    return removals, writes


def _note_discards(git: GitCall, paths: list[str]) -> None:
    git.discarded.update(paths)
    conflicts = git.index().conflicts
    for path in conflicts.keys() & paths:
        if git.work.is_unresolved(path, conflicts[path]):  # git can make it again
            git.call.keep(git.work.absolute(path))


def _enter_submodule(git: GitCall, path: str, discards: bool) -> None:
    given = git.call.options.last("recurse-submodules", "no-recurse-submodules")
    if given == "recurse-submodules" or not (given or is_off(git.setting("submodule.recurse") or "")):
        if discards:
            discard_edits_in(git.call, git.work.absolute(path))
        reason = f"git may change files in the submodule {path}"
        git.call.unknown_target(git.work.absolute(path), REWRITE, recursive=True, reason=reason)


def discard_edits_in(call: Call, submodule: str) -> None:
    """Its edited files are overwritten from a commit, which may be another than it is on."""
    place = locate(call, submodule)
    for git in git_calls(call, place)[:1] if place.top == submodule else ():
        committed, files = git.ledger.head().files(), writer(git, discards=True)
        for path, staged in git.index().files.items():
            if staged.mode != SUBMODULE and not git.work.holds(path, committed.get(path)):
                files.write(path, staged.mode, None)
