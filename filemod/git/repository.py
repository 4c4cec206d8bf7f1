"""A repository on disk."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial

from commandmod.model import limits, values
from commandmod.model.content import Content
from commandmod.model.paths import lineage
from commandmod.world.repository import SUBMODULE, Edit, GitError, Index, Status, Stored, Survivors, Tree
from filemod.git import history, layout
from filemod.git.objects import Objects
from filemod.git.process import Git, records
from filemod.git.survey import Survey, covers

_MOST_PATHSPECS = 100  # git tries each one on each file; past this, it is asked about the directory above them all
# Looking into a submodule would start a git that obeys the submodule's own filters.
_STATUS = ("--literal-pathspecs", "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all")
_DIFF_SETTINGS = ("diff.", "color.diff", "filter.")


class GitRepository:
    """Answers rules and hooks, which give it absolute physical paths, and is the walker's `Repository`."""

    def __init__(self, root: str, tick: Callable[[], None]) -> None:
        self.root, self._tick = root, tick
        self._git = Git(root, tick)
        self._objects = Objects(self._git)
        self._trees: dict[str, Tree] = {}
        self._paths: Sequence[str] = ()  # see `narrowed`

    # For rules and hooks

    def head(self) -> str | None:
        """The commit at HEAD; None if there is none yet, or git can't tell."""
        try:
            return self.resolve("HEAD")
        except GitError:
            return None

    def is_pristine(self, location: str) -> bool:
        """Whether a file is surely committed, and as it is at HEAD."""
        try:
            path = self._relative(location)
            stored = self._entry("HEAD", path)
            if stored is None or stored.mode == SUBMODULE or not os.path.lexists(location):
                return False
            return self._holds(path, stored) or (self.converts(path) and not self._survey([path]).uncommitted)
        except GitError:
            return False

    def survey(self, locations: Iterable[str]) -> Survey | None:
        """What is uncommitted or ignored at or below these paths, also in repositories there. None if unknown."""
        try:
            return self._survey([self._relative(location) for location in locations])
        except GitError:
            return None

    def tracked(self, directory: str, glob: str) -> list[str]:
        """The tracked files below a directory that match a glob, in which `*` also takes slashes."""
        listed = self._git.ask("-C", directory, "ls-files", "-z", "--full-name", "--", glob)
        return [self._absolute(path) for path in records(listed)]

    def tracks(self, location: str) -> bool:
        """Whether the index has a file at or below the path."""
        return bool(self._git.ask("--literal-pathspecs", "ls-files", "-z", "--", self._relative(location) or "."))

    def commit(self, ref: str) -> str:
        """The commit that a ref names. Raises `GitError` if it names none."""
        named = self.resolve(ref)
        commit = named and self.resolve(named + "^{commit}")
        if not commit:
            raise GitError(f"{ref!r} names no commit in {self.root}")
        return commit

    def read_at(self, ref: str, location: str) -> bytes | None:
        """A file as of a ref, or None if it is absent there. Raises `GitError` whenever that can't be told."""
        commit, path = self.commit(ref), self._relative(location)
        request = values.encode(f"{commit}:{path}\n")
        asked = ("--no-replace-objects", "cat-file", "--follow-symlinks")
        fields = [] if "\n" in path else self._git.ask(*asked, "--batch-check", stdin=request).split()
        if fields[-1:] == [b"missing"] and self._entry(commit, path) is None:
            return None
        if len(fields) != 3 or fields[1] != b"blob" or not fields[2].isdigit():
            raise GitError(f"{path} is not a readable file in {ref}")
        if int(fields[2]) > limits.CONTENT_BYTES:
            raise GitError(f"{path} is too large to read in {ref}")
        return self._git.ask("--no-replace-objects", "cat-file", "blob", fields[0].decode())

    def _survey(self, paths: Sequence[str]) -> Survey:
        uncommitted: set[str] = set()
        ignored: set[str] = set()
        wanted = {self._absolute(path) for path in paths}
        above = {directory for location in wanted for directory in lineage(location)}
        top, is_wanted = self.root.rstrip("/") + "/", cache(partial(covers, wanted))
        for code, path in self._status_codes(paths) if paths else ():
            location = top + path.rstrip("/")
            if not (location in above or is_wanted(location.rpartition("/")[0])):
                continue
            if code == "!!":
                ignored.add(location)
            elif code == "??" and not path.endswith("/"):  # git has just seen that it is a file
                uncommitted.add(location)
            elif not os.path.lexists(location):
                continue
            elif os.path.islink(location) or not os.path.isdir(location):
                uncommitted.add(location)
            elif layout.git_directory(location):
                inner = GitRepository(location, self._tick)
                inside = [inner._relative(each) for each in wanted if each.startswith(location + "/")]
                found = inner._survey([""] if covers(wanted, location) else inside)
                uncommitted |= found.uncommitted
                ignored |= found.ignored
                if os.path.isdir(history := location + "/.git") and covers(wanted, history):
                    uncommitted.add(history)
        return Survey(frozenset(uncommitted), frozenset(ignored))

    def _status_codes(self, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Git's status code for each path that may not be as committed."""
        asked = {self._outermost(path) for path in paths} if len(paths) <= _MOST_PATHSPECS else None
        pathspecs = sorted(path or "." for path in asked or [self._outermost(os.path.commonpath(paths))])
        for line in self._compare(*_STATUS, "--untracked-files=all", "--ignored=matching", "--", *pathspecs):
            yield line[:2], line[3:]
        index = self._read_index(pathspecs)
        for path, stored in index.files.items():
            hidden = path in index.assume_unchanged or path in index.skip_worktree
            if stored.mode == SUBMODULE or (hidden and not self._holds(path, stored)):
                yield " M", path

    def _outermost(self, path: str) -> str:
        """The repository inside this one that holds the path, since git says nothing of what is in it; or the path."""
        nested = (each for each in lineage(path) if os.path.lexists(self._absolute(each) + "/.git"))
        return min(nested, key=len, default=path)

    def _entry(self, commit: str, path: str) -> Stored | None:
        asked = ("--no-replace-objects", "--literal-pathspecs", "ls-tree", "-z", commit, "--", path)
        return _parse_tree(self._git.ask(*asked)).get(path)

    def _holds(self, path: str, stored: Stored) -> bool:
        location = self._absolute(path)
        try:
            if stat.S_ISLNK(stored.mode) != os.path.islink(location):
                return False
            data = os.fsencode(os.readlink(location)) if stat.S_ISLNK(stored.mode) else layout.read(location)
        except (OSError, GitError):
            return False
        return blob_id(data, sha256=len(stored.id) == 64) == stored.id

    def _relative(self, location: str) -> str:
        if not (location + "/").startswith(top := self.root.rstrip("/") + "/"):
            raise GitError(f"{location} is outside the repository {self.root}")
        return location[len(top) :]

    def _absolute(self, path: str) -> str:
        return os.path.join(self.root, path) if path else self.root

    # For the walker

    def git_directory(self) -> str:
        return self._directories[0]

    def common_directory(self) -> str:
        return self._directories[1]

    @cached_property
    def _directories(self) -> tuple[str, str]:
        if (own := layout.git_directory(self.root)) is None:
            raise GitError(f"{self.root} is no longer a repository")
        return own, layout.common_directory(own)

    def branch(self) -> str | None:
        if self._has_reftable():
            return values.decode(self._git.ask("symbolic-ref", "-q", "HEAD", may_decline=True)).strip() or None
        return layout.branch(self.git_directory())

    def ref(self, name: str) -> str | None:
        if self._has_reftable():
            return self.resolve(name)
        return layout.ref(self.git_directory() if name == "HEAD" else self.common_directory(), name)

    def may_set(self, name: str, *, locally: bool = False) -> bool:
        texts = [self._local_configuration] if locally else [self._local_configuration, self._outer_configuration]
        return any(text is None or values.encode(name) in text for text in texts)

    def written_values(self, name: str, *, locally: bool = False) -> Sequence[str] | None:
        texts = [self._local_configuration] if locally else [self._local_configuration, self._outer_configuration]
        return None if None in texts else layout.written_values(b"\n".join(filter(None, texts)), name)

    def settings(self) -> Mapping[str, str]:
        return self._git.settings

    def setting_values(self, key: str) -> Sequence[str]:
        return [value for each, value in self._git.all_settings if each == key]

    def attributes(self) -> bytes:
        asked = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*/.gitattributes")
        users = os.path.expanduser(self.settings().get("core.attributesfile", layout.user_file("attributes")))
        files = [".gitattributes", *records(self._git.ask(*asked)), users, self.common_directory() + "/info/attributes"]
        files += layout.system_files("gitattributes")
        return b"\n".join(layout.read(os.path.join(self.root, file)) for file in files)

    def excludes(self) -> bytes:
        settings = self.settings() if self.may_set("excludesfile") else {}
        users = os.path.expanduser(settings.get("core.excludesfile", layout.user_file("ignore")))
        files = (os.path.join(self.root, users), self.common_directory() + "/info/exclude")
        return b"\n".join(map(layout.read, files))

    def resolve(self, revision: str) -> str | None:
        if revision.startswith(("-", "^")):
            return None
        output = self._git.ask("rev-parse", "--verify", "--quiet", revision, may_decline=True).split()
        return output[0].decode() if len(output) == 1 else None

    def refs(self) -> Sequence[str]:
        return values.decode(self._git.ask("for-each-ref", "--format=%(refname)")).split("\n")[:-1]

    def stashes(self) -> Sequence[str]:
        if not self.ref("refs/stash"):
            return ()
        return self._git.ask("rev-list", "--walk-reflogs", "refs/stash", "--").decode().split()

    def tree(self, commit: str) -> Tree:
        if commit not in self._trees:
            listed = self._git.ask("--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", *self._paths)
            self._trees[commit] = _parse_tree(listed)
        return self._trees[commit]

    def index(self) -> Index:
        return self._index

    def status(self) -> Status:
        return self._status

    def blob(self, blob: str, path: str | None = None) -> Content:
        return self._objects.blob(blob, path)

    def blob_id(self, data: bytes) -> str:
        return blob_id(data, sha256=self.settings().get("extensions.objectformat") == "sha256")

    def converts(self, path: str) -> bool:
        return self._objects.converts(path)

    def patch(self, base: str | None, staged: bool, pathspecs: Sequence[str], *, reverse: bool = False) -> bytes:
        # Plumbing never refreshes the index, and prints what `git diff` does as long as that isn't configured.
        settings, index = self.settings(), self.index()
        if any(key.startswith(_DIFF_SETTINGS) for key in settings) or settings.get("color.ui") == "always":
            raise GitError("git's diffs are configured")
        if index.conflicts or index.has_submodules() or self.status().intent_to_add:
            raise GitError("the index holds more than plain files")
        cached = ["--cached"] if staged else []
        command = ("diff-index", *cached, base) if base else ("diff-files",)
        options = ("-p", "-M", "--no-ext-diff", "--no-textconv", *["-R"] * reverse)
        return self._git.compare(*command, *options, "--", *pathspecs)

    def listing(self, command: str, options: Sequence[str], patterns: Sequence[str]) -> bytes:
        only_list = [] if command == "for-each-ref" else ["--list"]
        return self._git.ask(command, *only_list, *options, "--", *patterns)

    def merge_base(self, first: str, second: str) -> str:
        return self._git.ask("merge-base", first, second).decode().strip()

    def is_ancestor(self, commit: str, of: str) -> bool:
        return not self._git.ask("rev-list", "-1", commit, f"^{of}", "--")

    def unreachable(self, commit: str, survivors: Survivors) -> tuple[int, str | None]:
        return history.unreachable(self._git, commit, survivors)

    def unique_edits(self, base: str | None, commit: str, survivors: Survivors) -> Mapping[str, Edit]:
        return history.unique_edits(self._git, base, commit, survivors)

    def resolved_conflicts(self) -> Mapping[str, Mapping[int, Stored]]:
        stages: dict[str, dict[int, Stored]] = {}
        for line in records(self._git.ask("ls-files", "-z", "--resolve-undo")):
            fields, _, path = line.partition("\t")
            mode, blob, stage = fields.split()
            stages.setdefault(path, {})[int(stage)] = Stored(int(mode, 8), blob)
        return stages

    def matching_files(self, options: Sequence[str], pathspecs: Sequence[str]) -> Sequence[str]:
        asked = ("grep", "-l", "-z", "--no-color", "--no-textconv", "--no-recurse-submodules", *options)
        return records(self._git.ask("--literal-pathspecs", *asked, "--", *pathspecs, may_decline=True))

    def narrowed(self, paths: Sequence[str]) -> GitRepository:
        if len(paths) > _MOST_PATHSPECS:
            return self
        narrow = GitRepository(self.root, self._tick)
        narrow._git, narrow._objects, narrow._paths = self._git, self._objects, tuple(sorted(paths))
        return narrow

    @cached_property
    def _local_configuration(self) -> bytes | None:
        return layout.configuration(layout.own_configuration_files(self.git_directory()))

    @cached_property
    def _outer_configuration(self) -> bytes | None:
        return layout.configuration(layout.outer_configuration_files())

    @cached_property
    def _index(self) -> Index:
        return self._read_index(self._paths)

    @cached_property
    def _status(self) -> Status:
        lines = self._compare(*_STATUS, "--untracked-files=no", "--", *self._paths)
        differing = frozenset(line[3:] for line in lines if line[1] != " ")
        return Status(differing, frozenset(line[3:] for line in lines if line[:2] == " A"))

    def _read_index(self, pathspecs: Sequence[str]) -> Index:
        files: dict[str, Stored] = {}
        conflicts: dict[str, dict[int, Stored]] = {}
        assume_unchanged, skip_worktree = set(), set()
        for line in records(self._git.ask("--literal-pathspecs", "ls-files", "-z", "--stage", "-v", "--", *pathspecs)):
            fields, _, path = line.partition("\t")
            tag, mode, blob, stage = fields.split()
            files[path] = Stored(int(mode, 8), blob)
            if stage != "0":
                conflicts.setdefault(path, {})[int(stage)] = files[path]
            elif tag in "Ss":
                skip_worktree.add(path)
            elif tag.islower():
                assume_unchanged.add(path)
        return Index(files, conflicts, frozenset(assume_unchanged), frozenset(skip_worktree))

    def _compare(self, *arguments: str) -> list[str]:
        elsewhere = self.settings().get("core.worktree")
        if elsewhere and os.path.realpath(os.path.join(self.git_directory(), elsewhere)) != self.root:
            raise GitError("core.worktree puts the work tree elsewhere")
        return records(self._git.compare(*arguments))

    def _has_reftable(self) -> bool:
        return os.path.isdir(self.common_directory() + "/reftable")


def _parse_tree(listing: bytes) -> dict[str, Stored]:
    tree = {}
    for line in records(listing):
        fields, _, path = line.partition("\t")
        mode, _, blob = fields.split()
        tree[path] = Stored(int(mode, 8), blob)
    return tree


def blob_id(data: bytes, *, sha256: bool) -> str:
    import hashlib

    digest = hashlib.new("sha256" if sha256 else "sha1", b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()
