"""GNU patch, as it behaves with no terminal to ask questions on."""

from __future__ import annotations

import posixpath

from commandmod.languages.diffs import FileDiff, Patched, apply_like_patch, parse_diff
from commandmod.languages.diffs.parser import strip_name
from commandmod.languages.effort import Effort, GaveUp
from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.values import Hole, Outcome, Value, natural
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.access import DELETE, WRITE
from commandmod.world.protocols import Kind

# With these the same files change, but we don't work out how.
_INEXACT = ("context", "ed", "normal", "ifdef", "merge", "posix", "binary", "follow-symlinks", "set-time", "set-utc")
_LINK = 0o120000


def _patch(call: Call) -> Outcome:
    options = call.options
    if len(call.operands) > 2 or any(call.enter(path) is False for path in options.values("directory")):
        return False
    opened, source = call.input(call.operands[1] if len(call.operands) == 2 else options.value("input") or "-")
    if opened is False:
        return False
    if options.has("version") or (options.has("dry-run") and not call.tested):
        return None
    return _Patcher(call).run(source)


class _Patcher:
    def __init__(self, call: Call) -> None:
        self.call, self.options = call, call.options
        self.dry = call.options.has("dry-run")
        self.strip = natural(call.options.value("strip"))
        self.output = call.options.value("output")
        self.effort = Effort(call.world.tick)
        self.seen: set[Value] = set()  # a file is backed up only the first time
        self.printed: list[Content] = []  # for `-o`

    def run(self, source: Content) -> Outcome:
        data = source.read()
        try:
            diffs = None if data is None or (self.strip is None and self.options.has("strip")) else parse_diff(data)
        except GaveUp:
            diffs = None
        if diffs is None or (data and not diffs and self.options.has("ed")):
            outcome = self._unknown_patch()
        elif self.options.has("reverse"):
            outcome = values.all_succeed(self._apply(diff.reversed()) for diff in diffs)
        else:
            outcome = values.all_succeed(map(self._apply, diffs))
        if self.output is not None and not self.dry:
            result = content.concatenate(*self.printed) if outcome else None
            self.call.out(result) if self.output == "-" else self.call.write(self.output, result)
        return False if diffs == [] and data else outcome

    def _unknown_patch(self) -> Outcome:
        if self.call.operands:
            return self._may_change(self.call.operands[0], self.call.operands[0], removes=True)
        if not self.dry and self.output is None:
            reason = "applies a patch that is not known"
            self.call.unknown_target(values.concat("./", Hole.ANY), WRITE | DELETE, reason=reason)
        return None

    def _names(self, diff: FileDiff) -> tuple[Value, Value] | None:
        """The file that it reads and the one that it writes, or None if there is no file to patch."""
        if self.call.operands:
            return self.call.operands[0], self.call.operands[0]
        old, new = map(_if_safe, diff.paths(self.strip))
        if old and new and (diff.renamed or diff.copied):
            return old, new
        index = None if old or new else strip_name(diff.index_name, self.strip)
        name = self._best(diff, sorted(filter(None, (old, new, _if_safe(index))), key=_preference))
        return (name, name) if name else None

    def _best(self, diff: FileDiff, names: list[str]) -> str | None:
        found = [name for name in names if self.call.stat(name, follow=False).kind not in (Kind.ABSENT, Kind.UNKNOWN)]
        if not found and (_creates(diff) or diff.deleted or not all(self.call.stat(name).sure for name in names)):
            found = names
        return found[0] if found else None

    def _apply(self, diff: FileDiff) -> Outcome:
        if (names := self._names(diff)) is None:
            return False
        source, target = names
        info = self.call.stat(source, follow=False)
        old = content.EMPTY if info.kind is Kind.ABSENT else self.call.read(source)
        unusual = diff.unreadable or _LINK in (diff.old_mode, diff.new_mode) or self.options.has(*_INEXACT)
        if info.sure and info.kind not in (Kind.FILE, Kind.ABSENT) and not unusual:
            return self._reject(target)
        if unusual or (data := old.read()) is None or (self.dry and source in self.seen):
            return self._may_change(source, target, removes=diff.deleted or diff.renamed or diff.unreadable)
        if data if diff.created else info.kind is Kind.ABSENT and not _creates(diff):
            asks = info.sure and not self.options.has("force", "batch") and not self.call.operands
            return False if asks else self._may_change(source, target, removes=True)
        return self._finish(diff, source, target, old, self._patched(data, diff), sure=info.sure)

    def _patched(self, data: bytes, diff: FileDiff) -> Patched | None:
        fuzz = natural(self.options.value("fuzz") or "2")
        if fuzz is None:
            return None
        try:
            patched = apply_like_patch(data, diff.hunks, fuzz=fuzz, force=self.options.has("force"), effort=self.effort)
            if patched.backwards and self.options.has("batch") and not self.options.has("forward"):
                patched = apply_like_patch(data, diff.reversed().hunks, fuzz=fuzz, force=True, effort=self.effort)
                return None if diff.created or diff.deleted else patched._replace(inexact=True)
        except GaveUp:
            return None
        clean = not (patched.rejected or patched.inexact)
        return patched if clean or not self.options.has("ignore-whitespace") else None

    def _finish(
        self, diff: FileDiff, source: Value, target: Value, old: Content, patched: Patched | None, *, sure: bool
    ) -> Outcome:
        if patched is None or (diff.deleted and patched.data and not patched.backwards):
            return self._may_change(source, target, removes=True)
        if patched.backwards:
            return self._reject(target)
        outcome: Outcome = True
        self.printed.append(content.derive(lambda _: patched.data, old))
        if self.output is None and not self.dry:
            if self.options.has("backup") or ((patched.rejected or patched.inexact) and self._backs_up_mismatches()):
                self._back_up(target, old if source == target else None)
            outcome = self._save(diff, source, target, patched)
        self.seen.add(target)
        outcome = self._reject(target) if patched.rejected else outcome
        return outcome if sure else None

    def _save(self, diff: FileDiff, source: Value, target: Value, patched: Patched) -> Outcome:
        call, new = self.call, self.printed[-1]
        outcome: Outcome = True
        if not patched.data and (diff.deleted or self.options.has("remove-empty-files")):
            outcome = self._remove(target)
        elif patched.rejected < len(diff.hunks) or diff.git:
            mode = diff.new_mode & 0o777 if diff.new_mode and diff.new_mode != diff.old_mode else None
            bits = mode or call.stat(source).mode or 0o644
            untouched = bool(diff.hunks) and patched.rejected == len(diff.hunks) and source == target
            outcome = call.write(target, new, optional=untouched, replace=True, parents=True, mode=lambda *_: bits)
        if diff.renamed and source != target and outcome is not False:
            call.keep(source)
            self._remove(source)
        return outcome

    def _backs_up_mismatches(self) -> bool:
        return self.options.last("backup-if-mismatch", "no-backup-if-mismatch") != "no-backup-if-mismatch"

    def _back_up(self, path: Value, data: Content | None) -> None:
        if path in self.seen:
            return
        prefix, suffix = self.options.value("prefix"), self.options.value("suffix")
        numbered = self.options.value("version-control") not in (None, "simple", "never")
        if numbered or self.options.has("basename-prefix"):
            self.call.unknown_target(values.concat(prefix or "./", Hole.ANY, values.basename(path), Hole.NAME), WRITE)
        else:
            name = values.concat(prefix or "", path, suffix or ("" if prefix else ".orig"))
            self.call.write(name, data, replace=True, parents=True, optional=not data)

    def _reject(self, path: Value, *, optional: bool = False) -> Outcome:
        name = self.options.value("reject-file") or values.concat(self.output or path, ".rej")
        if name != "-" and not self.dry:
            self.call.write(name, None, optional=optional, replace=True)
        return False

    def _remove(self, path: Value) -> Outcome:
        """Remove a file, and the directories above it that this leaves empty."""
        outcome = self.call.remove(path)
        while isinstance(path, str) and (path := posixpath.dirname(path)).strip("./"):
            if (listing := self.call.listing(path)) is None or any(entry.sure for entry in listing.entries):
                break
            self.call.remove(path, empty_directory="only")
        return outcome

    def _may_change(self, source: Value, target: Value, *, removes: bool) -> Outcome:
        """Report all that may become of a file when we can't tell how the hunks fit."""
        if self.dry:
            return None
        fits = self.call.world.presume(None)
        if self.output is None:
            if self.options.has("backup") or (self._backs_up_mismatches() and not fits):
                self._back_up(target, None)
            self.call.write(target, None, replace=True, parents=True, optional=True)
            if removes or self.options.has("remove-empty-files"):
                self.call.remove(source, optional=True, missing_ok=True)
        if not fits:
            self._reject(target, optional=True)
        return None


def _if_safe(name: str | None) -> str | None:
    """patch ignores a name that may lead out of its directory."""
    return name if name and not name.startswith("/") and ".." not in name.split("/") else None


def _preference(name: str) -> tuple[int, int, int]:
    return name.count("/"), len(posixpath.basename(name)), len(name)


def _creates(diff: FileDiff) -> bool:
    return diff.created or diff.unreadable or (bool(diff.hunks) and diff.hunks[0].old_start == 0)


PROGRAMS = (
    Program(
        "patch gpatch",
        "-p --strip=N, -F --fuzz=N, -l --ignore-whitespace, -c --context, -e --ed, -n --normal, -u --unified,"
        "-N --forward, -R --reverse, -i --input=READ, -o --output=WRITE, -r --reject-file=WRITE, -D --ifdef=NAME,"
        "--merge[=STYLE], -E --remove-empty-files, -Z --set-utc, -T --set-time, --quoting-style=STYLE, -b --backup,"
        "--backup-if-mismatch, --no-backup-if-mismatch, -V --version-control=STYLE, -B --prefix=PREFIX,"
        "-Y --basename-prefix=PREFIX, -z --suffix=SUFFIX, -g --get=N, -t --batch, -f --force, -s --quiet --silent,"
        "--verbose, -C --dry-run --check, --posix, -d --directory=DIRECTORY, --reject-format=FORMAT, --binary,"
        "--read-only=BEHAVIOR, --follow-symlinks, -v --version",
        "EDIT READ",
        run=_patch,
        omits="ed get",
        summary="Changes the files that its diff names, with exact content for unified and git diffs. "
        "Also `.orig` and `.rej` files.",
    ),
)
