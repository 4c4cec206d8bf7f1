"""apply, which changes all the files of a patch or none."""

from __future__ import annotations

import posixpath

from commandmod.globs.wildmatch import matcher
from commandmod.languages.diffs import FileDiff, apply_like_git, parse_diff
from commandmod.languages.effort import Effort, GaveUp
from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.git.commands.output import WorkDiff
from commandmod.programs.git.state.git_call import GitCall, git_calls
from commandmod.programs.git.state.ledger import Refused
from commandmod.programs.git.state.pathspec import above
from commandmod.programs.git.state.place import Place, locate, prefix_in
from commandmod.programs.git.state.steps import REWRITE, change_files, change_records, forget_index, may_change
from commandmod.programs.git.state.writer import Writer, check_out
from commandmod.programs.roles import follow_option_roles
from commandmod.world.protocols import FileInfo, Kind
from commandmod.world.repository import EXECUTABLE, REGULAR, SYMLINK, GitError, Stored

# With these, git may accept a patch that doesn't fit exactly.
_LENIENT = ("3way", "reject", "ignore-whitespace", "recount", "C", "inaccurate-eof", "allow-overlap")


class _File(NamedTuple):
    mode: int
    data: Content


def apply(call: Call) -> Outcome:
    options = call.options
    follow_option_roles(call)
    outcome, patches = call.inputs(call.operands)
    only_reports = options.has("check", "stat", "numstat", "summary") and not options.has("apply", "reject")
    if only_reports and not (options.has("check") and call.tested) and not call.unsure:
        return None
    call.own_run.edits = not only_reports
    if options.has("cached") and not call.unsure:
        forget_index(call)
        return None
    place, undone = locate(call), _undone_work(call, patches)
    try:
        if outcome is False and len(patches) == 1:
            return False
        plan = _Plan(call, place)
        for patch in patches:
            plan.add(patch)
    except (GaveUp, GitError) as error:
        if isinstance(error, Refused) and len(patches) == 1:
            return False
        if undone and not only_reports:
            change_files(call, lambda git: _discard(git, undone), ["."])
        elif not only_reports:
            may_change(call, place, ["."], REWRITE, str(error))
        return None
    if not only_reports:
        plan.carry_out(discards=undone is not None)
    return True if plan.exact and outcome else None


def _undone_work(call: Call, patches: list[Content]) -> WorkDiff | None:
    """As in `git diff | git apply -R`, where the patch is gone once it has undone the work."""
    patch, feeder = patches[0], call.own_run.feeder
    if isinstance(patch, WorkDiff) and feeder and patch.run in feeder.tree():
        return patch if patch.is_reversed != call.options.has("reverse") else None
    return None


def _discard(git: GitCall, patch: WorkDiff) -> Outcome:
    git.may_fail = True
    index, pathspec = git.index().files, git.pathspec(patch.pathspecs)
    files = git.commit(patch.base).files() if patch.base else index
    check_out(git, {path: files.get(path) for path in pathspec.select({**index, **files})}, discards=True, in_part=True)
    return None


class _Plan:
    """The files as the patches so far would leave them."""

    def __init__(self, call: Call, place: Place) -> None:
        self.call, self.options = call, call.options
        top = place.top or call.cwd.physical
        if not isinstance(top, str):
            raise GitError("the directory is not known")
        self.top, self.prefix = top, prefix_in(top, values.prefix(call.cwd.physical))
        self.git = next(iter(git_calls(call, place)), None)
        self.files: dict[str, _File | None] = {}
        self.rejects: list[str] = []
        self.exact = not call.unsure
        self.fixes_whitespace = self._setting("whitespace") in ("fix", "strip")

    def _setting(self, name: str) -> object:
        return self.options.value(name) or (self.git and self.git.setting(f"apply.{name}"))

    def add(self, patch: Content) -> None:
        data = patch.read()
        if data is None:
            raise GitError("the patch is not known")
        diffs = parse_diff(data)
        if not diffs and not self.options.has("allow-empty"):
            raise Refused("there is no patch in the input")
        if self._setting("whitespace") in ("error", "error-all"):
            self.exact = False
        for diff in [each.reversed() for each in reversed(diffs)] if self.options.has("reverse") else diffs:
            old, new = self._names(diff)
            if self._is_chosen(new or old or ""):
                for path in filter(None, (old, new)):
                    self._check_path(path)
                self._patch(diff, None if self._makes_its_file(diff, old) else old, new)

    def _makes_its_file(self, diff: FileDiff, old: str | None) -> bool:
        """A plain diff that only adds lines may."""
        return bool(old and not diff.git and self._file(old) is None and not any(hunk.old for hunk in diff.hunks))

    def _names(self, diff: FileDiff) -> tuple[str | None, str | None]:
        strip, directory = self.options.value("p"), self.options.value("directory") or ""
        if not isinstance(directory, str) or not (strip is None or (isinstance(strip, str) and strip.isdecimal())):
            raise GitError("an option's value is not known")
        old, new = diff.paths(self._guess_strip(diff) if strip is None else int(strip))
        if not (diff.renamed or diff.copied):  # git prefers the old name only if the new one is that with a suffix
            old = new = old if old and (not new or new.startswith(old)) else new
        if not (old or new):
            raise GitError("a patch names no file")
        start = ("" if diff.git else self.prefix) + (directory and directory.removesuffix("/") + "/")
        return None if diff.created or not old else start + old, None if diff.deleted or not new else start + new

    def _guess_strip(self, diff: FileDiff) -> int:
        names = [name for name in (diff.old_name, diff.new_name) if name]
        if not diff.git and self.prefix and any(self.prefix in name for name in names):
            raise GitError("git guesses which part of a patch's names to strip")
        return 1 if diff.git or any("/" in name for name in names) else 0

    def _is_chosen(self, path: str) -> bool:
        if not path.startswith(self.prefix):
            return False
        for option in self.options.given:
            if option.name in ("include", "exclude"):
                if not isinstance(option.value, str):
                    raise GitError("a pattern is not known")
                if matcher(option.value, slashes=True)(path):
                    return option.name == "include"
        return not self.options.has("include")

    def _patch(self, diff: FileDiff, old: str | None, new: str | None) -> None:
        source = self._file(old) if old else _File(REGULAR, content.EMPTY)
        if source is None or (new and new != old and self._file(new)):
            self._refuse("a file is missing, or is in the way")
        data = self._patched(diff, source.data if source else content.UNKNOWN_CONTENT, new or old or "")
        if new is None and data.read():
            self._refuse("a file that is to go is left with content")
        if old and not diff.copied:
            self.files[old] = None
        if new:
            changed_mode = diff.new_mode if diff.new_mode != diff.old_mode else None
            self.files[new] = _File(changed_mode or (source.mode if source else REGULAR), data)

    def _check_path(self, path: str) -> None:
        if self.options.has("unsafe-paths"):
            return
        if {"", ".", "..", ".git"} & set(path.lower().split("/")):
            raise Refused("a patch names a path that is not allowed")
        if any(self._stat(each).kind is Kind.SYMLINK and each not in self.files for each in above(path)):
            raise Refused("a patch names a path beyond a link")

    def _patched(self, diff: FileDiff, source: Content, path: str) -> Content:
        if not (diff.hunks or diff.unreadable):
            return source
        before = source.read()
        converts = self.git and before and b"\r" in before and self.git.repository.converts(path)
        if before is None or diff.unreadable or converts or self.options.has("no-add"):
            self.exact = False
            return content.UNKNOWN_CONTENT
        effort = Effort(self.call.world.tick)
        after = apply_like_git(before, diff.hunks, unidiff_zero=self.options.has("unidiff-zero"), effort=effort)
        if after is None:
            self._refuse("a hunk doesn't fit")
            if self.options.has("reject"):
                self.rejects.append(path + ".rej")
        return content.Lazy(lambda: None if self.fixes_whitespace else after, source)

    def _refuse(self, reason: str) -> None:
        lenient = self.options.has(*_LENIENT) or self.fixes_whitespace or self._setting("ignorewhitespace") == "change"
        if self.exact and not lenient:
            raise Refused(reason)
        self.exact = False

    def _stat(self, path: str) -> FileInfo:
        return self.call.stat(posixpath.join(self.top, path), follow=False)

    def _file(self, path: str) -> _File | None:
        if path in self.files:
            return self.files[path]
        info = self._stat(path)
        self.exact &= info.sure
        if self.options.has("index", "3way"):
            self.exact &= self._is_as_staged(path)
        if info.kind is Kind.SYMLINK:
            return _File(SYMLINK, content.of(info.link))
        if info.kind in (Kind.ABSENT, Kind.DIRECTORY):  # a directory gives way only if the patch empties it
            self.exact &= info.kind is Kind.ABSENT
            return None
        mode = EXECUTABLE if (info.mode or 0) & 0o100 else REGULAR
        return _File(mode, self.call.peek(posixpath.join(self.top, path)))

    def _is_as_staged(self, path: str) -> bool:
        git = self.git
        return bool(git and git.certain and git.work.holds(path, git.ledger.staged().files.get(path)))

    def carry_out(self, discards: bool) -> None:
        files = Writer(self.call, self.top, certain=self.exact, discards=discards)
        removed = [path for path, file in self.files.items() if file is None]
        for path in removed:
            files.remove(path)
        files.prune(removed)
        for path, file in self.files.items():
            if file:
                files.write(path, file.mode, file.data)
        for path in self.rejects:
            files.write(path, REGULAR, None)
        if self.options.has("index", "3way", "intent-to-add"):
            change_records(self.call, self._stage)

    def _stage(self, git: GitCall) -> Outcome:
        if self.options.has("intent-to-add") or (not self.exact and self.options.has("3way")):
            raise GitError("what the index holds is not known")
        git.may_fail |= not self.exact
        changes = {path: file and Stored(file.mode, "", file.data) for path, file in self.files.items()}
        git.stage(changes)
        return None
