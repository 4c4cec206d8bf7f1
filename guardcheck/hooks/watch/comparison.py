"""What changed during a call, put to the same rules as a forecast."""

from __future__ import annotations

from zlib import crc32

from commandmod.model.content import Content
from filemod.forecast.before_and_after import TreeBeforeAndAfter
from filemod.git.survey import covers
from filemod.model import Change, ChangeKind, FileType, Forecast
from filemod.sources.budget import Budget
from filemod.sources.disk import DISK
from filemod.tree.ledger import Ledger
from filemod.tree.original import Original
from guardcheck.finding import Finding
from guardcheck.guard import Guard, judge_forecast, seen_from
from guardcheck.harnesses.event import HookError
from guardcheck.hooks.watch.approvals import approved_since
from guardcheck.hooks.watch.history import following_head
from guardcheck.hooks.watch.snapshot import Snapshot, survey
from guardcheck.hooks.watch.versions import Reader, Version, read
from guardcheck.messages.markers import marker
from guardcheck.messages.text import some_of
from guardcheck.state import Session, sessions
from guardcheck.verdict import Verdict

# ssh and Claude Code (on "don't ask again") rewrite these in the ordinary course of work.
_ROUTINE = ("/.ssh/known_hosts", "/.ssh/known_hosts.old", "/.claude/settings.local.json")
_ADVICE = "Tell the user now. A person may have made the change meanwhile, so leave the files as they are."
_INCOMPLETE = "Not all guarded files could be compared in time, so a change may go unnoticed. Tell the user."
_TOLD = "told-incomplete"
_MOST_FINDINGS = 8


def compare(guard: Guard, session: Session, saved: bytes) -> str:
    """What to tell the agent. Empty if no rule was broken."""
    before = Snapshot.decode(saved)
    guard = seen_from(guard, before.cwd)
    now = survey(guard, before)
    notices = [_breaches(guard, session, before, _differences(before, now))]
    if not (before.complete and now.complete) and sessions.load(session, _TOLD) is None:  # once a conversation
        sessions.save(session, _TOLD, b"")
        notices.append(f"{marker('error')} {_INCOMPLETE}")
    return "\n".join(filter(None, notices))


def _breaches(guard: Guard, session: Session, before: Snapshot, changed: dict[str, Version | None]) -> str:
    if not changed:
        return ""
    approved = approved_since(session, before.taken_at)
    followed = following_head(before.head, changed.keys(), commits=before.commits)
    steps = tuple(
        _change(guard.root, location, before.files.get(location), version)
        for location, version in changed.items()
        if location not in followed and not (version and location.endswith(_ROUTINE)) and not covers(approved, location)
    )
    if session.agent:
        from guardcheck.hooks.subagents import note_changed

        note_changed(session, [step.path for step in steps])
    report = judge_forecast(
        guard, Forecast((), steps, (), (), guard.root, before.cwd, _Before(guard.root, before.files))
    )
    if fault := next((each for each in report.findings if each.rule.startswith("unknown-") and not each.paths), None):
        raise HookError(f"{some_of([step.path for step in steps])} changed during this call. {fault.message}")
    return _notice([finding for finding in report.findings if finding.verdict is not Verdict.ALLOW], steps)


def _differences(before: Snapshot, now: Snapshot) -> dict[str, Version | None]:
    """Each file that is new, different or gone, with what it is now."""
    reader = Reader(before.files, before.taken_at)
    # An old file that is new to the list came under a rule during the call, as when a pull changes the policy.
    added = (location for location in now.files.keys() - before.files.keys() if before.complete)
    changed = {each: now.files[each] for each in added if not now.files[each].settled_by(before.taken_at)}
    present = {location: now.files.get(location) or reader.version(location) for location in before.files}
    differing = {each: new for each, new in present.items() if not (new and new.has_bytes_of(before.files[each]))}
    return dict(sorted({**changed, **differing}.items()))


def _change(root: str, location: str, old: Version | None, new: Version | None) -> Change:
    if old is None:
        kind = ChangeKind.CREATE
    else:
        kind = ChangeKind.DELETE if new is None else ChangeKind.MODIFY
    file_type = FileType.SYMLINK if (version := new or old) and version.link else FileType.FILE
    path, data = location.removeprefix(root.rstrip("/") + "/"), _Present(location, new.size) if new else None
    return Change(path, kind, file_type, old is not None, True, (0, 0), location=location, data=data)


def _notice(findings: list[Finding], steps: tuple[Change, ...]) -> str:
    kinds = {step.path: step.kind for step in steps}
    paths: dict[str, dict[str, None]] = {}
    for finding in findings:
        for path in finding.paths:
            paths.setdefault(finding.rule, {})[path] = None
    lines = []
    for rule, names in list(paths.items())[:_MOST_FINDINGS]:
        how = {ChangeKind.CREATE: " (created)", ChangeKind.DELETE: " (deleted)"}
        listed = some_of([name + how.get(kinds.get(name, ChangeKind.MODIFY), "") for name in names])
        lines.append(f"{marker('changed', rule)} {listed} changed during this call, which breaks the rule {rule}.")
    if len(paths) > _MOST_FINDINGS:
        lines.append(f"More rules were broken: {some_of(list(paths)[_MOST_FINDINGS:])}.")
    return "\n".join([*lines, _ADVICE]) if lines else ""


class _Past(Content):
    """Bytes that are gone, of which we have the size and a checksum."""

    def __init__(self, version: Version) -> None:
        self.version = version

    def size(self) -> int:
        return self.version.size


class _Present(Content):
    def __init__(self, location: str, size: int) -> None:
        self._location, self._size = location, size

    def read(self) -> bytes | None:
        return read(self._location)

    def size(self) -> int:
        return self._size

    def extends(self, start: Content) -> bool | None:
        """Of a file that is too large to read, only that it shrank can be seen."""
        if not isinstance(start, _Past):
            return super().extends(start)
        old, data = start.version, self.read()
        if data is None or old.checksum is None:
            return self._size >= old.size
        return len(data) >= old.size and crc32(data[: old.size]) == old.checksum


class _Before(TreeBeforeAndAfter):
    """The tree of a call that has run, with the guarded files as they were. The hook's own deadline bounds it."""

    def __init__(self, root: str, files: dict[str, Version]) -> None:
        super().__init__(Original(DISK, Budget(float("inf")), None, ""), Ledger(root))
        self._files = files

    def original(self, location: str) -> Content | None:
        return _Past(self._files[location]) if location in self._files else None
